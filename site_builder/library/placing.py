"""Giving each entry its home: the paper on file that it is, or a new one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from site_builder.library.combine import combine
from site_builder.library.decisions import KeptApart
from site_builder.library.decisions.distinct import Distinct
from site_builder.library.decisions.drop import Drop
from site_builder.library.decisions.merge import Merge
from site_builder.library.match.cluster import Comparer, Groups, Match, join_matches
from site_builder.library.match.evidence import DOUBTFUL_FROM, compare
from site_builder.library.match.keys import candidate_pairs, fingerprints
from site_builder.library.match.profile import Profile
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import Facts
from site_builder.store.history import dropped_in_backup
from site_builder.store.site import DROPPED
from site_builder.text import slugs


@dataclass
class Placed:
    new_papers: list[OpenPaper] = field(default_factory=list)
    founded_by: Counter[str] = field(default_factory=Counter)  # This counts the new papers that each dump brought.
    reasons: Counter[str] = field(default_factory=Counter)
    joined: list[tuple[str, str]] = field(default_factory=list)  # These papers on file turned out to be one.
    doubtful: int = 0

    def add(self, other: "Placed") -> None:
        self.new_papers += other.new_papers
        self.founded_by += other.founded_by
        self.reasons += other.reasons
        self.joined += other.joined
        self.doubtful += other.doubtful


class _Candidate(NamedTuple):
    """One thing to compare: an entry that has come, or one of the ways in which a paper on file is known."""

    facts: Facts
    paper: OpenPaper | None = None
    home: str = ""
    entry: Entry | None = None  # This is set for an entry that has just come.
    on_file: Entry | None = None


def place(shelf: Shelf, entries: Sequence[Entry], known_homes: Mapping[Ref, str]) -> Placed:
    """Give each entry a home. One whose home is known stays there, but may show that two papers are one."""
    placed, dropped = Placed(), dropped_in_backup.read(shelf.content)
    candidates = _candidates(shelf, entries, known_homes)
    groups, matches = _group(shelf, candidates, len(candidates) - len(entries), placed)
    homes_by_match = _homes_by_match(candidates, matches, groups)
    for group in groups.all():
        if arrived := {number: one for number in group if (one := candidates[number].entry)}:
            papers = list(dict.fromkeys(paper for number in group if (paper := candidates[number].paper)))
            paper = _one_paper(shelf, papers, list(arrived.values()), placed)
            parts = shelf.history.parts(paper.id)
            homes = {entry.ref: homes_by_match.get(number, "") for number, entry in arrived.items()}
            shelf.history.rehome({ref: home if home in parts else paper.id for ref, home in homes.items()})
            first = next((entry for entry in arrived.values() if entry.ref not in known_homes), None)
            if first and not paper.path:  # A new dump brings back a paper whose file was deleted.
                shelf.give_file(paper)
            if first and not paper.source and not _drop_as_before(shelf, paper, arrived.values(), dropped):
                placed.new_papers.append(paper)
                placed.founded_by[first.dump] += 1
    _keep_exported_papers_apart(shelf, candidates, matches)
    return placed


def _drop_as_before(shelf: Shelf, paper: OpenPaper, entries: Collection[Entry], dropped: set[str]) -> bool:
    """Drop a new paper if the site of a restored backup had dropped it, and return whether it did."""
    own = {one for entry in entries if not entry.backup for one in fingerprints(entry.facts)} if dropped else set()
    if own.isdisjoint(dropped):
        return False
    Drop.apply(shelf, [paper])
    shelf.notices.append(f"{paper.slug} was dropped before the backup, so its file is in {DROPPED}/.")
    return True


def groups_of_new_papers(shelf: Shelf, entries: Sequence[Entry], known_homes: Mapping[Ref, str]) -> list[list[Entry]]:
    """Return the entries of each paper that `place` would add, and change nothing."""
    candidates = _candidates(shelf, entries, known_homes)
    groups, _ = _group(shelf, candidates, len(candidates) - len(entries), Placed())
    members = ([candidates[number] for number in group] for group in groups.all())
    new = (group for group in members if not any(one.paper and (one.paper.path or one.entry) for one in group))
    return list(filter(None, ([candidate.entry for candidate in group if candidate.entry] for group in new)))


def papers_that_are(shelf: Shelf, entries: Sequence[Entry]) -> list[OpenPaper]:
    """Return the papers on file, dropped ones too, that any of the entries is the same as."""
    profiles = [Profile(entry.facts, entry) for entry in entries]

    def fits(candidate: _Candidate) -> bool:
        theirs = Profile(candidate.facts, candidate.on_file)
        return any(compare(ours, theirs).is_same for ours in profiles)

    alike = shelf.lookalikes([entry.facts for entry in entries])
    return [paper for paper in alike if paper.path and any(map(fits, _candidates_of(shelf, paper, [])))]


def _candidates(shelf: Shelf, entries: Sequence[Entry], known_homes: Mapping[Ref, str]) -> list[_Candidate]:
    """Return the candidates of the papers on file that the entries may be, and then one for each entry."""
    arrivals = [_arrival(shelf, entry, known_homes.get(entry.ref, "")) for entry in entries]
    coming: defaultdict[OpenPaper, list[Entry]] = defaultdict(list)
    for candidate in arrivals:
        if candidate.paper and candidate.entry:
            coming[candidate.paper].append(candidate.entry)
    nearby = dict.fromkeys((*shelf.lookalikes([entry.facts for entry in entries]), *coming))
    return [
        *(candidate for paper in nearby for candidate in _candidates_of(shelf, paper, coming.get(paper, []))),
        *arrivals,
    ]


def _arrival(shelf: Shelf, entry: Entry, home: str) -> _Candidate:
    return _Candidate(entry.facts, shelf.open(shelf.history.whole(home)) if home else None, home, entry)


def _candidates_of(shelf: Shelf, paper: OpenPaper, coming: Sequence[Entry]) -> list[_Candidate]:
    """A paper is compared by its entries, and by its file if that was edited or there is no entry."""
    entries, home = shelf.entries(paper), shelf.history.home
    candidates = {entry.facts: _Candidate(entry.facts, paper, home(entry.ref), on_file=entry) for entry in entries}
    if paper.path and (paper.edits.fields() or not (entries or coming)):
        facts = (shelf.says(paper) if entries else shelf.derive(paper, coming)).facts
        candidates = {facts: _Candidate(facts, paper, paper.id)} | candidates
    return list(candidates.values())


def _group(
    shelf: Shelf, candidates: Sequence[_Candidate], first_new: int, placed: Placed
) -> tuple[Groups, list[Match]]:
    """Return the groups of candidates that are one paper, and all matches that found two to be the same."""
    groups, first_of = Groups(len(candidates)), dict[OpenPaper, int]()
    for number, candidate in enumerate(candidates):
        if candidate.paper:
            groups.join(number, first_of.setdefault(candidate.paper, number))

    are_apart = KeptApart(shelf.history)

    def whole_papers(group: list[int]) -> list[Entry]:
        return [entry for number in group if (entry := candidates[number].entry) and entry.is_whole_paper]

    def kept_apart(ours: list[int], theirs: list[int]) -> bool:
        ids = ([paper.id for number in group if (paper := candidates[number].paper)] for group in (ours, theirs))
        pairs = product(whole_papers(ours), whole_papers(theirs))
        return are_apart(*ids) or any(_were_two_papers(*pair) for pair in pairs)

    has_barriers = any(
        candidate.paper or (candidate.entry and candidate.entry.is_whole_paper) for candidate in candidates
    )
    facts = [candidate.facts for candidate in candidates]
    comparer = Comparer(facts, [candidate.entry or candidate.on_file for candidate in candidates])
    matches = comparer.matches(candidate_pairs(shelf.index.keys(facts), first_new), DOUBTFUL_FROM)
    same = [match for match in matches if match.verdict.is_same]
    joined = join_matches(comparer, same, groups, kept_apart if has_barriers else lambda *_: False)
    placed.reasons.update(match.verdict.reason for match in joined)
    pairs = {frozenset((groups.of(match.first)[0], groups.of(match.second)[0])) for match in matches}
    placed.doubtful = sum(len(pair) == 2 for pair in pairs)
    return groups, same


def _homes_by_match(candidates: Sequence[_Candidate], matches: Sequence[Match], groups: Groups) -> dict[int, str]:
    """An entry goes to the part of a merged paper that it fits best, and leaves with that if the merge is undone."""
    homes = {number: candidate.home for number, candidate in enumerate(candidates) if candidate.home}
    within_a_paper = [match for match in matches if groups.of(match.first) is groups.of(match.second)]
    # A file's version speaks for all parts of its paper, so it decides only where no entry does.
    within_a_paper.sort(key=lambda match: not (candidates[match.first].entry or candidates[match.first].on_file))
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
        return shelf.new_paper(slug, seed=facts.known())

    def seniority(paper: OpenPaper) -> tuple[object, ...]:
        added = min((shelf.history.dump(dump).added for dump, _ in shelf.history.refs_of(paper.id)), default="")
        return not paper.path, paper.is_dropped, shelf.says(paper).facts.waiting, added, paper.slug

    keep, *others = sorted(papers, key=seniority) if len(papers) > 1 else papers
    for other in others:
        if not other.path:
            shelf.history.rehome(dict.fromkeys(shelf.history.refs_of(other.id), keep.id))
        elif not other.is_dropped:
            placed.joined.append((keep.slug, other.slug))
            Merge.apply(shelf, keep, other, because=arrived[-1].dump)
    return keep


def _were_two_papers(one: Entry, other: Entry) -> bool:
    """Whether the site that exported both had them as two papers. A list by tag repeats a paper's slug."""
    is_one_export = one.is_whole_paper and other.is_whole_paper and one.dump == other.dump
    return is_one_export and (bool(one.backup) or one.wanted_slug != other.wanted_slug)


def _keep_exported_papers_apart(shelf: Shelf, candidates: Sequence[_Candidate], matches: Sequence[Match]) -> None:
    """Record that papers which were two on their old site stay two, however alike they are."""
    for first, second, _ in matches:
        one, other = candidates[first].entry, candidates[second].entry
        if one and other and _were_two_papers(one, other):
            papers = shelf.open(shelf.id_of(one.ref)), shelf.open(shelf.id_of(other.ref))
            if papers[0] is not papers[1]:
                Distinct.apply(shelf, *papers)
