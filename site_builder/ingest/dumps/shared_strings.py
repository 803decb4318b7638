"""BibTeX's `@string` abbreviations, which people keep in one file and use in others."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.ingest.dumps import unpack
from site_builder.ingest.readers import bibtex
from site_builder.ingest.readers._bibtex_links import Strings
from site_builder.ingest.readers._bibtex_syntax import Block, blocks
from site_builder.ingest.readers.base import RawDump
from site_builder.model import limits
from site_builder.model.errors import ShelfError
from site_builder.runtime import files

_DEFINITION = re.compile(rb"(?i)@\0?s\0?t\0?r\0?i\0?n\0?g")  # Also in UTF-16.


class Shared(NamedTuple):
    strings: dict[str, str]
    files_to_read: list[str]  # All but those that hold nothing else.


def shared_strings(paths: Sequence[str], encoding: str) -> Shared:
    if len(paths) < 2:
        return Shared({}, list(paths))
    definitions, to_read = [], []
    for path in paths:
        found = _blocks_if_it_defines(path, encoding)
        definitions += [block for block in found if block.kind == "string"]
        if not found or any(block.kind != "string" or block.is_broken for block in found):
            to_read.append(path)
    strings = Strings(paths[0], {})
    strings.define(definitions)
    strings.define(definitions)  # Again, for those that use a name from a later file.
    return Shared(strings.known, to_read or list(paths))


def _blocks_if_it_defines(path: str, encoding: str) -> list[Block]:
    if not Path(path).is_file():  # A pipe can be read only once.
        return []
    try:
        data = unpack.unzipped(files.read_bytes(path, limits.DUMP_BYTES, path), RawDump(path))
        text = unpack.as_text(data, path, encoding).text if _DEFINITION.search(data) else ""
        return list(blocks(text, path)) if bibtex.recognises(text) else []
    except ShelfError:  # It is reported when the file's turn comes.
        return []
