"""What `fetch` and `enrich` ask the sources for, and what they do with the answers."""
