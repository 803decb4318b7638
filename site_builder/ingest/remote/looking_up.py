"""Plans which papers `enrich` and `add` ask which service for, and chooses which of the results they take."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from http import HTTPStatus
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.ingest.formats.base import ServiceError
from site_builder.ingest.sources import all_sources
from site_builder.ingest.sources._base import Candidates, Lookup, Service
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import TRY_LATER, HttpStatusError
from site_builder.library.combine import combine
from site_builder.library.match.evidence import SAME_FROM, compare
from site_builder.library.match.profile import Profile
from site_builder.model.dump import Entry
from site_builder.model.fields import IDENTIFIERS, Facts
from site_builder.model.paper import Paper
from site_builder.runtime.runner import batches
from site_builder.store.history.visits import Visit
from site_builder.text.slugs import short_hash

_LATER = "`papershelf enrich` asks again."
_FIRST_PAUSE_DAYS = 30
_MOST_DOUBLINGS = 4
_TELLING_TITLE_WORDS = 4
_SURE_FROM = SAME_FROM + 1
_HEAD_COUNT_SLACK = 2
_WORTH_STORING = {
    *IDENTIFIERS,
    *"preprint_doi authors date cited_date abstract venue volume pages retracted withdrawn".split(),
}


class Batch(NamedTuple):
    """A batch holds the papers that one service is asked for at once."""

    service: str
    lookup: Lookup
    papers: Sequence[Paper]
    span: str  # "papers 41 to 80 of 95"

    @property
    def is_one_page(self) -> bool:
        """Whether it asks for a paper's own web page, whose failure says nothing about other papers."""
        return self.lookup.by == "links"

    def ids_of(self, slugs: Collection[str]) -> set[str]:
        """An answer may give a paper another slug, but its id stays."""
        return {paper.id for paper in self.papers if paper.slug in slugs}


class _Way(NamedTuple):
    service: Service
    lookup: Lookup

    def suits(self, facts: Facts) -> bool:
        has_no_title = self.lookup.by == "title" and facts.waiting
        return bool(getattr(facts, self.lookup.by)) and not has_no_title and self.lookup.suits(facts)


class _Question(NamedTuple):
    paper_id: str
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
        self._failed_pages: set[str] = set()
        open_papers = [paper for paper in papers if self._ways_left(paper)]
        self._due = {paper.id: paper for paper in open_papers if _is_due(visits.get(memory_key(paper)))}
        self.resting = sum(_is_incomplete(paper.facts) for paper in open_papers if paper.id not in self._due)
        unused = (way for way in ways if way not in self._ways)
        self.left_out = list(dict.fromkeys(way.service for way in unused if _is_wanted_for_any(way, papers)))

    def batches(self) -> Iterator[Batch]:
        """Goes round again for papers that have gained an identifier, such as that of their published version."""
        while more := self._next_way():
            way, papers = more
            done = 0
            for some in batches(papers, way.lookup.batch_size):
                still_due = [self._due[paper.id] for paper in some if paper.id in self._due]
                if still_due and way.service.name not in self._failed_services:
                    self._asked.update(_question(paper, way) for paper in still_due)
                    span = f"papers {done + 1:,} to {done + len(some):,} of {len(papers):,}"
                    yield Batch(way.service.name, way.lookup, still_due, span)
                done += len(some)

    def note_failure(self, batch: Batch) -> None:
        if batch.is_one_page:
            self._failed_pages.update(paper.id for paper in batch.papers)
            return
        self._failed_services.add(batch.service)
        for way in self._ways:
            if way.service.name == batch.service:
                self._asked.difference_update(_question(paper, way) for paper in batch.papers)

    def note_answer(self, found: Iterable[str], now: Sequence[Paper], merged_away: Collection[str]) -> None:
        """`found` has ids, and `merged_away` slugs. `now` has the papers of the batch as they are after it."""
        self._found.update(found)
        self._due.update((paper.id, paper) for paper in now)
        if merged_away:
            self._due = {id: paper for id, paper in self._due.items() if paper.slug not in merged_away}

    def may_rest(self, paper: Paper) -> bool:
        """Tell whether every service has been asked, and a later run would ask again if that were not remembered."""
        is_done = not self._ways_left(paper) and paper.id not in self._failed_pages
        return is_done and any(_is_wanted_for_any(way, [paper]) for way in self._ways)

    def _next_way(self) -> tuple[_Way, list[Paper]] | None:
        left = {id: self._ways_left(paper) for id, paper in self._due.items()}
        for way in self._ways:
            papers = [paper for id, paper in self._due.items() if way in left[id]]
            if papers and way.service.name not in self._failed_services:
                return way, papers
        return None

    def _ways_left(self, paper: Paper) -> list[_Way]:
        """Return each service's first look-up that suits the paper, unless that is done or not worth making."""
        first: dict[str, _Way] = {}
        for way in self._ways:
            if way.suits(paper.facts):
                first.setdefault(way.service.name, way)
        return [
            way for way in first.values() if _question(paper, way) not in self._asked and self._is_worth(way, paper)
        ]

    def _is_worth(self, way: _Way, paper: Paper) -> bool:
        """Once a service has found a paper, another is only asked if it is likely to add something."""
        if paper.id not in self._found or paper.facts.waiting:
            return _is_wanted_for_any(way, [paper])
        if way.lookup.by == "doi":
            return paper.facts.kind == "preprint" or Profile(paper.facts).is_preprint or not paper.facts.venue
        return way.lookup.by == "pmid"  # PubMed may be alone in knowing of a retraction.


