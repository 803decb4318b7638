"""Reads and writes files without surprises."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from site_builder import limits
from site_builder.errors import ShelfError, refusal
from site_builder.runtime.decoding import decode

_COARSE_CLOCK_NS = 2_000_000_000


def too_large(name: object, limit: int, what: str = "The file") -> ShelfError:
    return refusal(f"{what} is over the size limit of {limit // limits.MB} MB", "Split it into smaller files.", name)


def read_bytes(path: str | Path, limit: int, name: object) -> bytes:
    with open(path, "rb", buffering=0) as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise too_large(name, limit)
        return file.readall()


def read_text(path: str | Path, name: object) -> str:
    """Read a file that the owner may have saved from any editor."""
    return decode(read_bytes(path, limits.CONTENT_FILE_BYTES, name), name).text


def write_bytes(path: str | Path, data: bytes, *, durable: bool = False) -> None:
    """Create a new file. Everything is written through here, and then moved into place with `move`."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o666)
    try:
        written = os.write(descriptor, data)
        while written < len(data):
            written += os.write(descriptor, memoryview(data)[written:])
        if durable:
            os.fsync(descriptor)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        os.close(descriptor)


def move(source: str | Path, target: str | Path) -> None:
    os.replace(source, target)


def remove(path: str | Path) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        return


def replace_file(path: Path, data: bytes, *, keep_mode: bool = False) -> None:
    """Give a file new content, so that a reader sees all of the old or all of the new."""
    draft = path.with_name(f".{path.name}.part")
    remove(draft)
    try:
        write_bytes(draft, data)
        if keep_mode and path.exists():
            draft.chmod(path.stat().st_mode)
        move(draft, path)
    finally:
        remove(draft)


def is_plain_relative(path: str) -> bool:
    """Tell whether a stored path, which anyone may have edited, stays below the folder that it is joined to."""
    return not any(part in f"/{path}/" for part in ("\\", ":", "\0", "//", "/./", "/../"))


def refuse_links(root: Path, relative: str) -> None:
    """Make sure that writing to root/relative cannot land elsewhere."""
    path = root
    for part in relative.split("/"):
        path = path / part
        if path.is_symlink():
            raise refusal("Papershelf does not write through a symbolic link", "Put a real file or folder there.", path)


def stamp(path: str) -> str:
    """Return a text that changes whenever the file does."""
    try:
        stat = os.stat(path)
    except (OSError, ValueError):
        return "absent"
    if stat.st_mtime_ns % 1_000_000_000 == 0 and abs(time.time_ns() - stat.st_mtime_ns) < _COARSE_CLOCK_NS:
        return f"unsettled {time.time_ns()}"  # The clock of this disk could hide a second edit.
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"


def fingerprint(paths: Iterable[str]) -> str:
    """Return a hash that changes whenever one of the files does."""
    stamps = "\n".join([f"{path} {stamp(path)}" for path in paths])
    return hashlib.sha256(stamps.encode("utf-8", "replace")).hexdigest()


def fingerprint_of_folders(*folders: Path) -> str:
    return fingerprint(path for folder in folders for path in walk(folder, f"{folder}/"))


def walk(folder: str | Path, prefix: str = "") -> Iterator[str]:
    """Return the files below a folder, as sorted relative paths. Links to folders are not followed."""
    try:
        with os.scandir(folder) as scan:
            found = sorted(scan, key=lambda item: item.name)
    except (FileNotFoundError, NotADirectoryError):
        return
    for item in found:
        if item.is_dir(follow_symlinks=False):
            yield from walk(item.path, f"{prefix}{item.name}/")
        elif item.is_file():
            yield prefix + item.name


def is_hidden(relative: str) -> bool:
    """Tell whether this is a dot file, or something that editors and file managers leave behind."""
    return (
        relative.startswith((".", "#", "~$"))
        or "/." in relative
        or relative.endswith(("~", "Thumbs.db", "desktop.ini"))
    )
