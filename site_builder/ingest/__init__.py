"""From dumps to papers: read each entry, match it with the papers on file, and combine what is one.

dumps/    reads a file, with readers/ and entries/
remote/   gets dumps from sources/ instead
intake/   chooses which entries are taken, and takes them in
papers/   gives each its paper, with match/, and derives that paper's facts with combine.py
"""
