"""`papershelf export`: the papers, or an edition, in another tool's format."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from site_builder import export as formats
from site_builder.analyse import query
from site_builder.analyse.digest import Digest
from site_builder.analyse.editions import gone_papers
from site_builder.analyse.load import load
from site_builder.export._request import Request
from site_builder.ingest.upgrade import with_records
from site_builder.model.edition import Edition
from site_builder.model.errors import Problem, excerpt, refusal
from site_builder.model.paper import UNSORTED, Paper
from site_builder.model.query import Query
from site_builder.store import config, editions, yamlio
from site_builder.store.site import Site


class Options(NamedTuple):
    format: str
    topics: Sequence[str] = ()
    where: str = ""
    edition: str = ""
    by: str = "topic"


def export(site: Site, options: Options, warn: Callable[[Problem], None]) -> Iterator[str]:
    digest = load(site, with_drafts=True)
    edition = _edition(digest, options.edition, warn) if options.edition else None
    papers = [digest.papers[number] for number in edition.papers] if edition else digest.papers
    papers = _in_topics(digest, papers, options.topics)
    if options.where:
        papers = query.select(
            papers, query.compiled(Query(options.where), digest.topics, digest.name_rules), site.runner
        )
    if not papers and (options.where or options.topics):
        warn(Problem("No paper matches, so the export is empty", "Try the query with `papershelf list`."))
    if options.format == "jsonl":  # It tells which values are the owner's, which an older format's files do not.
        papers = with_records(site, papers)
    by_slug = sorted(papers, key=lambda paper: paper.slug)
    return formats.write(options.format, Request(by_slug, digest, site.root, edition, options.by, warn))


def _in_topics(digest: Digest, papers: Sequence[Paper], slugs: Sequence[str]) -> Sequence[Paper]:
    """In any of them."""
    for slug in slugs:
        if slug not in digest.topic_of_slug:
            remedy = yamlio.suggestion(slug, digest.topic_of_slug)
            raise refusal(f"Unknown topic {excerpt(slug)}", remedy, config.TOPICS_FILE)
    return [paper for paper in papers if not slugs or not set(slugs).isdisjoint(paper.topic_slugs or [UNSORTED])]


def _edition(digest: Digest, name: str, warn: Callable[[Problem], None]) -> Edition:
    file = f"{editions.FOLDER}/{name.rpartition('/')[2].removesuffix('.md')}.md"
    edition = next((one for one in digest.editions if name == one.name or file == one.file), None)
    if edition is None:
        names = [one.name for one in digest.editions]
        remedy = yamlio.suggestion(name, names[:20]) if names else "Draft one with `papershelf edition new`."
        raise refusal(f"There is no edition {excerpt(name)}", remedy, editions.FOLDER)
    if edition.is_draft:
        warn(Problem("This edition is a draft, so it has no page yet", "Delete `draft: true`.", edition.file, 1))
    broken_links = (problem for problem in digest.linked.problems if problem.file == edition.file)
    for problem in (*gone_papers([edition], {}), *broken_links):
        warn(problem)
    return edition
