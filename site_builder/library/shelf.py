"""The papers of a site, opened on demand, changed in memory, and saved in one transaction.

An open paper is its entries and its owner's edits. What its file will say is derived from those two.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from site_builder.errors import refusal
from site_builder.library.combine import combine, combine_by_choice
from site_builder.library.index import MatchIndex
from site_builder.library.years import dated
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.fields import NO_FACTS, Facts
from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.history.homes import History
from site_builder.store.history.ledger import Ledger
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edits import (
    NO_EDITS,
    Edits,
    derive_paper,
    edits_in,
    removed_in_any_spelling,
    replace_edits,
)
from site_builder.store.papers.identity import Claim, identify, parse_paper, read_paper
from site_builder.store.site import DROPPED, PAPERS, Site, no_such_paper, paper_files, slug_of_paper_file
from site_builder.store.transaction import Change
from site_builder.text import slugs
from site_builder.text.slugs import slug_in


class _Derived(NamedTuple):
    made_from: object
    paper: Paper


@dataclass(slots=True, eq=False)
class OpenPaper:
    id: str
    path: str = ""  # This is where its file is to be, or "" if it is to have none.
    edits: Edits = NO_EDITS
    by_hand: bool = False
    source: tuple[Paper, str] | None = None  # This is its file as it was read, which is changed as little as can be.
    derived: _Derived | None = None

    @property
    def slug(self) -> str:
        return slug_of_paper_file(self.path) if self.path else self.id

    @property
    def is_published(self) -> bool:
        return self.path.startswith(PAPERS)

    @property
    def is_dropped(self) -> bool:
        return self.path.startswith(DROPPED)

    def read(self, text: str, path: str) -> None:
        """Replace the paper with the one that this file's text describes."""
        paper = parse_paper(text, path)
        self.path, self.source = path, (paper, text)
        found = record.parse(paper.record)
        is_its_own = found.id == self.id  # A copy of a file has the record of another paper.
        self.edits = edits_in(paper if is_its_own else paper._replace(record=""))
        self.by_hand = found.by_hand or not is_its_own


