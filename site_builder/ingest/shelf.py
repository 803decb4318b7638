"""The papers of a site, opened on demand, changed in memory, and saved in one transaction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from site_builder.ingest.combine import combine, with_edits
from site_builder.ingest.match.keys import LARGEST_BLOCK, SCRAPS_FOR_A_PAIR, is_weak, match_keys
from site_builder.model import limits
from site_builder.model.dump import Dump, Entry
from site_builder.model.errors import refusal
from site_builder.model.fields import NO_FACTS, Facts
from site_builder.model.paper import Paper
from site_builder.runtime import files
from site_builder.runtime.batches import batches
from site_builder.runtime.catalog import Catalog, Listing
from site_builder.store import decisions, ledger, paper_file, transaction
from site_builder.store.decisions import Decision
from site_builder.store.ledger import Part, Row
from site_builder.store.site import DROPPED, PAPERS, Site, slug_of_paper_file
from site_builder.store.transaction import Change
from site_builder.text.decoding import decode


@dataclass(slots=True)
class OpenPaper:
    """One paper with its entries. Where `paper.facts` differs from `derived`, the owner has edited it."""

    slug: str
    entries: list[Entry] = field(default_factory=list)
    paper: Paper | None = None  # None while it has no file.
    derived: Facts = NO_FACTS
    dropped: bool = False
    source: tuple[Paper, str] | None = None  # The file's text, and what that text says.

    def settled(self) -> Paper:
        """The paper, brought up to date with its entries."""
        paper, derived = self.paper or Paper(self.slug, self.derived), combine(self.entries)
        self.paper = paper._replace(facts=with_edits(paper.facts, self.derived, derived))
        self.derived = derived
        return self.paper

    def text(self) -> str:
        return paper_file.render(self.settled(), self.source)

    def restore(self, text: str, name: str) -> None:
        self.paper = paper_file.parse(text, self.slug, name, [])
        self.source = (self.paper, text)

    def records(self) -> list[Facts]:
        """All that it is known by, the owner's version included."""
        own = [self.paper.facts] if self.paper and self.paper.facts != self.derived else []
        return list(dict.fromkeys((*own, *(entry.facts for entry in self.entries))))

    @property
    def names(self) -> tuple[str, ...]:
        return (self.slug, *(self.paper.aliases if self.paper else ()))


def _listing_of_part(root: Path, path: str) -> Listing:
    return [(row.paper, match_keys(row.entry.facts)) for row in Part(root, path).rows()]


def _listing_of_paper(root: Path, path: str) -> Listing:
    paper = paper_file.parse(files.read_text(root / path, path), slug_of_paper_file(path), path, [])
    return [(paper.slug, match_keys(paper.facts)), *((alias, b"") for alias in paper.aliases)]


@contextmanager
def changing(site: Site) -> Iterator["Shelf"]:
    """The shelf, which is saved if all goes well."""
    shelf = Shelf(site)
    yield shelf
    shelf.save()


