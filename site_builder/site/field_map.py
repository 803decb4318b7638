"""What the field is made of: the data of the map, and which topics lie near each other."""

import json
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, unit_rows
from site_builder.site.digest import Digest
from site_builder.store.config import UNSORTED

DATA = "map/points.json"
MOST_POINTS = 10_000
_GRID = 4000
_NEIGHBOURS = 4


def neighbouring_topics(space: Space, members: Mapping[str, Sequence[int]]) -> dict[str, list[str]]:
    slugs = [slug for slug, papers in members.items() if papers and slug != UNSORTED]
    if len(slugs) < 2:
        return {}
    centres = unit_rows(np.array([space.dense[list(members[slug])].mean(axis=0) for slug in slugs]))
    likeness = centres @ centres.T
    np.fill_diagonal(likeness, 0)
    best = np.argsort(-likeness, axis=1, kind="stable")[:, :_NEIGHBOURS]
    return {slug: [slugs[other] for other in best[at] if likeness[at, other] > 0] for at, slug in enumerate(slugs)}


def drawn_papers(digest: Digest, space: Space) -> Indexes:
    """The papers on the map, the stable sample first: the layout takes its landmarks from the front."""
    by_hash = np.argsort([zlib.crc32(item.paper.slug.encode()) for item in digest.items], kind="stable")
    return np.concatenate([space.sample, by_hash[~np.isin(by_hash, space.sample)]])[:MOST_POINTS]


def _heart(points: Floats) -> Floats:
    """The densest spot of a topic. Its mean may lie in the void between two islands."""
    points = points[:120]
    distances = ((points[:, None] - points) ** 2).sum(axis=2)
    closeness = np.exp(-distances / 0.06**2)
    weights = closeness[closeness.sum(axis=1).argmax()]
    return np.asarray(weights @ points / weights.sum(), np.float32)


def map_data(digest: Digest, drawn: Indexes, points: Floats) -> bytes:
    """Papers go by their numbers in the search index, which has their titles."""
    number = {topic.slug: at for at, topic in enumerate(digest.topics)}
    topic = np.array([number.get((digest.items[at].topics or [""])[0], -1) for at in drawn.tolist()], int)
    order = np.argsort(drawn)
    labels = [
        {
            "number": at,
            "name": found.name,
            "slug": found.slug,
            "size": int(size),
            "at": np.rint(_GRID * _heart(points[topic == at])).astype(int).tolist(),
        }
        for at, found in enumerate(digest.topics)
        if (size := (topic == at).sum())
    ]
    x, y = np.rint(_GRID * points[order].reshape(-1, 2).T).astype(int).tolist()
    data = {
        "grid": _GRID,
        "gaps": np.diff(drawn[order], prepend=0).tolist(),
        "x": x,
        "y": y,
        "topic": topic[order].tolist(),
    }
    return json.dumps(
        data | {"labels": sorted(labels, key=lambda label: -int(str(label["size"])))}, separators=(",", ":")
    ).encode()
