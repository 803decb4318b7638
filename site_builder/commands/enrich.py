"""`papershelf enrich`: completing papers from the sources, a batch at a time, each stored as soon as it arrives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.analyse.load import load
from site_builder.ingest import sources
from site_builder.ingest.remote.from_sources import store_answer
from site_builder.ingest.remote.lookup import look_up
from site_builder.ingest.remote.lookup_plan import Plan
from site_builder.model.errors import Problem, ShelfError
from site_builder.model.progress import Progress
from site_builder.store import memory
from site_builder.store.site import open_site

_GO_ON = "Run `papershelf enrich` again to go on from here."


@dataclass
class Report:
    resting: int  # Not completed before, and not yet due to be asked for again.
    asked: set[str] = field(default_factory=set)
    found: set[str] = field(default_factory=set)
    by_title_alone: list[str] = field(default_factory=list)
    retracted: list[str] = field(default_factory=list)
    joined: list[tuple[str, str]] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)


def enrich(root: Path, retry: bool, say: Callable[[str], None], progress: Progress) -> Report:
    """The site is not locked while the network is waited for. A source that fails is asked no more."""
    with open_site(root, say, progress) as site:
        sources.check_settings(site.settings.sources)
        client = sources.client_for(site.settings.sources, say)
        plan = Plan(load(site).papers, {} if retry else memory.read(root, memory.LOOKED_UP))
    for service in plan.left_out:
        say(f"Not asking {service.name}, since another service's origin is replaced and {service.variable} is not set.")

    report = Report(plan.resting)
    for batch in plan.batches():
        say(f"Looking up {batch.span} by {batch.lookup.by} on {batch.service}")
        try:
            answer = look_up(client, batch.lookup, batch.papers)
        except ShelfError as error:
            report.failures += [problem._replace(remedy=_GO_ON) for problem in error.problems]
            plan.note_failure(batch)
            continue
        with open_site(root, say) as site:
            stored = store_answer(site, plan, batch, answer)
        report.asked |= {paper.slug for paper in batch.papers}
        report.found |= answer.matches.keys()
        if batch.lookup.by == "title":
            bare = (paper.slug for paper in batch.papers if not (paper.facts.authors or paper.facts.abstract))
            report.by_title_alone += [slug for slug in bare if slug in answer.matches]
        report.retracted += stored.retracted
        report.joined += stored.joined
    return report