class Shelf:
    def __init__(self, site: Site) -> None:
        self.root, self._runner = site.root, site.runner
        self._paths = site.paper_files(DROPPED) | site.paper_files()
        self._part_dumps = {path: ledger.read_header(site.root, path) for path in ledger.part_paths(site.root)}
        self.dumps = {dump.id: dump for dump in self._part_dumps.values()}
        self._decisions_before = decisions.read_all(site.root)
        self.decisions = dict(self._decisions_before)
        self.known_keys: dict[Facts, bytes] = {}
        self.other_files: dict[str, bytes] = {}
        self._opened: dict[str, OpenPaper] = {}
        self._bytes_before: dict[str, bytes] = {}
        self._parts: dict[str, tuple[Part, dict[str, list[int]]]] = {}
        self._catalog = Catalog(site.root)
        self._refresh_catalog()
        self._parts_of: dict[str, list[str]] = {}
        for slug, path in self._catalog.holders():
            if path in self._part_dumps:
                self._parts_of.setdefault(slug, []).append(path)
        self.taken = {slug for slug, _ in self._catalog.holders()}

    def _refresh_catalog(self) -> None:
        stamps = self._catalog.outdated([*self._paths.values(), *self._part_dumps])
        parts = [path for path in stamps if path in self._part_dumps]
        papers = [path for path in stamps if path not in self._part_dumps]
        of_papers = self._runner.each("Indexing the papers on file", partial(_listing_of_paper, self.root), papers)
        of_parts = self._runner.each("Indexing the dumps on file", partial(_listing_of_part, self.root), parts, size=1)
        self._catalog.learn(dict(zip([*papers, *parts], [*of_papers, *of_parts], strict=True)), stamps)

    def has_file(self, slug: str) -> bool:
        return slug in self._paths

    def paper_count(self) -> int:
        unopened = sum(path.startswith(PAPERS) for slug, path in self._paths.items() if slug not in self._opened)
        return unopened + sum(bool(opened.paper) and not opened.dropped for opened in self._opened.values())

    def lookalikes(self, keys: Iterable[bytes]) -> list[str]:
        """The papers that records with these keys must be compared with."""
        keys = list(keys)
        holders = self._catalog.with_keys(b"".join(keys), 4 * LARGEST_BLOCK)
        found: set[str] = set()
        for own in keys if holders else ():
            weight: Counter[str] = Counter()
            for key in memoryview(own).cast("Q"):
                weight.update(dict.fromkeys(holders.get(key, ()), 1 if is_weak(key) else SCRAPS_FOR_A_PAIR))
            found.update(slug for slug, total in weight.items() if total >= SCRAPS_FOR_A_PAIR)
        return sorted(found)

    def papers_of(self, dump_id: str) -> dict[int, str]:
        """The paper that each entry of a stored dump became."""
        paths = [path for path, dump in self._part_dumps.items() if dump.id == dump_id]
        return {position: slug for path in paths for _, position, slug in self._part(path)[0].members()}

    def opened(self) -> list[OpenPaper]:
        return list(self._opened.values())

    def _part(self, path: str) -> tuple[Part, dict[str, list[int]]]:
        if path not in self._parts:
            part, lines = Part(self.root, path), defaultdict(list)
            for index, _, slug in part.members():
                lines[slug].append(index)
            self._parts[path] = part, lines
        return self._parts[path]

    def open(self, slug: str) -> OpenPaper:
        """The paper of that slug; an empty one if there is none yet."""
        if slug in self._opened:
            return self._opened[slug]
        opened = self._opened[slug] = OpenPaper(slug)
        self.taken.add(slug)
        if slug in self._parts_of:
            parts = map(self._part, dict.fromkeys(self._parts_of[slug]))
            entries = (part.row(index).entry for part, lines in parts for index in lines[slug])
            opened.entries = list({entry.ref: entry for entry in entries}.values())
            opened.derived = combine(opened.entries)
        if path := self._paths.get(slug):
            data = self._bytes_before[path] = files.read_bytes(self.root / path, limits.CONTENT_FILE_BYTES, path)
            opened.restore(decode(data, path).text, path)
            opened.dropped = path.startswith(DROPPED)
        return opened

    def existing(self, name: str) -> OpenPaper:
        """The paper that a user named, by its slug, file or URL."""
        slug = name.rstrip("/").replace("\\", "/").rpartition("/")[2].removesuffix(".md")
        if not self._paths.get(slug, "").startswith(PAPERS):
            close = [known for known in self._paths if slug and known.startswith(slug) and known != slug][:3]
            remedy = f"Did you mean {' or '.join(close)}?" if close else "Give the name of a file there, without .md."
            if slug in self._paths:
                remedy = f"It was dropped; `papershelf undo {slug}` brings it back."
            raise refusal(f"There is no paper `{slug[:200]}`", remedy, PAPERS)
        return self.open(slug)

    def record(self, decision: Decision) -> None:
        self.decisions[decision.path] = decision

    def forget(self, decision: Decision) -> None:
        self.decisions = {path: other for path, other in self.decisions.items() if other != decision}

    def save(self) -> None:
        listings: dict[str, Listing] = {}
        changes = [*self._paper_changes(listings), *self._ledger_changes(listings), *self._other_changes()]
        changes = [change for change in changes if change.old != change.new]
        transaction.commit(self.root, changes, self._runner.progress)
        self._catalog.forget({change.path for change in changes})
        # A file that the owner has edited since then must not be listed with the keys of what was written.
        stamps = {
            change.path: files.stamp(f"{self.root}/{change.path}") for change in changes if change.path in listings
        }
        intact = (path for path, _, new in changes if path in stamps and transaction.current(self.root, path) == new)
        self._catalog.learn({path: listings[path] for path in intact}, stamps)
        self._catalog.save()

    def work_out_keys(self, records: Iterable[Facts]) -> None:
        """What `keys` would, for many records at once."""
        new = [facts for facts in dict.fromkeys(records) if facts not in self.known_keys]
        self.known_keys.update(zip(new, self._runner.each("Matching papers", match_keys, new), strict=True))

    def keys(self, facts: Facts) -> bytes:
        if facts not in self.known_keys:
            self.known_keys[facts] = match_keys(facts)
        return self.known_keys[facts]

    def _paper_changes(self, listings: dict[str, Listing]) -> Iterable[Change]:
        for done, opened in enumerate(self._opened.values(), 1):
            old_path, folder = self._paths.get(opened.slug, ""), DROPPED if opened.dropped else PAPERS
            path = "" if not opened.paper else old_path if old_path.startswith(folder) else f"{folder}/{opened.slug}.md"
            if old_path and old_path != path:
                yield Change(old_path, self._bytes_before[old_path], None)
            if path:
                paper, before = opened.settled(), self._bytes_before.get(path)
                text = paper_file.render(paper, opened.source)
                if before is None or text != decode(before, path).text:
                    listings[path] = [(paper.slug, self.keys(paper.facts)), *((alias, b"") for alias in paper.aliases)]
                    yield Change(
                        path, before, text.replace("\n", "\r\n" if b"\r\n" in (before or b"") else "\n").encode()
                    )
            if done % 500 == 0:
                self._runner.progress("Preparing papers", done, len(self._opened))

    def _ledger_changes(self, listings: dict[str, Listing]) -> Iterable[Change]:
        rows: defaultdict[str, dict[int, Row]] = defaultdict(dict)
        for opened in self._opened.values():
            for entry in opened.entries:
                rows[entry.dump][entry.position] = Row(opened.slug, entry)

        def change(path: str, old: bytes | None, dump: Dump, part_rows: Sequence[Row]) -> Change:
            listings[path] = [(row.paper, self.keys(row.entry.facts)) for row in part_rows]
            return Change(path, old, ledger.render(dump, part_rows))

        for path, (part, lines) in self._parts.items():
            now, dump = (
                rows[part.dump.id],
                self.dumps[part.dump.id]._replace(name=part.dump.name, added=part.dump.added),
            )
            touched = (part.row(index) for slug in lines.keys() & self._opened.keys() for index in lines[slug])
            if dump != part.dump or any(now.get(row.entry.position, row) != row for row in touched):
                yield change(path, part.data, dump, [now.get(row.entry.position, row) for row in part.rows()])
        for dump_id in sorted(self.dumps.keys() - {dump.id for dump in self._part_dumps.values()}):
            ordered = [row for _, row in sorted(rows[dump_id].items())]
            for number, part_rows in enumerate(batches(ordered, ledger.PART_ENTRIES), 1):
                yield change(ledger.part_path(self.dumps[dump_id], number), None, self.dumps[dump_id], part_rows)

    def _other_changes(self) -> Iterable[Change]:
        for path in sorted(self._decisions_before.keys() | self.decisions.keys()):
            if (decision := self.decisions.get(path)) != self._decisions_before.get(path):
                yield Change(
                    path, transaction.current(self.root, path), decisions.render(decision) if decision else None
                )
        for path, data in self.other_files.items():
            yield Change(path, transaction.current(self.root, path), data)
