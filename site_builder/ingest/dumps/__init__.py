"""From the files that a user names, or from a service's reply, to entries. Nothing here knows the papers on file."""
