"""The parts of markdown_list.py, which walks through a list's blocks.

tokens.py parses the list, and spans.py makes runs of styled text of each line. items.py and table.py say which bullets,
paragraphs and rows are papers: references.py reads one in a usual style, and otherwise title.py and details.py guess.
headings.py and sections.py add what the headings above say. The other files each know one kind of detail.
"""
