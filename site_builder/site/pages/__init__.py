"""One file for each kind of page. Each has `pages(digest)`, which yields the pages of its kind."""
