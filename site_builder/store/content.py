"""A command sees the files of content/ as they are on the disk, under the changes that it has not yet saved."""

from codecs import BOM_UTF8
from pathlib import Path

from site_builder import limits
from site_builder.model.progress import Progress
from site_builder.runtime import files
from site_builder.runtime.decoding import decode
from site_builder.store import transaction
from site_builder.store.transaction import Change


class Content:
    """Paths start at the site's folder, and None stands for no file."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._on_disk: dict[str, bytes | None] = {}
        self._unsaved: dict[str, bytes | None] = {}

    def paths(self, folder: str) -> list[str]:
        found = [f"{folder}/{name}" for name in files.walk(self.root / folder) if not files.is_hidden(name)]
        if unsaved := {path for path in self._unsaved if path.startswith(f"{folder}/")}:
            return sorted(path for path in unsaved.union(found) if self._unsaved.get(path, b"") is not None)
        return found

    def read(self, path: str, limit: int = limits.DUMP_BYTES) -> bytes | None:
        if path in self._unsaved:
            return self._unsaved[path]
        if path not in self._on_disk:
            try:
                self._on_disk[path] = files.read_bytes(f"{self.root}/{path}", limit, path)
            except FileNotFoundError:
                self._on_disk[path] = None
        return self._on_disk[path]

    def text(self, path: str, limit: int = limits.CONTENT_FILE_BYTES) -> str:
        return decode(self.read(path, limit) or b"", path).text

    def unsaved(self, path: str) -> bytes | None:
        return self._unsaved.get(path)

    def write(self, path: str, data: bytes | None) -> None:
        self.read(path)
        self._unsaved[path] = data

    def write_text(self, path: str, text: str) -> None:
        """Write with the file's line endings and byte order mark. One that says this already is left as it is."""
        before = self.read(path)
        if before is None or text != decode(before, path).text:
            text = text.replace("\n", "\r\n" if b"\r\n" in (before or b"") else "\n")
            self.write(path, text.encode("utf-8-sig" if (before or b"").startswith(BOM_UTF8) else "utf-8"))

    def create(self, path: str, text: str) -> None:
        """Add a file that was not there when its folder was listed. If it is there by now, `save` refuses."""
        self._on_disk.setdefault(path, None)
        self._unsaved[path] = text.encode()

    def changes(self) -> list[Change]:
        pairs = (Change(path, self._on_disk[path], data) for path, data in self._unsaved.items())
        return [change for change in pairs if change.old != change.new]

    def save(self, progress: Progress) -> list[Change]:
        """Save all changes or none."""
        changes = self.changes()
        transaction.commit(self.root, changes, progress)
        return changes
