"""One file for each kind of page, whose `pages(digest)` yields them. A name that starts with `_` is a helper."""
