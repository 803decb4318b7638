"""The theme in the site's language: in templates, in static files, and the list of all its messages."""
