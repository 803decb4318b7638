"""One file for each input format. A file declares `READER = Reader(...)`, and nothing else has to know of it.

base.py has what a reader is made of. A file whose name starts with `_` is a helper of the others.
"""

import importlib
from functools import cache

from site_builder.ingest.readers.base import Reader
from site_builder.runtime.modules import names_in


@cache
def built_in_readers() -> tuple[Reader, ...]:
    """In the order in which they are asked."""
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names_in(__name__) if name != "base"]
    return tuple(sorted((module.READER for module in modules), key=lambda reader: reader.order))


def built_in_named(format: str) -> Reader | None:
    for reader in built_in_readers():
        if format == reader.name or format in reader.other_names:
            return reader
    return None
