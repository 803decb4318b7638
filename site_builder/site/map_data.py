"""The data from which the browser draws the map."""

import json
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import partial

import numpy as np

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.label_spots import LabelSpots
from site_builder.analyse.similarity.layout import lay_out
from site_builder.analyse.similarity.vectors import Floats, Indexes
from site_builder.model import urls
from site_builder.model.page import File
from site_builder.model.paper import UNSORTED
from site_builder.runtime.runner import Later, Runner

MOST_POINTS = 10_000
_GRID = 4000  # Places are whole numbers up to this.
_COLOURS = 7  # More cannot be told apart on small dots. The style sheet has them, numbered from 1.
_GREY = 0

_Lineages = Mapping[str, list[str]]  # For each topic: its own slug, its parent's, and so on.


def start_map_data(digest: Digest, runner: Runner) -> Later[File]:
    drawn = _drawn_papers(digest)
    points = runner.start(partial(lay_out, digest.likeness.space.dense[drawn]))
    return lambda: File(urls.MAP_DATA, _map_data(digest, drawn, points()))


def _drawn_papers(digest: Digest) -> Indexes:
    """Choose the papers on the map. The stable sample is first, since the layout takes its landmarks from there."""
    sample = digest.likeness.space.sample
    by_hash = np.argsort([zlib.crc32(paper.slug.encode()) for paper in digest.papers], kind="stable")
    in_order = np.concatenate([sample, by_hash[~np.isin(by_hash, sample)]])
    if len(in_order) <= MOST_POINTS:
        return in_order
    # A small topic may miss the sample, so the last places go to one paper of each topic.
    one_of_each = np.unique([papers[0] for papers in digest.members.values() if papers])[:MOST_POINTS]
    others = in_order[~np.isin(in_order, one_of_each)]
    return np.concatenate([others[: MOST_POINTS - len(one_of_each)], one_of_each])


def _lineages(digest: Digest) -> _Lineages:
    lineages = {slug: [slug] for slug in digest.members}
    for lineage in lineages.values():
        while parent := digest.topic_of_slug[lineage[-1]].parent:
            lineage.append(parent)
    return lineages


def _colours(lineages: _Lineages, main_topics: list[str]) -> dict[str, int]:
    """The largest top-level topics get a colour, and subtopics those that are left. Other subtopics inherit one."""
    sizes: Counter[str] = Counter()
    for main_topic, count in Counter(main_topics).items():
        sizes.update(dict.fromkeys(lineages[main_topic], count))
    ranked = sorted(sizes.keys() - {UNSORTED}, key=lambda slug: (len(lineages[slug]), -sizes[slug], slug))
    own = {slug: colour for colour, slug in enumerate(ranked[:_COLOURS], 1)}
    return {slug: next((own[up] for up in lineage if up in own), _GREY) for slug, lineage in lineages.items()}


def _legend_order(digest: Digest, lineages: _Lineages, colours: Mapping[str, int]) -> list[str]:
    """Order the topics that have papers: those with a colour first, then by size, and subtopics after their parent."""
    if not any(digest.members[topic.slug] for topic in digest.topics):
        return []  # "Unsorted" alone would be no choice.

    if (contents := Contents(digest)).is_in_owners_order:
        return sorted((slug for slug, papers in digest.members.items() if papers), key=partial(contents.rank, size=0))

    def rank(slug: str) -> list[tuple[bool, bool, int, str]]:
        return [(up == UNSORTED, colours[up] == _GREY, -len(digest.members[up]), up) for up in lineages[slug][::-1]]

    return sorted((slug for slug, papers in digest.members.items() if papers), key=rank)


def _on_grid(places: Floats) -> list[int]:
    return list(np.rint(_GRID * places).astype(int).tolist())


def _gaps(rising: Indexes) -> list[int]:
    return list(np.diff(rising, prepend=0).tolist())


def _map_data(digest: Digest, drawn: Indexes, points: Floats) -> bytes:
    """Papers go by their numbers in the search index, which has their titles."""
    main_topics = [digest.papers[number].main_topic for number in drawn.tolist()]
    lineages = _lineages(digest)
    colours = _colours(lineages, main_topics)
    spots = LabelSpots(points, main_topics)
    order = np.argsort(drawn)

    def topic(slug: str) -> dict[str, object]:
        is_member = np.isin(drawn, digest.members[slug], kind="table")
        return {
            "slug": slug,
            "name": digest.topic_of_slug[slug].name,
            "parent": digest.topic_of_slug[slug].parent,
            "size": len(digest.members[slug]),
            "colour": colours[slug],
            "gaps": _gaps(np.flatnonzero(is_member[order])),
            "spots": [] if slug == UNSORTED else _on_grid(spots.of_topic(slug, is_member)),
        }

    x, y = points[order].reshape(-1, 2).T
    data = {
        "grid": _GRID,
        "gaps": _gaps(drawn[order]),
        "x": _on_grid(x),
        "y": _on_grid(y),
        "colour": [colours[main_topics[point]] for point in order.tolist()],
        "topics": list(map(topic, _legend_order(digest, lineages, colours))),
    }
    return json.dumps(data, separators=(",", ":")).encode()
