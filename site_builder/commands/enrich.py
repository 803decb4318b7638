"""`papershelf enrich`: completing papers from arXiv, a batch at a time, each stored as soon as it arrives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.analyse.load import load
from site_builder.commands.fetch import as_one_dump
from site_builder.ingest.absorb import absorb
from site_builder.ingest.match.evidence import SAME_FROM, compare
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.readers.base import ServiceError
from site_builder.ingest.shelf import Shelf
from site_builder.ingest.sources import services
from site_builder.ingest.sources.client import Client, HttpStatusError
from site_builder.model.dump import Entry
from site_builder.model.errors import Problem, ShelfError
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.model.progress import Progress
from site_builder.runtime.batches import batches
from site_builder.store import memory
from site_builder.store.site import open_site
from site_builder.text import dates
from site_builder.text.slugs import short_hash

_IDS_A_REQUEST = 100
_TITLES_A_REQUEST = 20
_FIRST_PAUSE_DAYS = 30
_TELLING_TITLE = 4


@dataclass
class Report:
    asked: int = 0
    found: int = 0
    resting: int = 0  # Not found before, and not yet due to be asked for again.
    joined: list[tuple[str, str]] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)


def _is_incomplete(facts: Facts) -> bool:
    return not ((facts.arxiv or facts.doi) and facts.authors and facts.date and facts.abstract) or facts.date_inferred


def _key(paper: Paper) -> str:
    """Changes when the owner corrects the title or adds an identifier, so that the paper is asked for anew."""
    return f"{paper.slug} {short_hash(paper.facts.arxiv or paper.facts.title, 6)}"


def _is_due(visit: memory.Visit | None) -> bool:
    return (
        not visit or dates.days_after(visit.day, _FIRST_PAUSE_DAYS << min(max(visit.times - 1, 0), 6)) <= dates.today()
    )


def enrich(root: Path, retry: bool, say: Callable[[str], None], progress: Progress) -> Report:
    with open_site(root, say, progress) as site:
        incomplete = [paper for paper in load(site).papers if _is_incomplete(paper.facts)]
        visits = memory.read(root, memory.LOOKED_UP)
    due = [paper for paper in incomplete if retry or _is_due(visits.get(_key(paper)))]
    report, client = Report(resting=len(incomplete) - len(due)), Client(say)
    with_id, without = ([paper for paper in due if bool(paper.facts.arxiv) == has] for has in (True, False))
    for batch in (*batches(with_id, _IDS_A_REQUEST), *batches(without, _TITLES_A_REQUEST)):
        say(f"Looking up papers {report.asked + 1} to {report.asked + len(batch)} of {len(due)} on arXiv")
        try:
            matches = _look_up(client, batch)
        except ShelfError as error:
            report.failures += [
                problem._replace(remedy="Run `papershelf enrich` again to go on from here.")
                for problem in error.problems
            ]
            break
        report.joined += _store(root, batch, matches, say)
        report.asked += len(batch)
        report.found += len(matches)
    return report


def _look_up(client: Client, papers: Sequence[Paper]) -> dict[str, Entry]:
    """The verified match of each paper that has one, by slug."""
    try:
        if papers[0].facts.arxiv:
            candidates, is_all = (
                services.arxiv_by_id(client, list(dict.fromkeys(paper.facts.arxiv for paper in papers))),
                True,
            )
        else:
            titles = [title for paper in papers for title in (paper.facts.title, *paper.facts.former_titles[:1])]
            candidates, is_all = services.arxiv_by_title(client, titles)
    except (ServiceError, HttpStatusError) as error:
        if isinstance(error, HttpStatusError) and error.status not in (400, 414):
            raise
        candidates, is_all = [], False
    profiles = [(entry, Profile(entry.facts)) for entry in candidates if entry.facts.arxiv and not entry.facts.waiting]
    matches = {paper.slug: match for paper in papers if (match := _verified(paper.facts, profiles))}
    rest = [paper for paper in papers if paper.slug not in matches]
    if not is_all and len(papers) > 1:  # One paper spoilt the request, or drowned the others in results.
        for half in batches(rest, (len(rest) + 1) // 2 or 1):
            matches |= _look_up(client, half)
    return matches


def _verified(facts: Facts, candidates: Sequence[tuple[Entry, Profile]]) -> Entry | None:
    """The one candidate that is this paper. A short title proves nothing alone, and two that fit are none."""
    ours = Profile(facts)
    is_short = not facts.arxiv and all(len(title) < _TELLING_TITLE for title in ours.titles)
    fitting = {
        entry.facts.arxiv: entry
        for entry, theirs in candidates
        if (score := compare(ours, theirs).score) >= SAME_FROM + is_short
        and (
            score > SAME_FROM + 1
            or abs((facts.head_count or 0) - len(entry.facts.authors)) <= 2
            or not facts.head_count
        )
    }
    return next(iter(fitting.values())) if len(fitting) == 1 else None


def _store(
    root: Path, papers: Sequence[Paper], matches: dict[str, Entry], say: Callable[[str], None]
) -> list[tuple[str, str]]:
    with open_site(root, say) as site:
        shelf = Shelf(site)
        present = {slug: match for slug, match in matches.items() if shelf.has_file(slug)}
        dump = as_one_dump("arXiv look-up", "feed", list(present.values()), " ".join(present))
        dump = dump._replace(dump=dump.dump._replace(lookup=True), looked_up_for=dict(enumerate(present, 1)))
        outcome = absorb(shelf, [dump])
        open_papers = (shelf.open(paper.slug) for paper in papers)
        now = [opened.settled() for opened in open_papers if opened.paper]
        if keys := [_key(paper) for paper in now if _is_incomplete(paper.facts)]:
            shelf.other_files[memory.LOOKED_UP] = memory.with_visits(root, memory.LOOKED_UP, keys)
        shelf.save()
    return outcome.joined
