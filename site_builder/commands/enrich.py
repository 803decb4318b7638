"""`papershelf enrich`: completing papers from the sources, a batch at a time, each stored as soon as it arrives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.analyse.load import load
from site_builder.ingest import sources
from site_builder.ingest.from_sources import store_matches
from site_builder.ingest.lookup import Plan, is_incomplete, look_up
from site_builder.ingest.sources._client import Client
from site_builder.model.errors import Problem, ShelfError
from site_builder.model.progress import Progress
from site_builder.store import memory
from site_builder.store.site import open_site

_GO_ON = "Run `papershelf enrich` again to go on from here."


@dataclass
class Report:
    resting: int  # Not found before, and not yet due to be asked for again.
    asked: set[str] = field(default_factory=set)
    found: int = 0
    joined: list[tuple[str, str]] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)


def enrich(root: Path, retry: bool, say: Callable[[str], None], progress: Progress) -> Report:
    """The site is not locked while the network is waited for. A source that fails is asked no more."""
    with open_site(root, say, progress) as site:
        sources.check_settings(site.settings.sources)
        incomplete = [paper for paper in load(site).papers if is_incomplete(paper.facts)]
        visits = memory.read(root, memory.LOOKED_UP)

    plan = Plan(incomplete, {} if retry else visits)
    report = Report(resting=len(incomplete) - len(plan.due))
    client = Client(say)
    for batch in plan.batches():
        asked = report.asked | {paper.slug for paper in batch.papers}
        first = len(asked) - len(batch.papers) + 1
        say(f"Looking up papers {first} to {len(asked)} of {len(plan.due)} on {batch.service}")
        try:
            matches = look_up(client, batch.lookup, batch.papers)
        except ShelfError as error:
            report.failures += [problem._replace(remedy=_GO_ON) for problem in error.problems]
            plan.note_failure(batch)
            continue
        plan.note_answer(batch, matches)
        with open_site(root, say) as site:
            report.joined += store_matches(site, plan, batch, matches)
        report.asked = asked
        report.found += len(matches)
    return report
