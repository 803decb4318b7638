"""This package works out what can be told from the papers: their words, their topics, and which are alike."""
