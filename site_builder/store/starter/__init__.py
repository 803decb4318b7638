"""`papershelf init` starts a site with these files."""