def memory_key(paper: Paper) -> str:
    """The key changes when the owner corrects the title or adds an identifier, so that the paper is asked for anew."""
    asked_by = " ".join(paper.facts.identifiers().values()) or paper.facts.title
    return f"{paper.slug} {short_hash(asked_by, 6)}"


def _question(paper: Paper, way: _Way) -> _Question:
    return _Question(
        paper.id, way, paper.facts.links[0] if way.service.is_any_page else getattr(paper.facts, way.lookup.by)
    )


def _is_wanted_for_any(way: _Way, papers: Sequence[Paper]) -> bool:
    suited = (paper for paper in papers if way.suits(paper.facts))
    return any(_is_incomplete(paper.facts) or way.lookup.may_have_news(paper) for paper in suited)


def _all_ways() -> list[_Way]:
    """Look-ups by identifier come first, since they are surer."""
    ways = [_Way(source.service, lookup) for source in all_sources() if source.service for lookup in source.lookups]
    return sorted(ways, key=lambda way: way.lookup.by == "title")


def _ways_in_use(ways: list[_Way]) -> list[_Way]:
    """Whoever points one service at a mirror or a stand-in does not expect requests to go to the real others."""
    if not any(way.service.is_replaced for way in ways):
        return ways
    return [way for way in ways if way.service.is_replaced or way.service.is_any_page]


def _is_due(visit: Visit | None) -> bool:
    """The pause doubles with each time that the paper was asked for."""
    if visit is None:
        return True
    doublings = min(max(visit.times - 1, 0), _MOST_DOUBLINGS)
    return dates.days_after(visit.day, _FIRST_PAUSE_DAYS * 2**doublings) <= dates.today()


class Answer(NamedTuple):
    matches: dict[str, Entry]  # The verified match of each paper that has one, by slug.
    notices: list[Facts]
    warnings: Sequence[Problem] = ()


class Found(NamedTuple):
    batch: Batch
    entry: Entry


def look_up_now(client: Client, wanted: Sequence[Facts], warnings: list[Problem]) -> list[list[Found]]:
    """Ask for papers that need not be on file. Return what was found for each. No failure is raised."""
    papers = {str(number): Paper(str(number), facts, id=str(number)) for number, facts in enumerate(wanted)}
    found: dict[str, list[Found]] = {key: [] for key in papers}
    plan, problems = Plan(list(papers.values()), {}), list[Problem]()
    for batch in plan.batches():
        try:
            answer = look_up(client, batch.lookup, batch.papers)
        except ShelfError as error:
            problems += (one._replace(remedy=_LATER) if one.remedy == TRY_LATER else one for one in error.problems)
            plan.note_failure(batch)
            continue
        problems += answer.warnings
        for key, entry in answer.matches.items():
            found[key].append(Found(batch, entry))
            entries = [Entry(wanted[int(key)]), *(one.entry for one in found[key])]
            papers[key] = papers[key]._replace(facts=combine(entries))
        plan.note_answer(answer.matches, [papers[key] for key in answer.matches], merged_away=())
    unknown = (paper.facts for key, paper in papers.items() if not found[key] and plan.may_rest(paper))
    problems += (_not_found(facts) for facts in unknown if not facts.authors and not facts.links)
    warnings += dict.fromkeys(problems)
    return list(found.values())


