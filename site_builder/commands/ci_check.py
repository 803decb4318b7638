"""`papershelf ci check` judges the papers that a pull request adds."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.analyse.load import load
from site_builder.errors import Problem, excerpt, refusal
from site_builder.library.doubtful_pairs import doubtful_pairs
from site_builder.model.paper import UNSORTED, Paper
from site_builder.store.content import Content
from site_builder.store.git.run import fetch_commit, paths_at
from site_builder.store.settings.topics_file import TOPICS_FILE
from site_builder.store.site import PAPERS, Site, is_markdown

_MEANT_AS_PAPERS = ("", "txt", "yml", "yaml", "json", "bib")


class Report(NamedTuple):
    added: int
    errors: list[Problem]
    warnings: list[Problem]


def check(site: Site, since: str) -> Report:
    """Check the papers that came after a commit. A duplicate that was there before is not the contributor's fault."""
    fetch_commit(site.root, since)
    before = paths_at(site.root, since, PAPERS)
    if before is None:
        raise refusal(f"The commit {excerpt(since)} is not in this checkout", "Check out more of the history.")
    new = set(Content(site.root).paths(PAPERS)) - before
    digest = load(site)
    contents, added = Contents(digest), [paper for paper in digest.papers if paper.file in new]
    report = Report(len(added), [*_misnamed_files(new), *digest.mistakes], list(_without_section(digest, added)))
    for first, second, verdict in doubtful_pairs(site, digest.papers) if added else ():
        listed, paper = (first, second) if second.file in new else (second, first)
        if paper.file in new:
            homes = [contents.distinct_name(slug) for slug in contents.homes_of(listed) if slug != UNSORTED]
            where = f"{excerpt(listed.facts.title)} in {listed.file}" + "".join(f", under {one}" for one in homes[:1])
            cause = f"This paper {'is' if verdict.is_same else 'may be'} listed already, as {where}"
            remedy = f"Edit that file, or if they differ run `papershelf review --distinct {listed.slug} {paper.slug}`."
            (report.errors if verdict.is_same else report.warnings).append(Problem(cause, remedy, paper.file, 1))
    return report


def _misnamed_files(paths: set[str]) -> Iterator[Problem]:
    for path in sorted(paths):
        ending = path.rpartition("/")[2].partition(".")[2].rpartition(".")[2]
        if not is_markdown(path) and ending.lower() in _MEANT_AS_PAPERS:
            yield Problem("This file is not read as a paper", "Let its name end in .md.", path, 1)


def _without_section(digest: Digest, papers: list[Paper]) -> Iterator[Problem]:
    if example := next((topic.slug for topic in digest.topics if topic.papers), None):
        remedy = f"Add a line like `topics: [{example}]`; {TOPICS_FILE} has all sections."
        without = (paper for paper in papers if not paper.memberships and not paper.topics)
        yield from (Problem("This paper is in no section", remedy, paper.file, 1) for paper in without)
