"""Read plain text in which each paper is a block of lines without labels: its title, its authors, and so on."""

from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.ingest.shapes.data import blocks
from site_builder.ingest.shapes.mapper import read_items

_HEAD_CHARS = 10_000


def recognises(text: str) -> bool:
    return blocks.are_papers(text[:_HEAD_CHARS])


def read(text: str, raw: RawDump) -> None:
    read_items(blocks.items_in(text), raw)


READER = Reader("blocks", recognises, read, order=95)
