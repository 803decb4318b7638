"""Lists that people and scripts lay out themselves, read by their shape.

A splitter for each syntax finds the unit that repeats and yields items of slots (slots.py). The mapper (mapper.py)
decides which field each slot is, from its label (labels.py) and from what its values look like (looks.py).
"""
