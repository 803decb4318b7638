"""Files that only save time. Each is sealed with a checksum and a key, and is ignored on any doubt."""

import sys
import zlib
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
    """Changes with Python's version, any installed library's, and our own code, since commits share a version."""
    own_code = [f"{_PACKAGE}/{name}" for name in files.walk(_PACKAGE) if name.endswith(".py")]
    # Each has a folder like `jinja2-3.1.6.dist-info`. Listing those is far quicker than asking importlib.metadata.
    libraries = {path for folder in filter(None, sys.path) for path in glob(f"{escape(folder)}/*-info")}
    return f"{sys.version} {files.fingerprint([*own_code, *sorted(libraries)])}"


class Slot(NamedTuple):
    """One file of the cache. It gives back only what this installation put there under the same key."""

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
