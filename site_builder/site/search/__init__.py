"""This package writes the search index that static/search/ reads. docs/search.md describes its files."""
