"""A cache of which paper, in which file, has which match keys. With it a small ingest reads few files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.runtime import files
from site_builder.runtime.cache import Slot

KEY = np.dtype("<u8")
_SIEVE_SIZE = 1 << 22

Listing = Sequence[tuple[str, bytes]]
"""The papers that one file speaks of: each one's slug, and its keys as the bytes of an array of KEY."""


class _Table(NamedTuple):
    """A holder is a paper in a file, and is known by its place in `slugs` and `paths`."""

    stamps: dict[str, str]
    slugs: list[str]
    paths: list[str]
    keys: NDArray[np.uint64]
    holder_of_key: NDArray[np.uint32]


class Catalog:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._slot = Slot(root, "catalog")
        self._saved = self._slot.load(_Table)
        self._table = self._saved or _Table({}, [], [], np.empty(0, KEY), np.empty(0, np.uint32))

    def outdated(self, paths: Iterable[str]) -> dict[str, str]:
        """Forget files that are gone or changed. Returns those to be read, with their stamps from before reading."""
        prefix = f"{self._root}/"
        stamps = {path: files.stamp(prefix + path) for path in paths}
        self.forget({path for path, stamp in self._table.stamps.items() if stamps.get(path) != stamp})
        return {path: stamp for path, stamp in stamps.items() if path not in self._table.stamps}

    def forget(self, paths: set[str]) -> None:
        table = self._table
        if paths.isdisjoint(table.stamps):
            return
        stays = [path not in paths for path in table.paths]
        new_number = np.cumsum(stays, dtype=np.uint32) - 1
        key_stays = np.array(stays, bool)[table.holder_of_key]
        self._table = _Table(
            {path: stamp for path, stamp in table.stamps.items() if path not in paths},
            list(compress(table.slugs, stays)),
            list(compress(table.paths, stays)),
            table.keys[key_stays],
            new_number[table.holder_of_key[key_stays]],
        )

    def learn(self, listings: Mapping[str, Listing], stamps: Mapping[str, str]) -> None:
        if not listings:
            return
        table = self._table
        slugs = [slug for listing in listings.values() for slug, _ in listing]
        keys = [keys for listing in listings.values() for _, keys in listing]
        numbers = np.arange(len(table.slugs), len(table.slugs) + len(slugs), dtype=np.uint32)
        self._table = _Table(
            table.stamps | {path: stamps[path] for path in listings},
            table.slugs + slugs,
            table.paths + [path for path, listing in listings.items() for _ in listing],
            np.concatenate([table.keys, np.frombuffer(b"".join(keys), KEY)]),
            np.concatenate([table.holder_of_key, np.repeat(numbers, [len(own) // KEY.itemsize for own in keys])]),
        )

    def holders(self) -> Iterable[tuple[str, str]]:
        """Each slug with each file that speaks of it."""
        return zip(self._table.slugs, self._table.paths, strict=True)

    def with_keys(self, keys: bytes, most: int) -> dict[int, list[str]]:
        """The papers that have each of those keys, at most `most` a key."""
        table, wanted = self._table, np.frombuffer(keys, KEY)
        # A sieve first, since `isin` sorts all that it is given.
        may_be_wanted = np.zeros(_SIEVE_SIZE, bool)
        may_be_wanted[wanted % _SIEVE_SIZE] = True
        rows = np.flatnonzero(may_be_wanted[table.keys % _SIEVE_SIZE])
        rows = rows[np.isin(table.keys[rows], wanted)]
        found: defaultdict[int, list[str]] = defaultdict(list)
        for key, holder in zip(table.keys[rows].tolist(), table.holder_of_key[rows].tolist(), strict=True):
            if len(found[key]) < most:
                found[key].append(table.slugs[holder])
        return found

    def save(self) -> None:
        if self._table is not self._saved:
            self._slot.save(self._table)
