"""Each paper's nearest others: candidates by latent vectors, ordered with the help of the words that they share."""

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, best_columns, k_means, nearest

RELATED = 5
EXACT_UP_TO = 3000
_CANDIDATES = 10
_WORD_WEIGHT = 1.0
_CELL_SIZE = 100
_PROBES = 12


def related(space: Space, exact_up_to: int = EXACT_UP_TO) -> Indexes:
    """A row for each paper, best first; -1 where there are too few."""
    count = len(space.dense)
    found = np.full((count, _CANDIDATES), -1, np.int64)
    for papers, candidates in _cells(space) if count > exact_up_to else [(np.arange(count), np.arange(count))]:
        for start in range(0, len(papers), 256):
            block = papers[start : start + 256]
            best = best_columns(_scores(space.dense, block, candidates), _CANDIDATES)
            found[block, : best.shape[1]] = candidates[best]
    likeness = np.column_stack([_likeness(space, column) for column in found.T])
    order = np.argsort(-likeness, axis=1, kind="stable")[:, :RELATED]
    return np.where(np.take_along_axis(likeness, order, 1) > 0, np.take_along_axis(found, order, 1), -1)


def _scores(vectors: Floats, papers: Indexes, candidates: Indexes) -> Floats:
    """Rounded to whole numbers, whose products are exact: the result cannot depend on how BLAS cuts up the work."""
    scores: Floats = np.rint(vectors[papers] * 2048) @ np.rint(vectors[candidates] * 2048).T
    scores[np.arange(len(papers)), np.searchsorted(candidates, papers)] = -1e9
    return scores


def _likeness(space: Space, others: Indexes) -> Floats:
    by_words: Floats = np.asarray(space.words.multiply(space.words[others]).sum(axis=1))
    likeness = (space.dense * space.dense[others]).sum(axis=1) + _WORD_WEIGHT * by_words
    is_other = (others >= 0) & (others != np.arange(len(others)))
    return np.where(is_other & ((by_words > 0) | (likeness > 0.2)), likeness, 0).astype(np.float32)


def _cells(space: Space) -> list[tuple[Indexes, Indexes]]:
    """The papers of each cell, with those near enough to it to be their neighbours. This keeps the work linear."""
    sample = space.dense[space.sample]
    settled = int(space.sample.max()) + 1
    centres = k_means(sample, sample[: max(settled // _CELL_SIZE, 4 * _PROBES)], rounds=6)
    near = nearest(space.dense, centres, _PROBES)

    def by_cell(cells: Indexes) -> list[Indexes]:
        order = np.argsort(cells.ravel(), kind="stable")
        return np.split(order // cells.shape[1], np.searchsorted(cells.ravel()[order], np.arange(1, len(centres))))

    cells = zip(by_cell(near[:, :1]), by_cell(near), strict=True)
    # Papers with no usable word all fall into one cell; there they are nobody's neighbour.
    has_words = np.asarray(space.dense.any(axis=1))
    # A remote cell has too few papers around it, and borrows some from everywhere.
    return [
        (
            papers[has_words[papers]],
            np.union1d(around[has_words[around]], space.sample[: _CELL_SIZE * (len(around) < _CELL_SIZE)]),
        )
        for papers, around in cells
    ]
