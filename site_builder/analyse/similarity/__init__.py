"""Papers become vectors here, which give related papers, clusters, recommendations and the map."""
