"""Decides what `fetch` and `enrich` ask the sources for, and stores the answers."""
