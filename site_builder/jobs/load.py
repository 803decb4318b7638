"""Reading all of content/ into a digest, in batches and in parallel."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder import config, files, yamlio
from site_builder.corpus import Tokens, tokenise
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.model import Progress, Topic
from site_builder.parallel import Workers, batches
from site_builder.render.digest import Digest, Item, Sighting
from site_builder.search.labels import labels
from site_builder.store import ledger, paper_file
from site_builder.store.site import Site
from site_builder.text.sentences import key_sentence
from site_builder.topics.rules import assign, unknown_topics

_BATCH = 1250


class Loaded(NamedTuple):
    digest: Digest
    tokens: list[Tokens]
    warnings: list[Problem]
    unknown_topics: list[Problem]


class _Batch(NamedTuple):
    items: list[Item]
    tokens: Tokens | None
    errors: list[Problem]
    warnings: list[Problem]
    unknown_topics: list[Problem]


def _load_batch(root: Path, topics: Sequence[Topic], keep_tokens: bool, batch: Sequence[tuple[str, str]]) -> _Batch:
    found = _Batch([], None, [], [], [])
    papers = []
    for slug, path in batch:
        try:
            text = files.read_text(f"{root}/{path}", path)
            papers.append(paper_file.parse(text, slug, path, found.warnings))
        except ShelfError as error:
            found.errors.extend(error.problems)
            continue
        if papers[-1].topics or papers[-1].not_topics:
            found.unknown_topics.extend(
                _unknown_topic(name, topics, path, text) for name in unknown_topics(papers[-1], topics)
            )
    if found.errors:
        return found
    tokens = tokenise(papers)
    for paper, (_, path), memberships in zip(papers, batch, assign(papers, tokens, topics), strict=True):
        found.items.append(
            Item(paper, path, memberships, key_sentence(paper.facts.title, paper.facts.abstract) if keep_tokens else "")
        )
    if not keep_tokens:
        return found
    by_slug = {topic.slug: topic for topic in topics}
    return found._replace(
        tokens=tokens.with_labels([labels(item.paper, [by_slug[slug] for slug in item.topics]) for item in found.items])
    )


def _unknown_topic(name: str, topics: Sequence[Topic], path: str, text: str) -> Problem:
    place = re.search(rf"(?ms)^(?:not_)?topics:.*?{re.escape(name)}", text)
    remedy = f"Define it in {config.TOPICS_FILE}. {yamlio.suggestion(name, [topic.slug for topic in topics])}"
    return Problem(
        f"Unknown topic {excerpt(name)}",
        remedy.partition(" Use one")[0],
        path,
        text.count("\n", 0, place.end() if place else 0) + 1,
    )


def load(site: Site, paths: dict[str, str], workers: Workers, progress: Progress, *, for_build: bool = False) -> Loaded:
    """`paths` are the papers' files by slug. Only a build needs the tokens, and keeps to `max_papers`."""
    topics, history = config.load_topics(site.root), ledger.read_history(site.root)
    sightings: defaultdict[str, list[Sighting]] = defaultdict(list)
    for dump in history.dumps:
        for position, slug in sorted(history.members[dump.id].items()):
            sightings[slug].append(Sighting(dump, position))
    order = [*(slug for slug in sightings if slug in paths), *(slug for slug in paths if slug not in sightings)]
    if for_build and site.settings.max_papers:
        order = order[-site.settings.max_papers :]
    work = batches([(slug, paths[slug]) for slug in order], _BATCH)
    loaded: list[_Batch] = []
    for batch in workers.map(partial(_load_batch, site.root, topics, for_build), work):
        loaded.append(batch)
        progress("Reading papers", min(len(loaded) * _BATCH, len(order)), len(order))
    if errors := [problem for batch in loaded for problem in batch.errors]:
        raise ShelfError(*errors)

    def seen_in(item: Item) -> tuple[Sighting, ...]:
        # A dump ingested on another git branch may still name a paper that was merged away on this one.
        names = (item.paper.slug, *item.paper.aliases)
        return tuple(
            sorted((found for name in names for found in sightings.get(name, ())), key=lambda found: found.dump.added)
        )

    items = [item._replace(sightings=seen_in(item)) for batch in loaded for item in batch.items]
    return Loaded(
        Digest(site.settings, topics, site.pages(), items, history.dumps),
        [batch.tokens for batch in loaded if batch.tokens],
        [problem for batch in loaded for problem in batch.warnings],
        [problem for batch in loaded for problem in batch.unknown_topics],
    )


def load_all(site: Site, progress: Progress) -> Loaded:
    paths = site.paper_files()
    with Workers(len(paths)) as workers:
        return load(site, paths, workers, progress)
