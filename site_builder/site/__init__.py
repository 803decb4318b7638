"""From a digest to the files of its site."""
