"""The cache's files only save time. Each is sealed with a checksum and a key, and is ignored on any doubt."""

import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from glob import escape, glob
from pathlib import Path
from typing import NamedTuple, TypeVar

from site_builder.runtime import files, packing

T = TypeVar("T")

FOLDER = ".papershelf-cache"
_PACKAGE = Path(__file__).resolve().parent.parent
_CHECKSUM_BYTES = 4


def prepare(root: Path) -> None:
    files.refuse_links(root, FOLDER)
    (root / FOLDER).mkdir(exist_ok=True)
    with suppress(FileExistsError):
        files.write_bytes(root / FOLDER / ".gitignore", b"*\n")


@cache
def installation() -> str:
    """Return a text that changes with Python's version, any library's, and our own code, since commits share
    a version.
    """
    own_code = [f"{_PACKAGE}/{name}" for name in files.walk(_PACKAGE) if name.endswith(".py")]
    # Each has a folder like `jinja2-3.1.6.dist-info`. Listing those is far quicker than asking importlib.metadata.
    libraries = {path for folder in filter(None, sys.path) for path in glob(f"{escape(folder)}/*-info")}
    return f"{sys.version} {files.fingerprint([*own_code, *sorted(libraries)])}"


class Slot(NamedTuple):
    """A slot is one file of the cache. It gives back only what this installation put there under the same key."""

    root: Path
    name: str
    key: bytes = b""

    def load(self, kind: type[T]) -> T | None:
        seal = self._seal()
        with suppress(OSError, ValueError), open(self.root / FOLDER / self.name, "rb", buffering=0) as file:
            if file.read(len(seal)) == seal:
                checksum, packed = file.read(_CHECKSUM_BYTES), file.readall()
                if checksum == _checksum(packed):
                    return packing.unpack(packed, kind)
        return None

    def save(self, value: object) -> None:
        with suppress(UnicodeEncodeError):  # A file's name need not be text.
            self.save_packed(packing.pack(value))

    def save_packed(self, packed: bytes) -> None:
        with suppress(OSError):
            files.replace_file(self.root / FOLDER / self.name, self._seal() + _checksum(packed) + packed)

    def _seal(self) -> bytes:
        return packing.key_of(installation(), self.key)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


class _Saved(NamedTuple):
    inputs: bytes
    report: bytes
    page_keys: bytes  # These are packed apart, since a build with nothing to do never reads them.
    other_files: list[str]
    their_fingerprint: str


class LastBuild:
    """`inputs` changes with anything that a build reads, and `outputs()` with any file that builds wrote."""

    def __init__(self, root: Path, out: Path, inputs: object, outputs: Callable[[], str]) -> None:
        self._slot = Slot(root, f"build-{packing.key_of(out.resolve()).hex()}")
        self._inputs = packing.key_of(inputs)
        self._outputs = outputs
        self._saved = self._slot_for_outputs().load(_Saved)
        self._keys_now: list[bytes] = []
        self.also_reads(())

    def _slot_for_outputs(self) -> Slot:
        """If anyone has touched the output, the last build is not found and everything is made anew."""
        return self._slot._replace(key=self._outputs().encode())

    def also_reads(self, paths: Iterable[str]) -> None:
        """Add files that count as inputs, but are known only once the others have been read."""
        self._other_files = list(paths)
        self._their_fingerprint = files.fingerprint(self._other_files)

    def report_if_current(self, kind: type[T]) -> T | None:
        """Return the last build's report, if another build would change nothing."""
        last = self._saved
        if last and last.inputs == self._inputs and last.their_fingerprint == files.fingerprint(last.other_files):
            return packing.unpack(last.report, kind)
        return None

    def changed_pages(self, shared: object, pages: Iterable[T]) -> list[T]:
        """Return the pages that the last build did not write just so, and remember all pages for the next."""
        keys_before = packing.unpack(self._saved.page_keys, set[bytes]) if self._saved else set()
        shared_key = packing.key_of(shared)
        by_key = {packing.key_of(shared_key, page): page for page in pages}
        self._keys_now = list(by_key)
        return [page for key, page in by_key.items() if key not in keys_before]

    def save(self, report: object) -> None:
        """This build becomes the last one."""
        report, keys = packing.pack(report), packing.pack(self._keys_now)
        self._slot_for_outputs().save(_Saved(self._inputs, report, keys, self._other_files, self._their_fingerprint))
