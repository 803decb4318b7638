"""Brings dumps into a site: it reads their entries, and takes those that are wanted into the library.

read/     turns a file into entries, with a reader from formats/ and the rules of clean/
remote/   gets dumps from sources/ instead
take/     chooses which entries are taken, and takes them in
"""
