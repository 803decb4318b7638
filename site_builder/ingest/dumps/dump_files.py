"""Reading the dumps that a user names: files, the files in folders, and standard input."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from site_builder.ingest import years
from site_builder.ingest.dumps.folders import read_folder
from site_builder.ingest.dumps.read import NewDump, ReadOptions, read_dump
from site_builder.ingest.dumps.shared_strings import shared_strings
from site_builder.model import limits
from site_builder.model.errors import Problem, ShelfError, refusal
from site_builder.runtime import files
from site_builder.runtime.runner import Runner
from site_builder.store.output import is_own_file
from site_builder.store.site import Site
from site_builder.text.clean import clean

_STANDARD_INPUT = "-"


def read_dump_files(
    site: Site, paths: Sequence[str], options: ReadOptions, taken: str
) -> tuple[list[NewDump], list[Problem]]:
    """The dumps, and all warnings. In a folder, a file that is no dump is left out; named by itself, it is refused."""
    dumps, warnings = [], list[Problem]()
    files_at = [(path, _files_at(path, site.root)) for path in paths]
    shared = shared_strings([file for _, found in files_at for file in found], options.encoding)
    read = partial(_read_file, options=options._replace(strings=shared.strings), runner=site.runner)
    to_read = set(shared.files_to_read)
    for path, found in files_at:
        if found == [path]:
            new_dumps, left_out = [read(path)] if path in to_read else [], list[Problem]()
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


def _read_file(file: str, options: ReadOptions, runner: Runner) -> NewDump:
    shown = "standard input" if file == _STANDARD_INPUT else file
    new = read_dump(_bytes(file, shown), shown, options, runner)
    name = "stdin" if file == _STANDARD_INPUT else clean(os.path.basename(file))
    return new._replace(dump=new.dump._replace(name=name))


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
