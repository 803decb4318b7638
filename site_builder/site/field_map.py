"""The data from which the browser draws the map."""

import json
import zlib
from functools import partial

import numpy as np

from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.layout import lay_out
from site_builder.analyse.similarity.vectors import Floats, Indexes
from site_builder.model import urls
from site_builder.model.page import File
from site_builder.runtime.runner import Later, Runner

MOST_POINTS = 10_000
_GRID = 4000  # Places are whole numbers up to this.
_NO_TOPIC = -1
_POINTS_FOR_A_LABEL = 120
_LABEL_REACH = 0.06


def start_map_data(digest: Digest, runner: Runner) -> Later[File]:
    drawn = _drawn_papers(digest)
    points = runner.start(partial(lay_out, digest.likeness.space.dense[drawn]))
    return lambda: File(urls.MAP_DATA, _map_data(digest, drawn, points()))


def _drawn_papers(digest: Digest) -> Indexes:
    """The papers on the map, the stable sample first: the layout takes its landmarks from the front."""
    sample = digest.likeness.space.sample
    by_hash = np.argsort([zlib.crc32(paper.slug.encode()) for paper in digest.papers], kind="stable")
    return np.concatenate([sample, by_hash[~np.isin(by_hash, sample)]])[:MOST_POINTS]


def _densest_spot(points: Floats) -> Floats:
    """Where a topic's label goes. Its mean may lie in the void between two islands."""
    points = points[:_POINTS_FOR_A_LABEL]
    distances = ((points[:, None] - points) ** 2).sum(axis=2)
    closeness = np.exp(-distances / _LABEL_REACH**2)
    weights = closeness[closeness.sum(axis=1).argmax()]
    return np.asarray(weights @ points / weights.sum(), np.float32)


def _on_grid(places: Floats) -> list[int]:
    return list(np.rint(_GRID * places).astype(int).tolist())


def _map_data(digest: Digest, drawn: Indexes, points: Floats) -> bytes:
    """Papers go by their numbers in the search index, which has their titles."""
    topic_number = {topic.slug: number for number, topic in enumerate(digest.topics)}
    topic_of_point = np.array([topic_number.get(digest.papers[at].main_topic, _NO_TOPIC) for at in drawn.tolist()], int)
    sizes = [int((topic_of_point == number).sum()) for number in range(len(digest.topics))]
    labels = [
        {
            "number": number,
            "name": digest.topics[number].name,
            "slug": digest.topics[number].slug,
            "size": sizes[number],
            "at": _on_grid(_densest_spot(points[topic_of_point == number])),
        }
        for number in sorted(range(len(sizes)), key=lambda number: -sizes[number])
        if sizes[number]
    ]
    order = np.argsort(drawn)
    x, y = points[order].reshape(-1, 2).T
    data = {
        "grid": _GRID,
        "gaps": np.diff(drawn[order], prepend=0).tolist(),
        "x": _on_grid(x),
        "y": _on_grid(y),
        "topic": topic_of_point[order].tolist(),
        "labels": labels,
    }
    return json.dumps(data, separators=(",", ":")).encode()