class Shelf:
    def __init__(self, site: Site, content: Content) -> None:
        self.site, self.content = site, content
        self.history, self.ledger = History(content), Ledger(content)
        self.notices: list[str] = []  # These tell the user what was done besides the command's own work.
        self.dropped_again: list[str] = []
        self.saved: list[Change] = []
        paths = [*paper_files(content, DROPPED).values(), *paper_files(content).values()]
        self.index = MatchIndex(content, site.runner, paths, self._ledger_dumps())
        claimed = self.index.claimed_ids()
        self._claims = {path: Claim(slug_of_paper_file(path), claimed[path]) for path in paths}
        self._id_at = identify(self._claims, partial(read_paper, content))
        self._path_of = {id: path for path, id in self._id_at.items()}
        self._slugs = {claim.slug for claim in self._claims.values()}
        aliases = ((alias, path) for path, own in self.index.aliases().items() for alias in own)
        self._id_of_alias = {alias: self._id_at[path] for alias, path in aliases if alias not in self._path_of}
        self._opened: dict[str, OpenPaper] = {}
        self._new_ledgers: dict[str, list[Entry]] = {}

    def _ledger_dumps(self) -> dict[str, Dump]:
        live = (dump for dump in self.history.dumps() if self.has_dump(dump.id))
        return {path: dump for dump in live for path in self.ledger.paths[dump.id]}

    # Finding papers

    def open(self, id: str) -> OpenPaper:
        """Return the paper of that id, whose path is empty if it has no file."""
        if id not in self._opened:
            paper = self._opened[id] = OpenPaper(id)
            if path := self._path_of.get(id):
                paper.read(self.content.text(path), path)
            if paper.edits.removed:
                paper.edits = removed_in_any_spelling(paper.edits, [entry.facts for entry in self.entries(paper)])
        return self._opened[id]

    def opened(self) -> list[OpenPaper]:
        return list(self._opened.values())

    def with_slug(self, slug: str, folder: str = PAPERS) -> OpenPaper | None:
        """Return the paper whose file had that name in that folder when the command began."""
        path = f"{folder}/{slug}.md"
        if path not in self._claims and slug in self._slugs:
            named = (path for path, claim in self._claims.items() if claim.slug == slug and path.startswith(folder))
            path = next(named, "")
        return self.open(self._id_at[path]) if path in self._claims else None

    def named(self, name: str) -> OpenPaper:
        """Return the published paper that a user named by its slug, file or URL, or refuse."""
        slug = slug_in(name)
        if (paper := self.with_slug(slug)) and paper.is_published:
            return paper
        raise no_such_paper(slug, self._slugs, is_dropped=bool(self.with_slug(slug, DROPPED)))

    def id_of(self, path_or_ref: str | Ref) -> str:
        """Return the id of the paper that a file is or that an entry belongs to, or "" if there is none."""
        if isinstance(path_or_ref, str):
            return self.history.whole(self._id_at[path_or_ref])
        if not self.history.knows(path_or_ref[0]):
            return ""
        whole = self.history.whole(self.history.home(path_or_ref))
        return self.history.whole(self._id_of_alias.get(whole, whole))

    def papers_in(self, dump_id: str) -> list[OpenPaper]:
        return [self.open(id) for id in dict.fromkeys(map(self.id_of, self.history.refs_in(dump_id)))]

    def lookalikes(self, facts: Sequence[Facts]) -> list[OpenPaper]:
        return [self.open(id) for id in self.index.lookalikes(facts, self.id_of)]

    def has_file(self, id: str) -> bool:
        return bool(self._opened[id].path) if id in self._opened else id in self._path_of

    def open_those_behind(self) -> None:
        """Open the papers whose files may not say what their entries do, and the copies of files."""
        copies = [path for path, claim in self._claims.items() if claim.id not in ("", self._id_at[path])]
        for path in copies:
            original = self._path_of[self._claims[path].id]
            self.notices.append(f"{path} began as a copy of {original}, and is a paper of its own now.")
        behind = self.index.maybe_behind(lambda path: self.history.refs_of(self._id_at[path]))
        for path in (*copies, *behind):
            self.open(self._id_at[path])

    def paper_count(self) -> int:
        unopened = sum(path.startswith(PAPERS) for id, path in self._path_of.items() if id not in self._opened)
        return unopened + sum(paper.is_published for paper in self._opened.values())

    # What a paper says

    def refs(self, paper: OpenPaper) -> list[Ref]:
        """Return the paper's entries, without those of a dump that a later version has replaced."""
        aliases = [alias for alias in paper.edits.added.get("aliases", ()) if self._id_of_alias.get(alias) == paper.id]
        refs = self.history.refs_of(paper.id, [alias for alias in aliases if not self.has_file(alias)])
        return [ref for ref in refs if not self.history.dump(ref[0]).replaced]

    def entries(self, paper: OpenPaper) -> list[Entry]:
        return self.entries_at(self.refs(paper))

    def entries_at(self, refs: Sequence[Ref]) -> list[Entry]:
        on_file = filter(None, map(self.ledger.entry, refs))
        return [dated(entry, self.history.dump(entry.dump)) for entry in on_file]

    def entries_as_read(self, dump_id: str) -> list[Entry]:
        """Return a dump's entries as its ledger has them, without the year that the dump gives them."""
        return list(filter(None, map(self.ledger.entry, self.history.refs_in(dump_id))))

    def says(self, paper: OpenPaper) -> Paper:
        """Return what the paper's file is to say."""
        entries, merges = self.entries(paper), self.history.merges_into(paper.id)
        made_from = (entries, merges, paper.edits, paper.path, paper.source)
        if paper.derived is None or paper.derived.made_from != made_from:
            paper.derived = _Derived(made_from, self.derive(paper, entries))
        return paper.derived.paper

    def derive(self, paper: OpenPaper, entries: Sequence[Entry]) -> Paper:
        """Return what the paper's file would say if it had these entries."""
        before = (paper.source[0] if paper.source else Paper("", NO_FACTS))._replace(slug=paper.slug)
        identity = record.Record(paper.id, by_hand=paper.by_hand)
        if entries:
            return derive_paper(before, self.combined(paper, entries), paper.edits, identity)
        if not paper.by_hand or self.refs(paper):  # Its entries are gone, and what they gave is all that it has.
            return replace_edits(before, paper.edits)
        if paper.id == paper.slug and not self.history.merges_into(paper.id):
            identity = record.Record()
        stand_in_title = "" if "title" in paper.edits.values else before.facts.title
        return derive_paper(before, Facts(title=stand_in_title), paper.edits, identity)

    def combined(self, paper: OpenPaper, entries: Sequence[Entry]) -> Facts:
        """Return what the entries say together, without the owner's edits."""
        by_owner = [merge for merge in self.history.merges_into(paper.id) if merge.chosen_title]
        if not by_owner:
            return combine(entries)
        others = {part for merge in by_owner for part in self.history.parts(merge.other)}
        kept = [entry for entry in entries if self.history.home(entry.ref) not in others]
        if not kept and not paper.by_hand:  # The chosen title has gone with the entries that gave it.
            return combine(entries)
        return combine_by_choice(entries, kept, by_owner[-1].chosen_title)

    def has_owners_work(self, paper: OpenPaper) -> bool:
        """Whether the owner has edited, renamed, dropped or written the file. Aliases from merges do not count."""
        merges = (merge for part in self.history.parts(paper.id) for merge in self.history.merges_into(part))
        added, values = dict(paper.edits.added), dict(paper.edits.values)
        own_aliases = set(added.pop("aliases", ())) - {
            slug for merge in merges for slug in (merge.other_slug, merge.other)
        }
        values.pop("added", None)  # A restored backup gives every paper this day, so it is not the owner's work.
        is_moved = paper.slug != paper.id or paper.is_dropped
        is_edited = paper.edits._replace(added=added, values=values) != NO_EDITS
        return is_edited or bool(own_aliases) or paper.by_hand or is_moved

    def text(self, paper: OpenPaper) -> str:
        return paper_file.render(self.says(paper), paper.source)

    # Changing

    def has_dump(self, dump_id: str) -> bool:
        return self.history.knows(dump_id) and dump_id in self.ledger.paths and not self.history.dump(dump_id).replaced

    def add_dump(self, dump: Dump, entries: Sequence[Entry]) -> list[Entry]:
        """Store a dump, and return its entries with their dates. The caller still has to give them homes."""
        self.history.put(dump)
        self.history.note_arrival(dump.id, entries, list(filter(self._has_own_title, self._path_of)))
        self._new_ledgers |= self.ledger.add(dump.id, entries)
        return [dated(entry, dump) for entry in entries]

    def _has_own_title(self, paper_id: str) -> bool:
        """Whether it has a title that none of its entries gave."""
        if not (refs := self.history.refs_at(paper_id)):
            return True
        return all(map(self.history.is_untitled, refs)) and not self.says(self.open(paper_id)).facts.waiting

    def new_paper(self, wanted_slug: str, seed: object) -> OpenPaper:
        """Make a paper with a file. If the slug is taken, `seed` picks another."""
        paper = self.open(next(slug for slug in slugs.variants(wanted_slug, seed) if not self._is_taken(slug)))
        self.give_file(paper)
        return paper

    def _is_taken(self, slug: str) -> bool:
        if slug in self._slugs or slug in self._path_of or slug in self._id_of_alias:
            return True
        return self.has_file(slug) or bool(self.history.refs_at(slug) or self.history.merge_of(slug))

    def claim_alias(self, slug: str) -> bool:
        """Reserve this slug, and return whether it was free."""
        is_free = not self._is_taken(slug)
        self._slugs.add(slug)
        return is_free

    def give_file(self, paper: OpenPaper) -> None:
        slug = slugs.unused(paper.id, self._slugs)
        self._slugs.add(slug)
        paper.path = f"{PAPERS}/{slug}.md"

    def rename(self, paper: OpenPaper, wanted_slug: str) -> None:
        """The paper keeps its id, by which its first address and all links to it still find it."""
        slug = next(slug for slug in slugs.variants(wanted_slug, paper.id) if self.claim_alias(slug))
        paper.path = f"{paper.path.rpartition('/')[0]}/{slug}.md"

    def write(self) -> None:
        """Write the open papers and the receipts into `content`, but not yet to the disk."""
        for id, paper in self._opened.items():
            if (old_path := self._path_of.get(id)) and old_path != paper.path:
                self.content.write(old_path, None)
        papers = [paper for paper in self._opened.values() if paper.path]
        said = [(self.says(paper), paper.source) for paper in papers]
        texts = self.site.runner.each("Preparing papers", _rendered, said)
        for paper, (says, _) in zip(papers, said, strict=True):  # Meanwhile the workers render.
            self.index.note_paper(paper.path, says)
        for path, entries in self._new_ledgers.items():
            if self.has_dump(dump_id := entries[0].dump):
                self.index.note_entries(path, (dated(entry, self.history.dump(dump_id)) for entry in entries))
        for paper, text in zip(papers, texts, strict=True):
            self._write_file(paper, text)
        self.history.write_receipts()

    def _write_file(self, paper: OpenPaper, text: str) -> None:
        if paper.path == self._path_of.get(paper.id):
            self.content.write_text(paper.path, text)
        elif paper.path in self._id_at and self.open(self._id_at[paper.path]).path == paper.path:
            raise refusal("Another paper has this file", "Rename it, and run the command again.", paper.path)
        else:
            self.content.create(paper.path, text)

    def save(self) -> list[str]:
        """Put on the disk what `write` has prepared, and return the paths that changed."""
        if self.content.changes():
            self._keep_folders()
        self.saved = self.content.save(self.site.runner.progress)
        self.index.save(self.saved, self._ledger_dumps())
        return [change.path for change in self.saved]

    def _keep_folders(self) -> None:
        """Git takes a folder whose last file has moved for a renamed one, and then loses what a branch puts there."""
        for folder in (DROPPED,) if self.paper_count() else (DROPPED, PAPERS):
            if self.content.read(f"{folder}/.gitkeep") is None:
                self.content.write(f"{folder}/.gitkeep", b"")


def _rendered(said: tuple[Paper, tuple[Paper, str] | None]) -> str:
    return paper_file.render(*said)
