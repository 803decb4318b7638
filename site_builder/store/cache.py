"""Files that only save time. They hold plain data under a checksum, and are ignored on any doubt."""

import hashlib
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from site_builder import __version__, files, theme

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


def _seal(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4) + _program()


def read(root: Path, name: str) -> bytes | None:
    try:
        with open(root / FOLDER / name, "rb") as file:
            seal, data = file.read(len(_seal(b""))), file.read()
    except OSError:
        return None
    return data if seal == _seal(data) else None


def write(root: Path, name: str, data: bytes) -> None:
    with suppress(OSError):
        files.replace_file(root / FOLDER / name, _seal(data) + data)
