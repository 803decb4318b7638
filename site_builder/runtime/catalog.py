"""Caches which papers and entries, in which files, have which match keys, so that a small ingest reads little."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.runtime.cache import Slot

KEY = np.dtype("<u8")
_SIEVE_SIZE = 1 << 22


class Holder(NamedTuple):
    """A holder is a paper or an entry that has match keys."""

    name: str
    keys: bytes  # An array of KEY.
    checksum: bytes
    aliases: tuple[str, ...] = ()


class _Table(NamedTuple):
    """A holder is known by its place in `paths`, `names` and `checksums`."""

    stamps: dict[str, str]
    aliases: dict[str, tuple[str, ...]]
    paths: list[str]
    names: list[str]
    checksums: list[bytes]
    keys: NDArray[np.uint64]
    holder_of_key: NDArray[np.uint32]
    seal: bytes = b""


class Catalog:
    def __init__(self, root: Path) -> None:
        self._slot = Slot(root, "catalog")
        self._saved = self._slot.load(_Table)
        self._table = self._saved or _Table({}, {}, [], [], [], np.empty(0, KEY), np.empty(0, np.uint32))

    @property
    def seal(self) -> bytes:
        """Return the seal that `save` was last given."""
        return self._table.seal

    @property
    def aliases(self) -> Mapping[str, tuple[str, ...]]:
        """Return the aliases by path, for the files that have any."""
        return self._table.aliases

    def outdated(self, stamps: Mapping[str, str]) -> list[str]:
        """Forget the files that are gone or have another stamp. Returns those to be read."""
        self.forget({path for path, stamp in self._table.stamps.items() if stamps.get(path) != stamp})
        return [path for path in stamps if path not in self._table.stamps]

    def forget(self, paths: set[str]) -> None:
        table = self._table
        if paths.isdisjoint(table.stamps):
            return
        stays = [path not in paths for path in table.paths]
        new_number = np.cumsum(stays, dtype=np.uint32) - 1
        key_stays = np.array(stays, bool)[table.holder_of_key]
        self._table = table._replace(
            stamps={path: stamp for path, stamp in table.stamps.items() if path not in paths},
            aliases={path: aliases for path, aliases in table.aliases.items() if path not in paths},
            paths=list(compress(table.paths, stays)),
            names=list(compress(table.names, stays)),
            checksums=list(compress(table.checksums, stays)),
            keys=table.keys[key_stays],
            holder_of_key=new_number[table.holder_of_key[key_stays]],
        )

    def learn(self, holders_by_path: Mapping[str, Sequence[Holder]], stamps: Mapping[str, str]) -> None:
        if not holders_by_path:
            return
        table = self._table
        paths = [path for path, holders in holders_by_path.items() for _ in holders]
        holders = [holder for own in holders_by_path.values() for holder in own]
        numbers = np.arange(len(table.paths), len(table.paths) + len(holders), dtype=np.uint32)
        key_counts = np.array([len(holder.keys) // KEY.itemsize for holder in holders], int)
        self._table = table._replace(
            stamps=table.stamps | {path: stamps[path] for path in holders_by_path},
            aliases=table.aliases
            | {path: one.aliases for path, one in zip(paths, holders, strict=True) if one.aliases},
            paths=table.paths + paths,
            names=table.names + [holder.name for holder in holders],
            checksums=table.checksums + [holder.checksum for holder in holders],
            keys=np.concatenate([table.keys, np.frombuffer(b"".join(holder.keys for holder in holders), KEY)]),
            holder_of_key=np.concatenate([table.holder_of_key, np.repeat(numbers, key_counts)]),
        )

    def holders(self) -> Iterable[tuple[str, str, bytes]]:
        """Return the path, name and checksum of each."""
        return zip(self._table.paths, self._table.names, self._table.checksums, strict=True)

    def with_keys(self, keys: bytes, most: int) -> dict[int, list[tuple[str, str]]]:
        """Return the path and name of the holders that have each of those keys, at most `most` a key."""
        table, wanted = self._table, np.frombuffer(keys, KEY)
        # A sieve comes first, since `isin` sorts all that it is given.
        may_be_wanted = np.zeros(_SIEVE_SIZE, bool)
        may_be_wanted[wanted % _SIEVE_SIZE] = True
        rows = np.flatnonzero(may_be_wanted[table.keys % _SIEVE_SIZE])
        rows = rows[np.isin(table.keys[rows], wanted)]
        found: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        for key, holder in zip(table.keys[rows].tolist(), table.holder_of_key[rows].tolist(), strict=True):
            if len(found[key]) < most:
                found[key].append((table.paths[holder], table.names[holder]))
        return found

    def save(self, seal: bytes) -> None:
        if self._table is not self._saved or seal != self.seal:
            self._slot.save(self._table._replace(seal=seal))
