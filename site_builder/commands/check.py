"""`papershelf check` looks for faults in the content, and in the built site's links and size."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from site_builder import export
from site_builder.analyse.digest import Digest
from site_builder.analyse.load import load
from site_builder.analyse.query import compiled_for
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.export._request import Request
from site_builder.ingest import sources
from site_builder.library.doubtful_pairs import Pair, doubtful_pairs
from site_builder.runtime import files
from site_builder.site.checks.broken_links import broken_links
from site_builder.site.checks.hosts import over_limits
from site_builder.site.checks.own_links import DeadEnd, dead_ends
from site_builder.site.plan import plan
from site_builder.site.static import static_files_of
from site_builder.store import output
from site_builder.store.content import Content
from site_builder.store.settings.topics_file import TOPICS_FILE
from site_builder.store.site import DROPPED, Site, paper_files
from site_builder.store.starter import gitignore
from site_builder.view.templates import templates_for
from site_builder.view.translating.messages import unused_translations


class Report(NamedTuple):
    papers: int
    files: int
    size: int
    errors: list[Problem]
    warnings: list[Problem]


def check(site: Site, out: Path) -> Report:
    papers, errors, warnings = 0, list[Problem](), list[Problem]()
    ends: list[DeadEnd] = []
    try:
        digest = load(site)
        papers = len(digest.papers)
        errors += digest.mistakes
        warnings += [*digest.warnings, *map(_duplicate, doubtful_pairs(site, digest.papers))]
        warnings += unused_translations(site.root, digest.language)
        warnings += gitignore.linked_but_ignored(site.root, digest.linked.looked_for)
        warnings += gitignore.dumps_in_git(site.root, (dump.name for dump in digest.dumps))
        own_rules = (query.keep for query in sources.queries_in(site.settings.sources))
        for rule in filter(None, (site.settings.keep, *own_rules)):
            compiled_for(digest, rule)
        warnings += _unknown_in_sections(site, digest)
        if site.settings.readme or (site.root / "templates/list.md").is_file():
            _try_the_readme(site, digest)
        static_files = static_files_of(site.root, digest)
        ends = list(dead_ends(digest, plan(digest, static_files), static_files, templates_for(site.root, digest)))
        errors += [*digest.linked.problems, *(end.problem for end in ends)]
    except ShelfError as error:
        errors += error.problems
    if not (out / "index.html").is_file():
        cause = "There is no built site here, so its links and size were not checked"
        return Report(papers, 0, 0, errors, [*warnings, Problem(cause, "Run `papershelf build` first.", str(out))])

    sizes = {path: (out / path).stat().st_size for path in files.walk(out)}
    errors += over_limits(site.settings, out, sizes, papers)
    ours = set(output.written_before(out)) or sizes.keys()
    pages = [path for path in sizes if path.endswith(".html") and path in ours]
    errors += broken_links(out, pages, site.runner, [end.address for end in ends])
    return Report(papers, len(sizes), sum(sizes.values()), errors, warnings)


def _unknown_in_sections(site: Site, digest: Digest) -> Iterator[Problem]:
    """Warn of slugs in topics.yml that name no paper. One that is dropped or held back keeps its place."""
    content = Content(site.root)
    known = {*digest.number_of_slug, *paper_files(content), *paper_files(content, DROPPED)}
    lines = {line.strip(" -"): number for number, line in enumerate(content.text(TOPICS_FILE).split("\n"), 1)}
    for topic in digest.topics:
        for slug in (slug for slug in topic.papers or () if slug not in known):
            cause = f"`{topic.slug}` lists {excerpt(slug)}, which is no paper of this site"
            yield Problem(cause, "Give the name of its file, without .md.", TOPICS_FILE, lines.get(slug))


def _try_the_readme(site: Site, digest: Digest) -> None:
    """Render the Markdown list once, so that a fault in its template is found here."""
    next(export.write("markdown", Request(digest.papers, digest, site.root, None, "topic", lambda _: None)))


def _duplicate(pair: Pair) -> Problem:
    first, second, verdict = pair
    evidence = ", ".join(evidence.name for evidence in verdict.evidence)
    cause = f"{'A likely' if verdict.is_same else 'A possible'} duplicate of {first.file} ({evidence})"
    remedy = f"Run `papershelf merge {first.slug} {second.slug}`, or `papershelf review` to compare them."
    return Problem(cause, remedy, second.file, 1)
