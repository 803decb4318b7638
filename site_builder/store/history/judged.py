"""content/judged/: what `keep` and `keep_top` have decided about each text, so that they do not decide it twice.

A file is named by a hash of a text or of a file's name, and holds no word of either. Lines are only added,
so git's union of two is right.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from site_builder import limits
from site_builder.errors import refusal
from site_builder.store.content import Content
from site_builder.text.slugs import short_hash

FOLDER = "content/judged"
_PASSED_OVER = "passed over"
_ENTRIES = "passed over entries"
_SHARE_USE = re.compile(
    r"(?P<share>[^\t]+)\t(?P<source>[^\t]+)\t(?P<dump>[0-9a-f]*)\t(?P<taken>\d{1,9})\t?(?P<papers>[0-9a-f ]*)"
)


class ShareUse(NamedTuple):
    """What one text used of one share of `keep_top`."""

    share: str
    source: str
    dump: str  # This is what was taken of the text. The use is void once that dump is forgotten.
    taken: int
    papers: frozenset[str]  # These are hashes of the papers that competed.

    def __str__(self) -> str:
        return "\t".join((self.share, self.source, self.dump, str(self.taken), " ".join(sorted(self.papers)))).rstrip()


def _path(text_id: str) -> str:
    return f"{FOLDER}/{text_id}.tsv"


def _lines(content: Content, path: str) -> list[str]:
    return content.text(path, limits.DUMP_BYTES).splitlines()


def _add(content: Content, text_id: str, lines: Iterable[str]) -> None:
    together = dict.fromkeys((*_lines(content, _path(text_id)), *lines))
    content.write_text(_path(text_id), "".join(f"{line}\n" for line in together))


def is_passed_over(content: Content, text_id: str) -> bool:
    """Whether the text was judged, and nothing of it was taken."""
    return _PASSED_OVER in _lines(content, _path(text_id))


def mark_passed_over(content: Content, text_id: str) -> None:
    _add(content, text_id, [_PASSED_OVER])


def entries_passed_over(content: Content, file_name: str) -> list[tuple[str, set[str]]]:
    """Return for each file of this name the dump taken of it or "", and the hashes of its other entries."""
    lines = (line.split("\t") for line in _lines(content, _path(short_hash(file_name, 16))))
    return [(cells[1], set(cells[2].split())) for cells in lines if len(cells) == 3 and cells[0] == _ENTRIES]


def mark_entries_passed_over(content: Content, file_name: str, dump_id: str, hashes: Iterable[str]) -> None:
    _add(content, short_hash(file_name, 16), ["\t".join((_ENTRIES, dump_id, " ".join(sorted(hashes))))])


def add_share_uses(content: Content, text_id: str, uses: Iterable[ShareUse]) -> None:
    _add(content, text_id, map(str, uses))


def share_uses(content: Content) -> Iterator[ShareUse]:
    for path in content.paths(FOLDER):
        first_at = {line: number for number, line in reversed(list(enumerate(_lines(content, path), 1)))}
        for line, number in first_at.items():
            if found := _SHARE_USE.fullmatch(line):
                yield ShareUse(
                    found["share"],
                    found["source"],
                    found["dump"],
                    int(found["taken"]),
                    frozenset(found["papers"].split()),
                )
            elif line.strip() and not line.startswith(_PASSED_OVER):
                raise refusal("This line is damaged", "Delete it.", path, number)
