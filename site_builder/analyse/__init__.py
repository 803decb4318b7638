"""What can be worked out from the papers: their words, their topics, and which are alike."""
