"""Read plain text in which each paper is a block of lines without labels: its title, its authors, and so on."""

import re
from itertools import groupby

from site_builder.biblio import links
from site_builder.ingest.formats._shared.list_lines import shown_lines
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.ingest.formats.labelled_text import Line
from site_builder.ingest.shapes.looks import Look, look_of
from site_builder.ingest.shapes.mapper import read_items
from site_builder.ingest.shapes.slots import Item, Slot

_MARKUP = re.compile(r"(?m)^(?:#{1,6} |\*\*|\||[ \t]*[-*+] )|\]\(|</\w")
_GAP = re.compile(r"[\W_]*(?:\d{1,3}\W*)?")  # A blank line, a rule or a running number.
_NUMBER = re.compile(r"(?:\d{1,3}[.)]|\[\d{1,4}\])\s+")
_PLAIN_AT_SIGHT = (Look.LINK, Look.IDENTIFIER, Look.DATE)
_FEWEST_BLOCKS = 3
_HEAD_CHARS = 10_000


def recognises(text: str) -> bool:
    """Whether most of the text is in blocks with one line for a title and another for people."""
    text = text[:_HEAD_CHARS]
    if _MARKUP.search(text):
        return False
    blocks = [[look_of(line.text) for line in block] for block in _blocks(text)]
    papers = [looks for looks in blocks if 0 < looks.count(Look.TITLE) < 3 and {Look.NAMES, Look.NAME} & {*looks}]
    return len(papers) >= _FEWEST_BLOCKS and 2 * sum(map(len, papers)) > sum(map(len, blocks))


def read(text: str, raw: RawDump) -> None:
    """The place of a line stands for a label. Blocks of one length are judged together."""
    items = []
    for block in _blocks(text):
        slots, places = [], 0
        for line in block:
            is_placed = (look := look_of(line.text)) not in _PLAIN_AT_SIGHT
            places += is_placed
            name = f"line {places}" if is_placed else look.value
            slots.append(Slot(name, line.text, tuple(links.find_urls(line.text)), is_labelled=False))
        items.append(Item(block[0].number, slots, layout=f"{places} lines"))
    read_items(items, raw)


def _blocks(text: str) -> list[list[Line]]:
    lines = (Line(number, "", " ".join(line.split())) for number, line in enumerate(shown_lines(text), 1))
    blocks = [
        list(block)
        for is_gap, block in groupby(lines, lambda line: bool(_GAP.fullmatch(line.text[:200])))
        if not is_gap
    ]
    for block in blocks:
        if number := _NUMBER.match(block[0].text):
            block[0] = block[0]._replace(text=block[0].text[number.end() :])
    return blocks


READER = Reader("blocks", recognises, read, order=95)
