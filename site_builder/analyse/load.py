"""From content/ to a digest: each paper is read, split into words and sorted into topics."""

import os
import re
from collections import defaultdict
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
from site_builder.store import config, ledger, paper_file, yamlio
from site_builder.store.site import Site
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
    topics, history, paths = config.load_topics(site.root), ledger.read_history(site.root), site.paper_files()
    entries = _entries_by_slug(history)
    by_arrival = [*(slug for slug in entries if slug in paths), *(slug for slug in paths if slug not in entries)]
    slugs = by_arrival[-latest:] if latest else by_arrival
    paper_files = [_paper_file(site.root, slug, paths[slug]) for slug in slugs]
    batches = list(site.runner.cached("Reading papers", partial(_read_papers, site.root, topics), paper_files, _Batch))
    if errors := [error for batch in batches for error in batch.errors]:
        raise ShelfError(*errors)
    return Digest(
        site.settings,
        topics,
        site.plain_pages(),
        history.dumps,
        papers=[_with_entries(paper, entries) for batch in batches for paper in batch.papers],
        likeness=Likeness([batch.tokens for batch in batches], slugs),
        warnings=[warning for batch in batches for warning in batch.warnings],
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
        papers[number] = paper._replace(entries=papers[number].entries)
    return replace(digest, papers=papers)


def _paper_file(root: Path, slug: str, path: str) -> _PaperFile:
    return _PaperFile(slug, os.fsencode(path), files.stamp(f"{root}/{path}"))


def _entries_by_slug(history: ledger.History) -> dict[str, list[EntryRef]]:
    """In the order of arrival."""
    entries: defaultdict[str, list[EntryRef]] = defaultdict(list)
    for dump in history.dumps:
        for position, slug in sorted(history.members[dump.id].items()):
            entries[slug].append(EntryRef(dump, position))
    return entries


def _with_entries(paper: Paper, entries: Mapping[str, list[EntryRef]]) -> Paper:
    # A dump ingested on another git branch may still name a paper that was merged away on this one.
    found = [entry for slug in paper.slugs for entry in entries.get(slug, ())]
    if paper.aliases:
        found.sort(key=lambda entry: entry.dump.added)
    return paper._replace(entries=tuple(found))


def _read_papers(root: Path, topics: Sequence[Topic], paper_files: Sequence[_PaperFile]) -> _Batch:
    papers, errors, warnings, unknown = list[Paper](), list[Problem](), list[Problem](), list[Problem]()
    paths = []
    for file in paper_files:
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
