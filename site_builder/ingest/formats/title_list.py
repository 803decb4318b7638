"""Read a list with one title a line. A line that is plainly a whole reference is read as one."""

from site_builder.biblio.references import read_reference
from site_builder.ingest.formats._shared.list_lines import listed_lines, lone_identifier
from site_builder.ingest.formats.base import RawDump, Reader


def recognises(text: str) -> bool:
    """Any text looks like a list of titles, so this format must be asked for by name."""
    return False


def read(text: str, raw: RawDump) -> None:
    for number, line in listed_lines(text):
        raw.add(number, {"arxiv": line} if lone_identifier(line) else read_reference(line) or {"title": line})


READER = Reader("titles", recognises, read, order=110, hint="a list of titles needs `--format titles`")
