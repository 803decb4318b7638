"""Each input format has one file or folder. It declares `READER = Reader(...)`, and nothing else has to know of it.

base.py has what a reader is made of, and _shared/ what several readers use.
"""

import importlib
from functools import cache

from site_builder.ingest.formats.base import Reader
from site_builder.runtime.modules import names_in


@cache
def built_in_readers() -> tuple[Reader, ...]:
    """Return the readers in the order in which they are asked."""
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names_in(__name__)]
    readers = {value for module in modules for value in vars(module).values() if isinstance(value, Reader)}
    return tuple(sorted(readers, key=lambda reader: (reader.order, reader.name)))


def built_in_named(format: str) -> Reader | None:
    for reader in built_in_readers():
        if format == reader.name or format in reader.other_names:
            return reader
    return None
