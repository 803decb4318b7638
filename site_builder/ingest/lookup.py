"""Which papers `enrich` asks which source for, and which of the results it takes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from http import HTTPStatus
from typing import NamedTuple

from site_builder.ingest.match.evidence import SAME_FROM, compare
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.readers.base import ServiceError
from site_builder.ingest.sources import all_sources
from site_builder.ingest.sources._base import Candidates, Lookup
from site_builder.ingest.sources._client import Client, HttpStatusError
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.runtime.batches import batches
from site_builder.store.memory import Visit
from site_builder.text import dates
from site_builder.text.slugs import short_hash

_FIRST_PAUSE_DAYS = 30
_MOST_DOUBLINGS = 6
_TELLING_TITLE_WORDS = 4
_SURE_FROM = SAME_FROM + 1
_HEAD_COUNT_SLACK = 2


class Batch(NamedTuple):
    """Papers that one service is asked for at once."""

    service: str
    lookup: Lookup
    papers: Sequence[Paper]


class _Way(NamedTuple):
    service: str
    lookup: Lookup


def is_incomplete(facts: Facts) -> bool:
    has_everything = facts.identifiers() and facts.authors and facts.date and facts.abstract
    return not has_everything or facts.date_inferred


class Plan:
    """Hands out batches until each paper is found, or every source that could know it has been asked."""

    def __init__(self, papers: Sequence[Paper], visits: Mapping[str, Visit]) -> None:
        """A paper that was asked for lately, by `visits`, is left out."""
        self._ways = _all_ways()
        self.due = [paper for paper in papers if _is_due(visits.get(self.memory_key(paper)))]
        self._untried = {paper.slug: self._ways_for(paper.facts) for paper in self.due}
        self._failed_services: set[str] = set()

    def batches(self) -> Iterator[Batch]:
        for way in self._ways:
            papers = [paper for paper in self.due if way in self._untried[paper.slug]]
            for some in batches(papers, way.lookup.batch_size):
                if way.service not in self._failed_services:
                    yield Batch(way.service, way.lookup, some)

    def note_failure(self, batch: Batch) -> None:
        self._failed_services.add(batch.service)

    def note_answer(self, batch: Batch, matches: Mapping[str, Entry]) -> None:
        for paper in batch.papers:
            self._untried[paper.slug].remove(_Way(batch.service, batch.lookup))
        for slug in matches:
            self._untried[slug].clear()

    def is_done_with(self, paper: Paper) -> bool:
        return not self._untried[paper.slug]

    def memory_key(self, paper: Paper) -> str:
        """Changes when the owner corrects the title or adds an identifier, so that the paper is asked for anew."""
        ways = self._ways_for(paper.facts)
        asked_by = getattr(paper.facts, ways[0].lookup.by) if ways else paper.facts.title
        return f"{paper.slug} {short_hash(asked_by, 6)}"

    def _ways_for(self, facts: Facts) -> list[_Way]:
        """Of each service, the first look-up that suits the paper."""
        first: dict[str, _Way] = {}
        for way in self._ways:
            if getattr(facts, way.lookup.by):
                first.setdefault(way.service, way)
        return list(first.values())


def _all_ways() -> list[_Way]:
    """Those by identifier come first, since they are surer."""
    ways = []
    for source in all_sources():
        if source.service:
            ways += [_Way(source.service.name, lookup) for lookup in source.lookups]
    return sorted(ways, key=lambda way: way.lookup.by == "title")


def _is_due(visit: Visit | None) -> bool:
    """The pause doubles with each time that the paper was asked for in vain."""
    if visit is None:
        return True
    doublings = min(max(visit.times - 1, 0), _MOST_DOUBLINGS)
    return dates.days_after(visit.day, _FIRST_PAUSE_DAYS * 2**doublings) <= dates.today()


def look_up(client: Client, lookup: Lookup, papers: Sequence[Paper]) -> dict[str, Entry]:
    """The verified match of each paper that has one, by slug."""
    candidates = _candidates(client, lookup, papers)
    profiles = {entry: Profile(entry.facts) for entry in candidates.entries}
    matches = {}
    for paper in papers:
        if match := _only_match(paper.facts, profiles, lookup):
            matches[paper.slug] = match
    rest = [paper for paper in papers if paper.slug not in matches]
    if rest and not candidates.is_all and len(papers) > 1:
        # One paper spoilt the request, or drowned the others in results.
        for half in batches(rest, math.ceil(len(rest) / 2)):
            matches |= look_up(client, lookup, half)
    return matches


def _candidates(client: Client, lookup: Lookup, papers: Sequence[Paper]) -> Candidates:
    """A request that the service rejects brings none, and is worth making again for fewer papers."""
    try:
        return lookup.find(client, [paper.facts for paper in papers])
    except ServiceError:
        return Candidates([], is_all=False)
    except HttpStatusError as error:
        if error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_URI_TOO_LONG):
            return Candidates([], is_all=False)
        raise


def _only_match(facts: Facts, candidates: Mapping[Entry, Profile], lookup: Lookup) -> Entry | None:
    """The one candidate that is this paper. If two fit, neither is taken."""
    ours = Profile(facts)
    has_only_a_short_title = lookup.by == "title" and all(len(title) < _TELLING_TITLE_WORDS for title in ours.titles)
    needed = _SURE_FROM if has_only_a_short_title else SAME_FROM
    fitting = {}
    for entry, theirs in candidates.items():
        score = compare(ours, theirs).score
        if score > _SURE_FROM or (score >= needed and _head_counts_agree(facts, entry.facts)):
            fitting[_identity(entry.facts)] = entry
    return next(iter(fitting.values())) if len(fitting) == 1 else None


def _head_counts_agree(ours: Facts, theirs: Facts) -> bool:
    return not ours.head_count or abs(ours.head_count - len(theirs.authors)) <= _HEAD_COUNT_SLACK


def _identity(facts: Facts) -> str | Facts:
    """The same for two versions of one paper."""
    return next(iter(facts.identifiers().values()), facts)
