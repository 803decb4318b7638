"""`papershelf enrich` completes papers from the sources, and stores each batch as soon as it arrives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.analyse.load import load
from site_builder.errors import Problem, ShelfError
from site_builder.ingest import sources
from site_builder.ingest.remote.looking_up import Plan, look_up
from site_builder.ingest.remote.storing import store_answer
from site_builder.model.progress import Progress
from site_builder.store import maps
from site_builder.store.content import Content
from site_builder.store.history import visits
from site_builder.store.site import open_site

_GO_ON = "Run `papershelf enrich` again to go on from here."


@dataclass
class Report:
    resting: int  # So many could not be completed before, and are not yet due to be asked for again.
    asked: set[str] = field(default_factory=set)
    found: set[str] = field(default_factory=set)
    by_title_alone: list[str] = field(default_factory=list)
    retracted: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    joined: list[tuple[str, str]] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)  # A dead link must not fail each later run.


def enrich(
    root: Path, retry: bool, say: Callable[[str], None], progress: Progress, *, allow_private: bool = False
) -> Report:
    """The site is not locked while the network is waited for. A source that fails is asked no more."""
    with open_site(root, say, progress) as site:
        sources.check_settings(site.settings.sources)
        client = sources.client_for(site.settings.sources, say, allow_private=allow_private)
        client.maps = maps.read(Content(site.root))
        plan = Plan(load(site, with_drafts=True).papers, {} if retry else visits.read(root, visits.LOOKED_UP))
    for service in plan.left_out:
        say(f"Not asking {service.name}, since another service's origin is replaced and {service.variable} is not set.")

    report = Report(plan.resting)
    for batch in plan.batches():
        say(f"Looking up {batch.span} by {batch.lookup.by} on {batch.service}")
        try:
            answer = look_up(client, batch.lookup, batch.papers)
        except ShelfError as error:
            if batch.is_one_page:
                report.warnings += error.problems
            else:
                report.failures += [problem._replace(remedy=_GO_ON) for problem in error.problems]
            plan.note_failure(batch)
            continue
        with open_site(root, say) as site:
            stored = store_answer(site, plan, batch, answer)
        report.warnings += answer.warnings
        report.asked |= {paper.id for paper in batch.papers}
        report.found |= batch.ids_of(answer.matches)
        if batch.lookup.by == "title":
            bare = (paper.slug for paper in batch.papers if not (paper.facts.authors or paper.facts.abstract))
            report.by_title_alone += [slug for slug in bare if slug in answer.matches]
        report.retracted += stored.retracted
        report.withdrawn += stored.withdrawn
        report.joined += stored.joined
    return report
