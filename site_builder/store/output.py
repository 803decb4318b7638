"""A build writes only whole files, rewrites none in vain, and touches no file that is not ours.

The folder itself lists the files that builds wrote, since a cache may be deleted at any time.
"""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from site_builder.errors import refusal
from site_builder.model.page import File
from site_builder.runtime import files

MANIFEST = ".papershelf-files"
DRAFTS = ".papershelf-drafts"
_GENERATOR_MARK = b'<meta name="generator" content="Papershelf">'
_SITE_FOLDERS = ("content", "templates", "static", "inbox", ".git")


def check_place(out: Path, root: Path) -> None:
    """Refuse a folder in which a build could overwrite the site's own files."""
    if out.name == "public" and out.parent.resolve() == root.resolve():
        files.refuse_links(root, "public")
    out, root = out.resolve(), root.resolve()
    if root.is_relative_to(out) or any(out.is_relative_to((root / name).resolve()) for name in _SITE_FOLDERS):
        raise refusal("A build cannot go among the site's own files", "Give --out a folder of its own.", out)
    if out.exists() and not out.is_dir():
        raise refusal("This is a file", "Give --out a folder.", out)


def is_own_file(root: Path, path: Path) -> bool:
    """Tell whether a file is one of the site's sources, or was built from them. Both paths must be resolved."""
    if any(path.is_relative_to(folder) for folder in _own_folders(root)):
        return True
    return any((folder / MANIFEST).exists() for folder in (path, *path.parents) if not root.is_relative_to(folder))


@cache
def _own_folders(root: Path) -> list[Path]:
    return [(root / name).resolve() for name in ("content", "templates", "static", "public")]


def written_before(out: Path) -> list[str]:
    """Return what earlier builds wrote, killed ones included. Anyone may have edited these lists."""
    lists = [out / MANIFEST, *(out / DRAFTS).glob("*.list")]
    return [line for path in lists if path.is_file() for line in path.read_text("utf-8", "replace").split("\n")[:-1]]


def fingerprint(out: Path) -> str:
    """Return a hash that changes when anyone touches a file that a build wrote."""
    prefix = f"{out.resolve()}/"
    return files.fingerprint(prefix + path for path in (MANIFEST, DRAFTS, *written_before(out)))


def write(out: Path, batch: Sequence[File]) -> int:
    """Write files that an Output has claimed. Returns how many were new or changed."""
    changed = [file for file in batch if not _holds(f"{out}/{file.path}", file.content)]
    if not changed:
        return 0
    (out / DRAFTS).mkdir(parents=True, exist_ok=True)
    draft = f"{out}/{DRAFTS}/{os.urandom(16).hex()}"
    # Files are listed before they exist, so that the build after a killed one knows them.
    files.write_bytes(f"{draft}.list", "".join(f"{file.path}\n" for file in changed).encode())
    folders = {""}
    for file in changed:
        _make_folder_for(file.path, out, folders)
        files.write_bytes(draft, file.content)
        files.move(draft, f"{out}/{file.path}")
    return len(changed)


def _make_folder_for(path: str, out: Path, made: set[str]) -> None:
    folder, _, _ = path.rpartition("/")
    if folder not in made:
        _make_folder_for(folder, out, made)
        try:
            os.mkdir(f"{out}/{folder}")
        except FileExistsError:
            if os.path.islink(f"{out}/{folder}"):
                files.refuse_links(out, folder)
        made.add(folder)


def _holds(path: str, data: bytes) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(len(data) + 1) == data
    except OSError:
        return False


class Output:
    """Keeps the list of the files that one build has."""

    def __init__(self, out: Path) -> None:
        self._out = out
        for name in (MANIFEST, DRAFTS):
            files.refuse_links(out, name)
        self._before = set(written_before(out))
        home = out / "index.html"
        # A copy of a build that lost its dot files on the way is still ours.
        self._adopted = not self._before and home.is_file() and _GENERATOR_MARK in home.read_bytes()
        self._paths: set[str] = set()
        self._is_new = not out.exists()

    def claim(self, paths: Iterable[str]) -> None:
        """Name files before they are written. Refuses those that somebody else put there."""
        for path in paths:
            if not files.is_plain_relative(path) or "\n" in path:
                raise refusal("This name is not valid on every system", "Rename the file.", path)
            may_be_foreign = not (self._is_new or self._adopted or path in self._before)
            if may_be_foreign and os.path.lexists(f"{self._out}/{path}"):
                remedy = "Move it away, or build into a subfolder of its own with --out."
                raise refusal("Papershelf did not write this file and will not overwrite it", remedy, self._out / path)
            self._paths.add(path)

    def finish(self) -> tuple[int, int]:
        """Remove what is stale. Returns how many files the site has, and how many were removed."""
        stale = sorted(filter(files.is_plain_relative, self._before - self._paths))
        for path in stale:
            self._remove(path)
        paths = sorted(self._paths)
        write(self._out, [File(MANIFEST, "".join(f"{path}\n" for path in paths).encode())])
        with suppress(FileNotFoundError):
            shutil.rmtree(self._out / DRAFTS)
        return len(paths), len(stale)

    def _remove(self, path: str) -> None:
        target = self._out / path
        folders = target.parents[: path.count("/")]
        if path == MANIFEST or target.is_dir() or any(folder.is_symlink() for folder in folders):
            return
        files.remove(target)
        for folder in folders:
            with suppress(OSError):  # It holds other files, or a killed build never made it.
                folder.rmdir()
