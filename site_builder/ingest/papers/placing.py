"""Giving each entry its home: the paper on file that it is, or a new one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from site_builder.ingest.combine import combine
from site_builder.ingest.match.cluster import Comparer, Groups, Match, join_matches
from site_builder.ingest.match.evidence import DOUBTFUL_FROM
from site_builder.ingest.match.keys import candidate_pairs
from site_builder.ingest.papers import decide
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import Facts
from site_builder.text import slugs


@dataclass
class Placed:
    new_papers: list[OpenPaper] = field(default_factory=list)
    founded_by: Counter[str] = field(default_factory=Counter)  # How many of those each dump brought.
    reasons: Counter[str] = field(default_factory=Counter)
    joined: list[tuple[str, str]] = field(default_factory=list)  # Papers on file that turned out to be one.
    doubtful: int = 0

    def add(self, other: "Placed") -> None:
        self.new_papers += other.new_papers
        self.founded_by += other.founded_by
        self.reasons += other.reasons
        self.joined += other.joined
        self.doubtful += other.doubtful


class _Record(NamedTuple):
    """One thing to compare: an entry that has come, or one of the ways in which a paper on file is known."""

    facts: Facts
    paper: OpenPaper | None = None
    home: str = ""
    entry: Entry | None = None


def place(shelf: Shelf, entries: Sequence[Entry], known_homes: Mapping[Ref, str]) -> Placed:
    """An entry with a known home stays there, but may still show that its paper and another are one."""
    placed = Placed()
    records = _records(shelf, entries, known_homes)
    groups, matches = _group(shelf, records, len(records) - len(entries), placed)
    homes_by_match = _homes_by_match(records, matches, groups)
    for group in groups.all():
        if arrived := {number: one for number in group if (one := records[number].entry)}:
            papers = list(dict.fromkeys(paper for number in group if (paper := records[number].paper)))
            paper = _one_paper(shelf, papers, list(arrived.values()), placed)
            parts = shelf.history.parts(paper.id)
            homes = {entry.ref: homes_by_match.get(number, "") for number, entry in arrived.items()}
            shelf.history.rehome({ref: home if home in parts else paper.id for ref, home in homes.items()})
            first = next((entry for entry in arrived.values() if entry.ref not in known_homes), None)
            if first and not paper.path:  # A new dump brings back a paper whose file was deleted.
                shelf.give_file(paper)
            if first and not paper.source:
                placed.new_papers.append(paper)
                placed.founded_by[first.dump] += 1
    _keep_exported_papers_apart(shelf, records, matches)
    return placed


def groups_of_new_papers(shelf: Shelf, entries: Sequence[Entry], known_homes: Mapping[Ref, str]) -> list[list[Entry]]:
    """The entries of each paper that `place` would add. Nothing is changed."""
    records = _records(shelf, entries, known_homes)
    groups, _ = _group(shelf, records, len(records) - len(entries), Placed())
    members = ([records[number] for number in group] for group in groups.all())
    new = (group for group in members if not any(one.paper and (one.paper.path or one.entry) for one in group))
    return list(filter(None, ([record.entry for record in group if record.entry] for group in new)))


def _records(shelf: Shelf, entries: Sequence[Entry], known_homes: Mapping[Ref, str]) -> list[_Record]:
    """Those of the papers on file that the entries may be, and then the entries."""
    known = (shelf.open(shelf.history.whole(home)) for home in known_homes.values())
    nearby = dict.fromkeys((*shelf.lookalikes([entry.facts for entry in entries]), *known))
    records = [record for paper in nearby for record in _records_of(shelf, paper)]
    for entry in entries:
        home = known_homes.get(entry.ref, "")
        records.append(_Record(entry.facts, shelf.open(shelf.history.whole(home)) if home else None, home, entry))
    return records


def _records_of(shelf: Shelf, paper: OpenPaper) -> list[_Record]:
    """Its entries, and its file's version if the owner has had a hand in that."""
    entries = shelf.entries(paper)
    homes = {entry.facts: shelf.history.home(entry.ref) for entry in entries}
    if paper.path and (paper.edits.fields() or not entries):
        homes = {shelf.says(paper).facts: paper.id} | homes
    return [_Record(facts, paper, home) for facts, home in homes.items()]


