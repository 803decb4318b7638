"""What the last build into a folder read and wrote, so that the next one does only what is new."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from site_builder.runtime import files, packing
from site_builder.runtime.cache import Slot

T = TypeVar("T")


class _Record(NamedTuple):
    inputs: bytes
    report: bytes
    page_keys: bytes  # Packed by themselves, since a build with nothing to do never reads them.
    other_files: list[str]
    their_fingerprint: str


class LastBuild:
    """`inputs` changes with anything that a build reads, and `outputs()` with any file that builds wrote."""

    def __init__(self, root: Path, out: Path, inputs: object, outputs: Callable[[], str]) -> None:
        self._slot = Slot(root, f"build-{packing.key_of(out.resolve()).hex()}")
        self._inputs = packing.key_of(inputs)
        self._outputs = outputs
        self._record = self._slot_for_outputs().load(_Record)
        self._keys_now: list[bytes] = []
        self.also_reads(())

    def _slot_for_outputs(self) -> Slot:
        """If anyone has touched the output, the record is not found and everything is made anew."""
        return self._slot._replace(key=self._outputs().encode())

    def also_reads(self, paths: Iterable[str]) -> None:
        """Files that count as inputs, but are known only once the others have been read."""
        self._other_files = list(paths)
        self._their_fingerprint = files.fingerprint(self._other_files)

    def report_if_current(self, kind: type[T]) -> T | None:
        """Its report, if another build would change nothing."""
        last = self._record
        if last and last.inputs == self._inputs and last.their_fingerprint == files.fingerprint(last.other_files):
            return packing.unpack(last.report, kind)
        return None

    def changed_pages(self, shared: object, pages: Iterable[T]) -> list[T]:
        """The pages that it did not write just so, with the same shared values. All are remembered for the next."""
        keys_before = packing.unpack(self._record.page_keys, set[bytes]) if self._record else set()
        shared_key = packing.key_of(shared)
        by_key = {packing.key_of(shared_key, page): page for page in pages}
        self._keys_now = list(by_key)
        return [page for key, page in by_key.items() if key not in keys_before]

    def save(self, report: object) -> None:
        """This build becomes the last one."""
        report, keys = packing.pack(report), packing.pack(self._keys_now)
        self._slot_for_outputs().save(_Record(self._inputs, report, keys, self._other_files, self._their_fingerprint))
