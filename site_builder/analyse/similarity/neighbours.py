"""This finds which groups of papers, such as topics, lie near each other."""

from collections.abc import Mapping, Sequence

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, unit_rows

_NEIGHBOURS = 4


def neighbouring_groups(vectors: Floats, groups: Mapping[str, Sequence[int]]) -> dict[str, list[str]]:
    """Return, for each group's name, the names of the nearest others, by the distance of their centres."""
    names = list(groups)
    if len(names) < 2:
        return {}
    centres = unit_rows(np.array([vectors[list(papers)].mean(axis=0) for papers in groups.values()]))
    likeness = centres @ centres.T
    np.fill_diagonal(likeness, 0)
    best = np.argsort(-likeness, axis=1, kind="stable")[:, :_NEIGHBOURS]
    neighbours = {}
    for number, name in enumerate(names):
        neighbours[name] = [names[other] for other in best[number] if likeness[number, other] > 0]
    return neighbours