def _group(shelf: Shelf, records: Sequence[_Record], first_new: int, placed: Placed) -> tuple[Groups, list[Match]]:
    """Which records are one paper, and the matches that say so or would have."""
    groups, first_of = Groups(len(records)), dict[OpenPaper, int]()
    for number, record in enumerate(records):
        if record.paper:
            groups.join(number, first_of.setdefault(record.paper, number))

    def whole_papers(group: list[int]) -> list[Entry]:
        return [entry for number in group if (entry := records[number].entry) and entry.is_whole_paper]

    def kept_apart(ours: list[int], theirs: list[int]) -> bool:
        ids = ([paper.id for number in group if (paper := records[number].paper)] for group in (ours, theirs))
        pairs = product(whole_papers(ours), whole_papers(theirs))
        return shelf.history.are_apart(*ids) or any(_were_two_papers(*pair) for pair in pairs)

    has_barriers = any(record.paper or (record.entry and record.entry.is_whole_paper) for record in records)
    facts = [record.facts for record in records]
    comparer = Comparer(facts)
    matches = comparer.matches(candidate_pairs(shelf.index.keys(facts), first_new), DOUBTFUL_FROM)
    same = [match for match in matches if match.verdict.is_same]
    joined = join_matches(comparer, same, groups, kept_apart if has_barriers else lambda *_: False)
    placed.reasons.update(match.verdict.reason for match in joined)
    pairs = {frozenset((groups.of(match.first)[0], groups.of(match.second)[0])) for match in matches}
    placed.doubtful = sum(len(pair) == 2 for pair in pairs)
    return groups, same


def _homes_by_match(records: Sequence[_Record], matches: Sequence[Match], groups: Groups) -> dict[int, str]:
    """An entry goes to the part of a merged paper that it fits best, and leaves with that if the merge is undone."""
    homes = {number: record.home for number, record in enumerate(records) if record.home}
    within_a_paper = [match for match in matches if groups.of(match.first) is groups.of(match.second)]
    for _ in range(2):  # An entry may fit only another new one.
        for first, second, _ in within_a_paper:
            if home := homes.get(first) or homes.get(second):
                homes.setdefault(first, home)
                homes.setdefault(second, home)
    return homes


def _one_paper(shelf: Shelf, papers: list[OpenPaper], arrived: list[Entry], placed: Placed) -> OpenPaper:
    """Of papers that turn out to be one, the oldest keeps its URL. A dropped one never takes a living one with it."""
    if not papers:
        facts = combine(arrived)
        wanted = next((entry.wanted_slug for entry in arrived if entry.wanted_slug), "")
        slug = wanted if slugs.is_slug(wanted) and wanted != "index.html" else slugs.slugify(facts.title)
        return shelf.new_paper(slug, seed=facts)

    def seniority(paper: OpenPaper) -> tuple[object, ...]:
        added = min((shelf.history.dump(dump).added for dump, _ in shelf.history.refs_of(paper.id)), default="")
        return not paper.path, paper.is_dropped, shelf.says(paper).facts.waiting, added, paper.slug

    keep, *others = sorted(papers, key=seniority) if len(papers) > 1 else papers
    for other in others:
        if not other.path:
            shelf.history.rehome(dict.fromkeys(shelf.history.refs_of(other.id), keep.id))
        elif not other.is_dropped:
            placed.joined.append((keep.slug, other.slug))
            decide.merge(shelf, keep, other, because=arrived[-1].dump)
    return keep


def _were_two_papers(one: Entry, other: Entry) -> bool:
    """On the site that exported both. A list by tag has one paper several times, each with its slug."""
    is_one_export = one.is_whole_paper and other.is_whole_paper and one.dump == other.dump
    return is_one_export and (bool(one.backup) or one.wanted_slug != other.wanted_slug)


def _keep_exported_papers_apart(shelf: Shelf, records: Sequence[_Record], matches: Sequence[Match]) -> None:
    """They stay two through later ingests, however alike they are."""
    for first, second, _ in matches:
        one, other = records[first].entry, records[second].entry
        if one and other and _were_two_papers(one, other):
            papers = shelf.open(shelf.id_of(one.ref)), shelf.open(shelf.id_of(other.ref))
            if papers[0] is not papers[1]:
                decide.keep_apart(shelf, *papers)
