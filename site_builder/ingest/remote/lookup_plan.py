"""Which papers `enrich` asks which service for, and when."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from site_builder.ingest.remote.lookup import is_incomplete
from site_builder.ingest.sources import all_sources
from site_builder.ingest.sources._base import Lookup, Service
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.runtime.batches import batches
from site_builder.store.memory import Visit
from site_builder.text import dates
from site_builder.text.slugs import short_hash

_FIRST_PAUSE_DAYS = 30
_MOST_DOUBLINGS = 4


class Batch(NamedTuple):
    """Papers that one service is asked for at once."""

    service: str
    lookup: Lookup
    papers: Sequence[Paper]
    span: str  # "papers 41 to 80 of 95"


class _Way(NamedTuple):
    service: Service
    lookup: Lookup

    def suits(self, facts: Facts) -> bool:
        has_no_title = self.lookup.by == "title" and facts.waiting
        return bool(getattr(facts, self.lookup.by)) and not has_no_title and self.lookup.suits(facts)


class _Question(NamedTuple):
    slug: str
    way: _Way
    value: str  # A paper that gains another DOI is a new question.


class Plan:
    """Hands out batches until every service that could tell more of a paper has been asked."""

    def __init__(self, papers: Sequence[Paper], visits: Mapping[str, Visit]) -> None:
        """A paper that was asked for lately, by `visits`, is left out."""
        ways = _all_ways()
        self._ways = _ways_in_use(ways)
        self._asked: set[_Question] = set()
        self._found: set[str] = set()
        self._failed_services: set[str] = set()
        open_papers = [paper for paper in papers if self._ways_left(paper)]
        self._due = {paper.slug: paper for paper in open_papers if _is_due(visits.get(memory_key(paper)))}
        self.resting = sum(is_incomplete(paper.facts) for paper in open_papers if paper.slug not in self._due)
        unused = (way for way in ways if way not in self._ways)
        self.left_out = list(dict.fromkeys(way.service for way in unused if _is_wanted_for_any(way, papers)))

    def batches(self) -> Iterator[Batch]:
        """Goes round again for papers that have gained an identifier, such as that of their published version."""
        while more := self._next_way():
            way, papers = more
            done = 0
            for some in batches(papers, way.lookup.batch_size):
                still_due = [self._due[paper.slug] for paper in some if paper.slug in self._due]
                if still_due and way.service.name not in self._failed_services:
                    self._asked.update(_question(paper, way) for paper in still_due)
                    span = f"papers {done + 1:,} to {done + len(some):,} of {len(papers):,}"
                    yield Batch(way.service.name, way.lookup, still_due, span)
                done += len(some)

    def note_failure(self, batch: Batch) -> None:
        self._failed_services.add(batch.service)
        for way in self._ways:
            if way.service.name == batch.service:
                self._asked.difference_update(_question(paper, way) for paper in batch.papers)

    def note_answer(self, found: Iterable[str], now: Sequence[Paper], merged_away: Iterable[str]) -> None:
        """`now` has the papers of the batch as they are after it."""
        self._found.update(found)
        self._due.update((paper.slug, paper) for paper in now)
        for slug in merged_away:
            self._due.pop(slug, None)

    def may_rest(self, paper: Paper) -> bool:
        """Whether all have been asked, and a later run would ask again if that were not remembered."""
        return not self._ways_left(paper) and any(_is_wanted_for_any(way, [paper]) for way in self._ways)

    def _next_way(self) -> tuple[_Way, list[Paper]] | None:
        left = {slug: self._ways_left(paper) for slug, paper in self._due.items()}
        for way in self._ways:
            papers = [paper for slug, paper in self._due.items() if way in left[slug]]
            if papers and way.service.name not in self._failed_services:
                return way, papers
        return None

    def _ways_left(self, paper: Paper) -> list[_Way]:
        """Of each service, the first look-up that suits the paper, unless that is done or not worth it."""
        first: dict[str, _Way] = {}
        for way in self._ways:
            if way.suits(paper.facts):
                first.setdefault(way.service.name, way)
        return [
            way for way in first.values() if _question(paper, way) not in self._asked and self._is_worth(way, paper)
        ]

    def _is_worth(self, way: _Way, paper: Paper) -> bool:
        """Once a service has found a paper, another is only asked if it is likely to add something."""
        if paper.slug not in self._found:
            return _is_wanted_for_any(way, [paper])
        if way.lookup.by == "doi":
            return paper.facts.kind == "preprint" or not paper.facts.venue
        return way.lookup.by == "pmid"  # PubMed may be alone in knowing of a retraction.


def memory_key(paper: Paper) -> str:
    """Changes when the owner corrects the title or adds an identifier, so that the paper is asked for anew."""
    asked_by = " ".join(paper.facts.identifiers().values()) or paper.facts.title
    return f"{paper.slug} {short_hash(asked_by, 6)}"


def _question(paper: Paper, way: _Way) -> _Question:
    return _Question(paper.slug, way, getattr(paper.facts, way.lookup.by))


def _is_wanted_for_any(way: _Way, papers: Sequence[Paper]) -> bool:
    suited = (paper for paper in papers if way.suits(paper.facts))
    return any(is_incomplete(paper.facts) or way.lookup.may_have_news(paper) for paper in suited)


def _all_ways() -> list[_Way]:
    """Those by identifier come first, since they are surer."""
    ways = [_Way(source.service, lookup) for source in all_sources() if source.service for lookup in source.lookups]
    return sorted(ways, key=lambda way: way.lookup.by == "title")


def _ways_in_use(ways: list[_Way]) -> list[_Way]:
    """Whoever points one service at a mirror or a stand-in does not expect requests to go to the real others."""
    return [way for way in ways if way.service.is_replaced] or ways


def _is_due(visit: Visit | None) -> bool:
    """The pause doubles with each time that the paper was asked for."""
    if visit is None:
        return True
    doublings = min(max(visit.times - 1, 0), _MOST_DOUBLINGS)
    return dates.days_after(visit.day, _FIRST_PAUSE_DAYS * 2**doublings) <= dates.today()
