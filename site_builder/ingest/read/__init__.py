"""Turns the files that a user names, or a service's reply, into entries. Nothing here knows the papers on file."""
