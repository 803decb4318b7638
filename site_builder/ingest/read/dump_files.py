"""Reads the dumps that a user names: files, the files in folders, and standard input."""

import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder import limits
from site_builder.biblio import credentials
from site_builder.errors import Problem, ShelfError, refusal
from site_builder.ingest.formats import bibtex
from site_builder.ingest.formats._shared.withheld import WithheldError
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.formats.bibtex.inheritance import Strings
from site_builder.ingest.formats.bibtex.syntax import Block, blocks
from site_builder.ingest.read import unpack
from site_builder.ingest.read.dump import Explanation, NewDump, ReadOptions, explain_dump, read_dump
from site_builder.ingest.read.folders import read_folder
from site_builder.library import years
from site_builder.runtime import files
from site_builder.store.output import is_own_file
from site_builder.store.site import Site
from site_builder.text.clean import clean
from site_builder.text.slugs import short_hash

_STANDARD_INPUT = "-"
_DEFINITION = re.compile(rb"(?i)@\0?s\0?t\0?r\0?i\0?n\0?g")  # The zero bytes are those of UTF-16.


def read_dump_files(
    site: Site, paths: Sequence[str], options: ReadOptions, taken: str
) -> tuple[list[NewDump], list[Problem]]:
    """Return the dumps and all warnings. A file that is no dump is left out of a folder, and refused if it is named."""
    dumps, warnings = [], list[Problem]()
    files_at = [(path, _files_at(path, site.root)) for path in paths]
    shared = _shared_strings([file for _, found in files_at for file in found], options.encoding)
    options = options._replace(strings=shared.strings, own_fields=site.settings.fields)
    read = partial(_read_file, options=options, site=site)
    to_read = set(shared.files_to_read)
    for path, found in files_at:
        if found == [path]:
            try:
                new_dumps, left_out = [read(path)] if path in to_read else [], list[Problem]()
            except WithheldError as error:  # `notes/*.md` means all that may be taken, so this is no error.
                new_dumps, left_out = [], list(error.problems)
        else:
            new_dumps, left_out = read_folder(path, [file for file in found if file in to_read], read)
        for new in new_dumps:
            day = taken or years.day_in_name(new.dump.name) or new.dump.taken
            dumps.append(new._replace(dump=new.dump._replace(taken=day)))
            warnings += new.warnings
        warnings += left_out
    if not dumps and warnings:
        raise ShelfError(*warnings)
    if not dumps:
        warnings.append(Problem("This folder holds no dumps", "Put dumps into it.", paths[0]))
    return dumps, warnings


def explain_dump_files(site: Site, paths: Sequence[str], options: ReadOptions) -> list[Explanation]:
    found = [file for path in paths for file in _files_at(path, site.root)]
    shared = _shared_strings(found, options.encoding)
    options = options._replace(strings=shared.strings, own_fields=site.settings.fields)
    explained = []
    for file in shared.files_to_read:
        shown = _shown(file)
        try:
            explained.append(explain_dump(_bytes(file, shown), shown, options, site.runner))
        except ShelfError as error:
            if file in paths:
                raise
            explained.append(Explanation(shown, "", 0, (), warnings=error.problems, is_refused=True))
    return explained


def _shown(file: str) -> str:
    return "standard input" if file == _STANDARD_INPUT else file


def _read_file(file: str, options: ReadOptions, site: Site) -> NewDump:
    shown = _shown(file)
    new = read_dump(_bytes(file, shown), shown, options, site.runner)
    name = "stdin" if file == _STANDARD_INPUT else credentials.out_of_name(clean(os.path.basename(file)))
    return new._replace(dump=new.dump._replace(name=name, folder=_folder_of(file, site.root)))


def _folder_of(file: str, root: Path) -> str:
    """Return a hash of the folder, since content/ is public.

    The path starts from the site, so that its clones agree.
    """
    folder = Path(os.path.relpath(Path(file).resolve().parent, root))
    return short_hash("" if file == _STANDARD_INPUT else folder.as_posix(), 8)


def _files_at(path: str, root: Path) -> list[str]:
    if path == _STANDARD_INPUT:
        return [path]
    if not Path(path).exists():
        raise refusal("There is no such file or folder", "Check the path; it is relative to where you are.", path)
    place = Path(path).resolve()
    if is_own_file(root, place):
        raise refusal("This is a part of the site itself, and no dump", "Name a file that lists papers.", path)
    if not place.is_dir():
        return [path]
    names = (name for name in files.walk(path) if not files.is_hidden(name))
    return [os.path.join(path, name) for name in names if not is_own_file(root, place / name)]


def _bytes(file: str, shown: str) -> bytes:
    """A pipe does not tell its size beforehand, so it is read up to the limit and no further."""
    if file == _STANDARD_INPUT:
        data = sys.stdin.buffer.read(limits.DUMP_BYTES + 1)
    elif Path(file).is_file():
        data = files.read_bytes(file, limits.DUMP_BYTES, shown)
    else:
        with open(file, "rb") as pipe:
            data = pipe.read(limits.DUMP_BYTES + 1)
    if len(data) > limits.DUMP_BYTES:
        raise files.too_large(shown, limits.DUMP_BYTES)
    return data


class _SharedStrings(NamedTuple):
    strings: dict[str, str]
    files_to_read: list[str]  # A file that holds only abbreviations is not among these.


def _shared_strings(paths: Sequence[str], encoding: str) -> _SharedStrings:
    if len(paths) < 2:
        return _SharedStrings({}, list(paths))
    definitions, to_read = [], []
    for path in paths:
        found = _blocks_if_it_defines(path, encoding)
        definitions += [block for block in found if block.kind == "string"]
        if not found or any(block.kind != "string" or block.is_broken for block in found):
            to_read.append(path)
    strings = Strings(paths[0], {})
    strings.define(definitions)
    strings.define(definitions)  # An abbreviation may use one from a later file.
    return _SharedStrings(strings.known, to_read or list(paths))


def _blocks_if_it_defines(path: str, encoding: str) -> list[Block]:
    if not Path(path).is_file():  # A pipe can be read only once.
        return []
    try:
        data = unpack.unzipped(files.read_bytes(path, limits.DUMP_BYTES, path), RawDump(path))
        text = unpack.as_text(data, path, encoding).text if _DEFINITION.search(data) else ""
        return list(blocks(text, path)) if bibtex.recognises(text) else []
    except ShelfError:  # It is reported when the file's turn comes.
        return []
