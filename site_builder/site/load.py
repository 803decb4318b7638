"""Reading all of content/ into a digest: in batches, in parallel, and from the cache where a batch has not changed."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.corpus import Tokens, tokenise
from site_builder.analyse.labels import labels
from site_builder.analyse.topics.rules import assign, unknown_topics
from site_builder.model.errors import Problem, ShelfError, excerpt
from site_builder.model.paper import Progress, Topic
from site_builder.runtime import cache, files
from site_builder.runtime.parallel import Workers, batches
from site_builder.site.batch import Packed, pack, unpack_items, unpack_problems, unpack_tokens
from site_builder.site.digest import Digest, Item, Sighting
from site_builder.store import config, ledger, paper_file, yamlio
from site_builder.store.site import Site
from site_builder.text.sentences import key_sentence

BATCH = 1000


class Loaded(NamedTuple):
    digest: Digest
    packed_items: list[bytes]  # The digest's items, BATCH at a time and without their sightings.
    tokens: list[Tokens]
    warnings: list[Problem]
    unknown_topics: list[Problem]


def _analyse(root: Path, topics: Sequence[Topic], batch: Sequence[tuple[str, str]]) -> Packed | list[Problem]:
    papers, errors, warnings, unknown = [], list[Problem](), list[Problem](), list[Problem]()
    for slug, path in batch:
        try:
            text = files.read_text(f"{root}/{path}", path)
            papers.append(paper := paper_file.parse(text, slug, path, warnings))
        except ShelfError as error:
            errors += error.problems
        else:
            unknown += (_unknown_topic(name, topics, path, text) for name in unknown_topics(paper, topics))
    if errors:
        return errors
    tokens = tokenise(papers)
    items = [
        Item(paper, path, memberships, key_sentence(paper.facts.title, paper.facts.abstract))
        for paper, (_, path), memberships in zip(papers, batch, assign(papers, tokens, topics), strict=True)
    ]
    by_slug = {topic.slug: topic for topic in topics}
    tokens = tokens.with_labels([labels(item.paper, [by_slug[slug] for slug in item.topics]) for item in items])
    return pack(items, tokens, warnings, unknown)


def _load_batch(
    root: Path, topics: Sequence[Topic], work: tuple[int, Sequence[tuple[str, str]]]
) -> Packed | list[Problem]:
    """Papers come in the order of their arrival, so new ones leave all batches but the last as they were."""
    number, batch = work
    stamps = [files.stamp(f"{root}/{path}") for _, path in batch]
    name, key = f"papers-{number}", hashlib.sha256(ascii((topics, batch, stamps)).encode()).digest()
    if (data := cache.read(root, name, key)) is not None:
        return Packed.split(data)
    result = _analyse(root, topics, batch)
    if isinstance(result, Packed):
        cache.write(root, name, result.joined(), key)
    return result


def _unknown_topic(name: str, topics: Sequence[Topic], path: str, text: str) -> Problem:
    place = re.search(rf"(?ms)^(?:not_)?topics:.*?{re.escape(name)}", text)
    remedy = f"Define it in {config.TOPICS_FILE}. {yamlio.suggestion(name, [topic.slug for topic in topics])}"
    line = text.count("\n", 0, place.end() if place else 0) + 1
    return Problem(f"Unknown topic {excerpt(name)}", remedy.partition(" Use one")[0], path, line)


def load(site: Site, paths: dict[str, str], workers: Workers, progress: Progress, latest: int | None = None) -> Loaded:
    """`paths` are the papers' files by slug; with `latest`, only that many of the last to arrive are read."""
    topics, history = config.load_topics(site.root), ledger.read_history(site.root)
    sightings: defaultdict[str, list[Sighting]] = defaultdict(list)
    for dump in history.dumps:
        for position, slug in sorted(history.members[dump.id].items()):
            sightings[slug].append(Sighting(dump, position))
    order = [*(slug for slug in sightings if slug in paths), *(slug for slug in paths if slug not in sightings)]
    order = order[-latest:] if latest else order

    def with_sightings(item: Item) -> Item:
        # A dump ingested on another git branch may still name a paper that was merged away on this one.
        found = [sighting for name in (item.paper.slug, *item.paper.aliases) for sighting in sightings.get(name, ())]
        return Item(*item[:-1], tuple(sorted(found, key=lambda one: one.dump.added) if item.paper.aliases else found))

    items, errors = list[Item](), list[Problem]()
    loaded = Loaded(Digest(site.settings, topics, site.pages(), items, history.dumps), [], [], [], [])
    work = enumerate(batches([(slug, paths[slug]) for slug in order], BATCH))
    for result in workers.map(partial(_load_batch, site.root, topics), work):
        if not isinstance(result, Packed):
            errors += result
            continue
        items += map(with_sightings, unpack_items(result.items))
        loaded.packed_items.append(result.items)
        loaded.tokens.append(unpack_tokens(result))
        warnings, unknown = unpack_problems(result)
        loaded.warnings.extend(warnings)
        loaded.unknown_topics.extend(unknown)
        progress("Reading papers", len(items), len(order))
    if errors:
        raise ShelfError(*errors)
    return loaded


def load_all(site: Site, progress: Progress) -> Loaded:
    paths = site.paper_files()
    with Workers(len(paths)) as workers:
        return load(site, paths, workers, progress)
