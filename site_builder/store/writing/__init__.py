"""Reads what the owner writes in Markdown: front matter, editions, pages, and the links among them."""
