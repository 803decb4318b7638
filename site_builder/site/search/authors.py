"""`author:` is answered from these files. static/search/index.js reads them.

They are laid out as a square. A name is listed under each of its words: the word's first letter chooses the row, and
its second the column. So one word, or the start of one, leads to all names that have it.
"""

from collections import defaultdict
from collections.abc import Sequence

from site_builder.biblio.name_matching import readings_of_name

_NAMES_A_FILE = 1000
_LONGEST_SIDE = 16

_Names = dict[str, list[int]]
"""Each name is spelt as its words with spaces between, and leads to its papers."""


def author_files(bylines: Sequence[Sequence[str]]) -> list[list[_Names]]:
    """`bylines` has the authors of each paper."""
    papers_of: defaultdict[str, list[int]] = defaultdict(list)
    for number, byline in enumerate(bylines):
        for author in byline:
            for name in readings_of_name(author):
                papers_of[" ".join(name)].append(number)
    side = 1
    while side < _LONGEST_SIDE and side * side * _NAMES_A_FILE < len(papers_of):
        side *= 2  # Doubled, it seldom changes as papers are added.
    square: list[list[_Names]] = [[{} for _ in range(side)] for _ in range(side)]
    for spelt, numbers in papers_of.items():
        for word in spelt.replace("-", " ").split():
            column = ord(word[1]) % side if len(word) > 1 else 0
            square[ord(word[0]) % side][column][spelt] = numbers
    return square
