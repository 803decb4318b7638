"""Files that only save time. They hold plain data under a checksum, and are ignored on any doubt."""

import hashlib
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from site_builder import __version__
from site_builder.runtime import files
from site_builder.store import theme

FOLDER = ".papershelf-cache"


def prepare(root: Path) -> None:
    files.refuse_links(root, FOLDER)
    (root / FOLDER).mkdir(exist_ok=True)
    with suppress(FileExistsError):
        files.write_bytes(root / FOLDER / ".gitignore", b"*\n")


@cache
def _program() -> bytes:
    """Tells this very installation from any other, since two commits may share a version number."""
    stamps = (files.stamp(f"{theme.PACKAGE}/{name}") for name in files.walk(theme.PACKAGE) if name.endswith(".py"))
    return hashlib.sha256(f"{__version__} {' '.join(stamps)}".encode()).digest()


def _seal(data: bytes, key: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4) + _program() + key


def read(root: Path, name: str, key: bytes = b"") -> bytes | None:
    """What was written under this name, if it was written with this key."""
    try:
        with open(root / FOLDER / name, "rb", buffering=0) as file:
            seal = file.read(len(_seal(b"", key)))
            data = file.readall() if seal.endswith(_program() + key) else b""
    except OSError:
        return None
    return data if seal == _seal(data, key) else None


def write(root: Path, name: str, data: bytes, key: bytes = b"") -> None:
    with suppress(OSError):
        files.replace_file(root / FOLDER / name, _seal(data, key) + data)
