"""The data from which the browser draws the map."""

import json
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from math import dist
from typing import NamedTuple

import numpy as np

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.label_spots import LabelSpots
from site_builder.analyse.similarity.layout import LANDMARKS, among_landmarks, place_landmarks
from site_builder.analyse.similarity.vectors import Floats, Indexes
from site_builder.model import urls
from site_builder.model.page import File
from site_builder.model.paper import UNSORTED
from site_builder.runtime.runner import Later, Runner

MOST_POINTS = 10_000
_GRID = 4000  # Places are whole numbers up to this.
_COLOURS = 7  # More cannot be told apart on small dots. The style sheet has them, numbered from 1.
_SHAPES = 4  # static/js/map/marks.js has them, numbered from 0.

_Lineages = Mapping[str, list[str]]  # For each topic: its own slug, its parent's, and so on.


class _Mark(NamedTuple):
    """The papers of a topic look like this."""

    colour: int
    shape: int


_GREY = _Mark(0, 0)


def start_map_data(digest: Digest, runner: Runner) -> Later[File]:
    vectors, landmarks = digest.likeness.for_pages.dense, digest.likeness.for_pages.sample[:LANDMARKS]
    placed = runner.remembered("landmarks", partial(place_landmarks, vectors[landmarks]), Floats)

    def file() -> File:
        fixed, drawn = placed().reshape(-1, 2), _drawn_papers(digest)
        if len(landmarks) == len(digest.papers):
            return File(urls.MAP_DATA, _map_data(digest, drawn, fixed))
        points = among_landmarks(vectors, vectors[landmarks], fixed)
        points[landmarks] = fixed
        return File(urls.MAP_DATA, _map_data(digest, drawn, points[drawn]))

    return file


def _drawn_papers(digest: Digest) -> Indexes:
    """Choose the papers on the map. The stable sample is first, since it decides on labels and marks."""
    sample = digest.likeness.for_pages.sample
    by_hash = np.argsort([zlib.crc32(paper.slug.encode()) for paper in digest.papers], kind="stable")
    in_order = np.concatenate([sample, by_hash[~np.isin(by_hash, sample)]])
    if len(in_order) <= MOST_POINTS:
        return in_order
    # A small topic may miss the sample, so the last places go to one paper of each topic.
    one_of_each = np.unique([papers[0] for papers in digest.members.values() if papers])[:MOST_POINTS]
    others = in_order[~np.isin(in_order, one_of_each)]
    return np.concatenate([others[: MOST_POINTS - len(one_of_each)], one_of_each])


def _marks(lineages: _Lineages, main_topics: list[str], points: Floats, settled: int) -> dict[str, _Mark]:
    """The largest top-level topics get a mark each, and subtopics the colours that are left. Others inherit a mark.

    Sizes are counted among the `settled` first points, so that a new paper changes no colour.
    """
    members: defaultdict[str, list[int]] = defaultdict(list)
    for point, main_topic in enumerate(main_topics):
        for slug in lineages[main_topic]:
            members[slug].append(point)
    members.pop(UNSORTED, None)
    sizes = {slug: bisect_left(own, settled) for slug, own in members.items()}
    ranked = sorted(members, key=lambda slug: (len(lineages[slug]), -sizes[slug], members[slug][0], slug))
    ranked[_COLOURS:] = [slug for slug in ranked[_COLOURS : _COLOURS * _SHAPES] if len(lineages[slug]) == 1]
    middles = [np.median(points[members[slug][: sizes[slug] or 1]], axis=0) for slug in ranked]
    own = dict(zip(ranked, _marks_for(middles), strict=True))
    return {slug: next((own[up] for up in lineage if up in own), _GREY) for slug, lineage in lineages.items()}


def _marks_for(places: list[Floats]) -> Iterator[_Mark]:
    """Once the colours are used up they come again in another shape, as far as can be from where they already are."""
    uses: dict[int, list[Floats]] = {colour: [] for colour in range(1, _COLOURS + 1)}
    for rank, place in enumerate(places):
        shape = rank // _COLOURS
        free = {colour: used for colour, used in uses.items() if len(used) == shape}
        room = {colour: min((dist(place, other) for other in used), default=0) for colour, used in free.items()}
        colour = max(room, key=room.__getitem__)
        uses[colour].append(place)
        yield _Mark(colour, shape)


def _legend_order(digest: Digest, lineages: _Lineages, marks: Mapping[str, _Mark]) -> list[str]:
    """Order the topics that have papers: those with a colour first, then by size, and subtopics after their parent."""
    if not any(digest.members[topic.slug] for topic in digest.topics):
        return []  # "Unsorted" alone would be no choice.

    if (contents := Contents(digest)).is_in_owners_order:
        return sorted((slug for slug, papers in digest.members.items() if papers), key=partial(contents.rank, size=0))

    def rank(slug: str) -> list[tuple[bool, bool, int, str]]:
        return [(up == UNSORTED, marks[up] == _GREY, -len(digest.members[up]), up) for up in lineages[slug][::-1]]

    return sorted((slug for slug, papers in digest.members.items() if papers), key=rank)


def _on_grid(places: Floats) -> list[int]:
    return list(np.rint(_GRID * places).astype(int).tolist())


def _gaps(rising: Indexes) -> list[int]:
    return list(np.diff(rising, prepend=0).tolist())


def _map_data(digest: Digest, drawn: Indexes, points: Floats) -> bytes:
    """Papers go by their numbers in the search index, which has their titles."""
    main_topics = [digest.papers[number].main_topic for number in drawn.tolist()]
    lineages = digest.lineages
    marks = _marks(lineages, main_topics, points, len(digest.likeness.for_pages.sample))
    spots = LabelSpots(points, main_topics)
    order = np.argsort(drawn)

    def topic(slug: str) -> dict[str, object]:
        is_member = np.isin(drawn, digest.members[slug], kind="table")
        return {
            "slug": slug,
            "name": digest.topic_of_slug[slug].name,
            "parent": digest.topic_of_slug[slug].parent,
            "size": len(digest.members[slug]),
            "mark": marks[slug],
            "gaps": _gaps(np.flatnonzero(is_member[order])),
            "spots": [] if slug == UNSORTED else _on_grid(spots.of_topic(slug, is_member)),
        }

    x, y = points[order].reshape(-1, 2).T
    data = {
        "grid": _GRID,
        "gaps": _gaps(drawn[order]),
        "x": _on_grid(x),
        "y": _on_grid(y),
        "marks": [marks[main_topics[point]] for point in order.tolist()],
        "topics": list(map(topic, _legend_order(digest, lineages, marks))),
    }
    return json.dumps(data, separators=(",", ":")).encode()
