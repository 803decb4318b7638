"""What is known of all papers and entries without opening them: ids, match keys, and which are up to date."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder import limits
from site_builder.library.combine import combine
from site_builder.library.match.keys import LARGEST_BLOCK, SCRAPS_FOR_A_PAIR, is_weak, match_keys
from site_builder.library.years import dated
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.runtime import files, packing
from site_builder.runtime.catalog import Catalog, Holder
from site_builder.runtime.decoding import decode
from site_builder.runtime.runner import Runner
from site_builder.store import transaction
from site_builder.store.content import Content
from site_builder.store.history import decision_files, ledger, receipts
from site_builder.store.papers import record
from site_builder.store.papers.edits import marks_of
from site_builder.store.papers.identity import parse_paper
from site_builder.store.transaction import Change


class _File(NamedTuple):
    path: str
    unsaved: bytes | None
    dump: Dump | None  # This is set if the file is a ledger.


class MatchIndex:
    def __init__(self, content: Content, runner: Runner, papers: Sequence[str], ledgers: Mapping[str, Dump]) -> None:
        """`papers` are the paths of the papers' files, and `ledgers` has the dump of each ledger's path."""
        self._content, self._runner = content, runner
        self._catalog = Catalog(content.root)
        self._keys: dict[Facts, bytes] = {}
        stamps = {path: self._stamp(path, ledgers.get(path)) for path in (*papers, *ledgers)}
        outdated = [_File(path, content.unsaved(path), ledgers.get(path)) for path in self._catalog.outdated(stamps)]
        new_papers, new_ledgers = [file for file in outdated if not file.dump], [file for file in outdated if file.dump]
        read = partial(_holders_in, content.root)
        of_papers = runner.each("Indexing the papers on file", read, new_papers)
        of_ledgers = runner.each("Indexing the dumps on file", read, new_ledgers, size=1)
        holders = dict(zip((file.path for file in (*new_papers, *new_ledgers)), [*of_papers, *of_ledgers], strict=True))
        self._catalog.learn(holders, stamps)
        self._to_be_saved = {file.path: holders[file.path] for file in outdated if file.unsaved}
        self._is_history_new = bool(content.changes()) or self._catalog.seal != self._seal()
        self._changed = holders.keys()

    def _stamp(self, path: str, dump: Dump | None) -> str:
        if self._content.unsaved(path):
            return "unsaved"
        return self._stamp_on_disk(path, dump)

    def _stamp_on_disk(self, path: str, dump: Dump | None) -> str:
        stamp = files.stamp(f"{self._content.root}/{path}")
        return f"{stamp} {dump.year} {dump.year_from} {dump.taken}" if dump else stamp

    def _seal(self) -> bytes:
        folders = (self._content.root / folder for folder in (ledger.FOLDER, receipts.FOLDER, decision_files.FOLDER))
        return files.fingerprint_of_folders(*folders).encode()

    def claimed_ids(self) -> dict[str, str]:
        """Return the id in the record of each paper's file, by its path."""
        return {path: name for path, name, _ in self._catalog.holders() if not path.startswith(ledger.FOLDER)}

    def aliases(self) -> Mapping[str, tuple[str, ...]]:
        return self._catalog.aliases

    def maybe_behind(self, refs_of: Callable[[str], Sequence[Ref]]) -> Iterator[str]:
        """Yield the papers' files that may not say what their entries do, after an edit, git or better rules.

        A command that writes leaves none behind. For a paper with one entry and no edit, checksums tell without opening
        it.
        """
        if not self._is_history_new and not self._changed:
            return
        checksums = {(path, name): checksum for path, name, checksum in self._catalog.holders()}
        for (path, _), checksum in checksums.items():
            if not path.startswith(ledger.FOLDER) and (self._is_history_new or path in self._changed):
                refs = refs_of(path)
                of_entries = [checksums.get((ledger.path_of(ref), str(ref[1]))) for ref in refs]
                if refs and of_entries != [checksum]:
                    yield path

    def keys(self, wanted: Sequence[Facts]) -> list[bytes]:
        new = [facts for facts in dict.fromkeys(wanted) if facts not in self._keys]
        self._keys.update(zip(new, self._runner.each("Matching papers", match_keys, new), strict=True))
        return [self._keys[facts] for facts in wanted]

    def lookalikes(self, wanted: Sequence[Facts], paper_of: Callable[[str | Ref], str]) -> list[str]:
        """Return the ids of the papers to compare these facts with. `paper_of` takes a path or an entry's ref."""
        keys = self.keys(wanted)
        papers_with = {
            key: {paper_of(_path_or_ref(*holder)) for holder in holders} - {""}
            for key, holders in self._catalog.with_keys(b"".join(keys), 4 * LARGEST_BLOCK).items()
        }
        found: set[str] = set()
        for own in keys if papers_with else ():
            weight: Counter[str] = Counter()
            for key in memoryview(own).cast("Q"):
                weight.update(dict.fromkeys(papers_with.get(key, ()), 1 if is_weak(key) else SCRAPS_FOR_A_PAIR))
            found.update(paper for paper, total in weight.items() if total >= SCRAPS_FOR_A_PAIR)
        return sorted(found)

    def note_paper(self, path: str, paper: Paper) -> None:
        """Remember what a file is about to say, so that the next command need not read it."""
        self._to_be_saved[path] = [_paper_holder(paper, self._key(paper.facts))]

    def note_entries(self, path: str, entries: Iterable[Entry]) -> None:
        self._to_be_saved[path] = [_entry_holder(entry, self._key(entry.facts)) for entry in entries]

    def _key(self, facts: Facts) -> bytes:
        return self._keys.get(facts) or match_keys(facts)

    def save(self, changes: Sequence[Change], ledgers: Mapping[str, Dump]) -> None:
        """Bring the cached catalog up to date with these changes, which are on the disk by now."""
        self._catalog.forget({change.path for change in changes})
        holders, stamps = {}, {}
        for path, _, written in changes:
            if written and path in self._to_be_saved:
                stamps[path] = self._stamp_on_disk(path, ledgers.get(path))
                if transaction.current(self._content.root, path) == written:  # The owner may have edited it already.
                    holders[path] = self._to_be_saved[path]
        self._catalog.learn(holders, stamps)
        self._catalog.save(self._seal())


def _path_or_ref(path: str, name: str) -> str | Ref:
    dump_id = ledger.dump_of(path)
    return (dump_id, int(name)) if dump_id else path


def _holders_in(root: Path, file: _File) -> list[Holder]:
    limit = limits.DUMP_BYTES if file.dump else limits.CONTENT_FILE_BYTES
    data = file.unsaved or files.read_bytes(f"{root}/{file.path}", limit, file.path)
    if file.dump:
        entries = (dated(entry, file.dump) for entry in ledger.Part(file.path, data).entries())
        return [_entry_holder(entry, match_keys(entry.facts)) for entry in entries]
    paper = parse_paper(decode(data, file.path).text, file.path)
    return [_paper_holder(paper, match_keys(paper.facts))]


def _paper_holder(paper: Paper, keys: bytes) -> Holder:
    id, marks, _ = record.parse(paper.record)
    return Holder(id, keys, packing.key_of(paper.facts, marks), paper.aliases)


def _entry_holder(entry: Entry, keys: bytes) -> Holder:
    """The entry gets the checksum of a paper that has this entry alone, and no edit."""
    facts = combine([entry])
    return Holder(str(entry.position), keys, packing.key_of(facts._replace(extra=()), marks_of(facts)))
