"""A cache of which paper, in which file, has which match keys. With it a small ingest reads few files."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from site_builder.runtime import cache, files

_NAME = "catalog"
_SIEVE = 1 << 22
_ROW = np.dtype([("key", "<u8"), ("holder", "<u4")])

Keys = bytes
"""64-bit keys, packed."""

Listing = Sequence[tuple[str, Keys]]
"""The papers that one file speaks of, each with its keys."""


class Catalog:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._stamps: dict[str, str] = {}
        self._slugs: list[str] = []  # A holder is a paper in a file: an index into this list and the next.
        self._paths: list[str] = []
        self._rows: NDArray[np.void] = np.empty(0, _ROW)
        self._changed = False
        if data := cache.read(root, _NAME):
            end = data.index(b"\n")
            self._stamps, self._slugs, numbers = json.loads(data[:end])
            paths = list(self._stamps)
            self._paths = [paths[number] for number in numbers]
            self._rows = np.frombuffer(data, _ROW, offset=end + 1)

    def outdated(self, paths: Iterable[str]) -> dict[str, str]:
        """Forget files that are gone or changed. Returns those to be read, with their stamps from before reading."""
        prefix = f"{self._root}/"
        stamps = {path: files.stamp(prefix + path) for path in paths}
        self.forget({path for path, stamp in self._stamps.items() if stamps.get(path) != stamp})
        return {path: stamp for path, stamp in stamps.items() if path not in self._stamps}

    def forget(self, paths: set[str]) -> None:
        if paths := paths & self._stamps.keys():
            kept = np.array([path not in paths for path in self._paths], bool)
            self._rows = self._rows[kept[self._rows["holder"]]]
            self._rows["holder"] = (np.cumsum(kept) - 1)[self._rows["holder"]]
            self._slugs = [slug for slug, keep in zip(self._slugs, kept.tolist(), strict=True) if keep]
            self._paths = [path for path in self._paths if path not in paths]
            self._stamps = {path: stamp for path, stamp in self._stamps.items() if path not in paths}
            self._changed = True

    def learn(self, listings: Mapping[str, Listing], stamps: Mapping[str, str]) -> None:
        if not listings:
            return
        held = [(slug, path, keys) for path, listing in listings.items() for slug, keys in listing]
        counts = [len(keys) // 8 for _, _, keys in held]
        rows = np.empty(sum(counts), _ROW)
        rows["key"] = np.frombuffer(b"".join(keys for _, _, keys in held), "<u8")
        rows["holder"] = np.repeat(np.arange(len(held)) + len(self._slugs), counts)
        self._rows = np.concatenate([self._rows, rows])
        self._slugs += [slug for slug, _, _ in held]
        self._paths += [path for _, path, _ in held]
        self._stamps |= {path: stamps[path] for path in listings}
        self._changed = True

    def holders(self) -> Iterable[tuple[str, str]]:
        return zip(self._slugs, self._paths, strict=True)

    def with_keys(self, wanted: Keys, most: int) -> dict[int, list[str]]:
        """The papers that have each of those keys, at most `most` a key."""
        keys = np.frombuffer(wanted, "<u8")
        may_be_wanted = np.zeros(_SIEVE, bool)
        may_be_wanted[keys % _SIEVE] = True
        rows = self._rows[may_be_wanted[self._rows["key"] % _SIEVE]]
        found: defaultdict[int, list[str]] = defaultdict(list)
        for key, holder in rows[np.isin(rows["key"], keys)].tolist():
            if len(found[key]) < most:
                found[key].append(self._slugs[holder])
        return found

    def save(self) -> None:
        if self._changed:
            number = {path: index for index, path in enumerate(self._stamps)}
            header = json.dumps([self._stamps, self._slugs, [number[path] for path in self._paths]])
            cache.write(self._root, _NAME, f"{header}\n".encode() + self._rows.tobytes())