def _not_found(facts: Facts) -> Problem:
    if facts.waiting:
        return Problem(f"No service knows {facts.title}", "Check it. A new paper may take a few days to be listed.")
    cause = f"No paper was found that is surely {excerpt(facts.title)}"
    return Problem(cause, "Put its whole title or its identifier into its file, and run `papershelf enrich`.")


def _is_incomplete(facts: Facts) -> bool:
    has_everything = facts.identifiers() and facts.authors and facts.date and facts.abstract
    return not has_everything or facts.date_inferred or facts.is_snippet


def tells_more(ours: Facts, theirs: Facts) -> bool:
    """A paper is asked for again and again, and only an answer with news in it is stored."""
    gained = theirs.known().keys() - ours.known().keys()
    is_now_published = Profile(ours).is_preprint and bool(theirs.venue) and not Profile(theirs).is_preprint
    is_surer = ours.waiting or ours.date_inferred or len(theirs.authors) > len(ours.authors)
    is_fuller = ours.is_snippet and bool(theirs.abstract)
    return bool(gained & _WORTH_STORING) or is_now_published or is_surer or is_fuller


def look_up(client: Client, lookup: Lookup, papers: Sequence[Paper]) -> Answer:
    candidates = _candidates(client, lookup, papers)
    profiles = {entry: Profile(entry.facts) for entry in candidates.entries}
    answer = Answer({}, list(candidates.notices), candidates.warnings)
    for paper in papers:
        if match := _only_match(paper.facts, profiles, lookup):
            answer.matches[paper.slug] = match
    rest = [paper for paper in papers if paper.slug not in answer.matches]
    if rest and not candidates.is_all and len(papers) > 1:
        # One paper spoilt the request, or drowned the others in results.
        for half in batches(rest, math.ceil(len(rest) / 2)):
            of_half = look_up(client, lookup, half)
            answer.matches.update(of_half.matches)
            answer.notices.extend(of_half.notices)
    return answer


def _candidates(client: Client, lookup: Lookup, papers: Sequence[Paper]) -> Candidates:
    """A request that the service rejects brings no candidates, and is worth making again for fewer papers."""
    try:
        return lookup.find(client, [paper.facts for paper in papers])
    except ServiceError:
        return Candidates([], is_all=False)
    except HttpStatusError as error:
        if error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_URI_TOO_LONG):
            return Candidates([], is_all=False)
        raise


def _only_match(facts: Facts, candidates: Mapping[Entry, Profile], lookup: Lookup) -> Entry | None:
    """Return the one candidate that is this paper. If two fit, neither is taken, unless the other is a preprint."""
    if lookup.by == "links":  # The page is the paper's own.
        return next(iter(candidates), None)
    ours = Profile(facts)
    has_only_a_short_title = lookup.by == "title" and all(len(title) < _TELLING_TITLE_WORDS for title in ours.titles)
    needed = _SURE_FROM if has_only_a_short_title else SAME_FROM
    fitting = []
    for entry, theirs in candidates.items():
        if lookup.by == "doi" and facts.doi not in entry.facts.dois:
            continue  # It is the answer for another paper of the batch.
        score = compare(ours, theirs).score
        if score > _SURE_FROM or (score >= needed and _head_counts_agree(facts, entry.facts)):
            fitting.append(entry)
    published = [entry for entry in fitting if candidates[entry].is_published]
    distinct = {_identity(entry.facts): entry for entry in published or fitting}
    return next(iter(distinct.values())) if len(distinct) == 1 else None


def _head_counts_agree(ours: Facts, theirs: Facts) -> bool:
    return not ours.head_count or abs(ours.head_count - len(theirs.authors)) <= _HEAD_COUNT_SLACK


def _identity(facts: Facts) -> str | Facts:
    """Return a value that two versions of one paper share."""
    return next(iter(facts.identifiers().values()), facts)
