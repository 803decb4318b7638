"""A topic's label may stand on the map only where most of the nearest papers are in that topic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.similarity.vectors import Floats

_MOST_CANDIDATES = 450
_MOST_VOTERS = 2000
_NEIGHBOURS_PER_ROOT = 0.4  # With the square root of the voters, it gives 1 of 10, 7 of 300, 18 of 2,000.
_SPOTS_A_TOPIC = 8


class LabelSpots:
    """The first points, which should be a fair sample, are the candidates, and their neighbours vote on them."""

    def __init__(self, points: Floats, main_topics: Sequence[str]) -> None:
        voters = points[:_MOST_VOTERS].reshape(-1, 2)
        self._candidates = voters[:_MOST_CANDIDATES]
        count = max(1, round(_NEIGHBOURS_PER_ROOT * len(voters) ** 0.5))
        across, down = (self._candidates[:, None, axis] - voters[:, axis] for axis in (0, 1))
        self._neighbours = np.argpartition(across**2 + down**2, count - 1, axis=1)[:, :count]
        self._main_topics = np.array(main_topics[:_MOST_VOTERS], str)

    def of_topic(self, slug: str, is_member: NDArray[np.bool_]) -> Floats:
        """Return any spots, the best first. Where topics overlap, each prefers the papers that are mainly its own."""
        share = is_member[self._neighbours].mean(axis=1)
        main_share = (self._main_topics == slug)[self._neighbours].mean(axis=1)
        won = np.flatnonzero((share > 0.5) & is_member[: len(share)])
        best_first = won[np.argsort(-(share + main_share)[won], kind="stable")]
        return self._candidates[best_first[:_SPOTS_A_TOPIC]]
