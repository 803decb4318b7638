"""This finds which groups of papers, such as topics, lie near each other."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, unit_rows

_NEIGHBOURS = 4


def neighbouring_groups(
    vectors: Floats, groups: Mapping[str, Sequence[int]], lineages: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """Return, for each group's name, the names of the nearest others, by the distance of their centres.

    `lineages` has the groups above each. One that is above another is not its neighbour.
    """
    names = list(groups)
    if len(names) < 2:
        return {}
    centres = unit_rows(np.array([vectors[list(papers)].mean(axis=0) for papers in groups.values()]))
    likeness = centres @ centres.T
    np.fill_diagonal(likeness, 0)
    neighbours = {}
    for number, name in enumerate(names):
        nearest_first = np.argsort(-likeness[number], kind="stable")[: np.count_nonzero(likeness[number] > 0)]
        others = (names[other] for other in nearest_first)
        apart = (other for other in others if name not in lineages[other] and other not in lineages[name])
        neighbours[name] = list(islice(apart, _NEIGHBOURS))
    return neighbours
