"""Papers as vectors: related papers, groups, and the map."""
