"""From content/ to a digest: each paper is read, split into words and sorted into topics."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.corpus import Tokens, tokenise
from site_builder.analyse.digest import Digest, Likeness
from site_builder.analyse.labels import labels
from site_builder.analyse.topics.rules import assign, unknown_topics
from site_builder.model.errors import Problem, ShelfError, excerpt
from site_builder.model.paper import EntryRef, Paper, Topic
from site_builder.runtime import files
from site_builder.store import config, paper_file, record, yamlio
from site_builder.store.content import Content
from site_builder.store.history import History
from site_builder.store.identity import Claim, dropped_twins, identify
from site_builder.store.site import DROPPED, Site, paper_files
from site_builder.text.sentences import key_sentence


class _PaperFile(NamedTuple):
    slug: str
    path: bytes  # A file's name need not be text.
    stamp: str  # Stands for its content, so that a batch with a changed file is read again.


class _Batch(NamedTuple):
    papers: list[Paper]
    tokens: Tokens
    errors: list[Problem]
    warnings: list[Problem]
    unknown_topics: list[Problem]


def load(site: Site, latest: int | None = None) -> Digest:
    """With `latest`, only that many of the papers that arrived last."""
    topics, content = config.load_topics(site.root), Content(site.root)
    history, paths = History(content), paper_files(content)
    twins = dropped_twins(content, paths, paper_files(content, DROPPED))
    by_arrival = _by_arrival(content, history, {slug: path for slug, path in paths.items() if slug not in twins})
    slugs = by_arrival[-latest:] if latest else by_arrival
    to_read = [_paper_file(site.root, slug, paths[slug]) for slug in slugs]
    batches = list(site.runner.cached("Reading papers", partial(_read_papers, site.root, topics), to_read, _Batch))
    if errors := [error for batch in batches for error in batch.errors]:
        raise ShelfError(*errors)
    return Digest(
        site.settings,
        topics,
        site.plain_pages(),
        history.dumps(),
        papers=_with_entries([paper for batch in batches for paper in batch.papers], history, paths),
        likeness=Likeness([batch.tokens for batch in batches], slugs),
        warnings=[*map(_still_dropped, twins.items()), *(warning for batch in batches for warning in batch.warnings)],
        unknown_topics=[problem for batch in batches for problem in batch.unknown_topics],
    )


def with_papers_read_again(digest: Digest, root: Path, paths: Collection[str]) -> Digest:
    """A digest in which a few papers are up to date at once, while what is alike is still as it was."""
    papers = list(digest.papers)
    numbers = [number for number, paper in enumerate(papers) if paper.file in paths]
    batch = _read_papers(root, digest.topics, [_paper_file(root, papers[at].slug, papers[at].file) for at in numbers])
    if batch.errors:
        raise ShelfError(*batch.errors)
    for number, paper in zip(numbers, batch.papers, strict=True):
        papers[number] = paper._replace(id=papers[number].id, entries=papers[number].entries)
    return replace(digest, papers=papers)


def _paper_file(root: Path, slug: str, path: str) -> _PaperFile:
    return _PaperFile(slug, os.fsencode(path), files.stamp(f"{root}/{path}"))


def _still_dropped(twin: tuple[str, str]) -> Problem:
    slug, path = twin
    remedy = f"Run `papershelf undo {slug}` to publish it, or `papershelf drop {slug}` to put this file away too."
    return Problem("This paper was dropped, and stays off the site", remedy, path, 1)


def _by_arrival(content: Content, history: History, paths: Mapping[str, str]) -> list[str]:
    """The slugs, in the order in which the papers got their first entry. Those without any come last."""
    homes = dict.fromkeys(map(history.whole, history.homes()))
    renamed = {}
    if not homes.keys() <= paths.keys():
        renamed = {record.id_in(content.text(path)): slug for slug, path in paths.items() if slug not in homes}
    arrived = (home if home in paths else renamed.get(home) for home in homes)
    return list(dict.fromkeys((*filter(None, arrived), *paths)))


def _with_entries(papers: Sequence[Paper], history: History, slugs: Collection[str]) -> list[Paper]:
    ids = identify({paper.slug: Claim(paper.slug, record.id_of(paper.record)) for paper in papers})
    taken = {*slugs, *ids.values()}
    dumps = {dump.id: dump for dump in history.dumps()}
    found = []
    for paper in papers:
        id = ids[paper.slug]
        refs = history.refs_of(id, [alias for alias in paper.aliases if alias not in taken])
        found.append(paper._replace(id=id, entries=tuple(EntryRef(dumps[dump], position) for dump, position in refs)))
    return found


def _read_papers(root: Path, topics: Sequence[Topic], to_read: Sequence[_PaperFile]) -> _Batch:
    papers, errors, warnings, unknown = list[Paper](), list[Problem](), list[Problem](), list[Problem]()
    paths = []
    for file in to_read:
        path = file.path.decode("utf-8", "replace")
        try:
            text = files.read_text(f"{root}/{os.fsdecode(file.path)}", path)
            paper = paper_file.parse(text, file.slug, path, warnings)
        except ShelfError as error:
            errors += error.problems
        else:
            papers.append(paper)
            paths.append(path)
            unknown += (_unknown_topic(name, topics, path, text) for name in unknown_topics(paper, topics))
    tokens = tokenise(papers)
    papers = [
        paper._replace(file=path, memberships=found, key_sentence=key_sentence(paper.facts.title, paper.facts.abstract))
        for paper, path, found in zip(papers, paths, assign(papers, tokens, topics), strict=True)
    ]
    return _Batch(papers, tokens.with_labels([labels(paper) for paper in papers]), errors, warnings, unknown)


def _unknown_topic(name: str, topics: Sequence[Topic], path: str, text: str) -> Problem:
    place = re.search(rf"(?ms)^(?:not_)?topics:.*?{re.escape(name)}", text)
    line = text.count("\n", 0, place.end() if place else 0) + 1
    remedy = f"Define it in {config.TOPICS_FILE}."
    if meant := yamlio.nearest(name, [topic.slug for topic in topics]):
        remedy += f" Did you mean `{meant}`?"
    return Problem(f"Unknown topic {excerpt(name)}", remedy, path, line)
