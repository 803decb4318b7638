"""The nouns that every layer shares. Nothing here reads a file or does any work."""
