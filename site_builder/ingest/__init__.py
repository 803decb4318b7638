"""From dumps to papers: read each entry, match it with the papers on file, and combine what is one."""
