"""The vectors here have length 1. The product of two says how alike they are, from -1 to 1."""

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, Indexes, unit_rows

ROWS_AT_ONCE = 256  # It keeps a table of scores small.


def best_columns(scores: Floats, count: int) -> Indexes:
    """Return, for each row, the columns with the highest scores, best first. It overwrites those scores."""
    row_count, column_count = scores.shape
    count = min(count, column_count)
    rows = np.arange(row_count)
    best = np.empty((row_count, count), np.int64)
    for rank in range(count):  # For a few of many, repeated argmax beats argpartition.
        best[:, rank] = scores.argmax(axis=1)
        scores[rows, best[:, rank]] = -np.inf
    return best


def nearest(vectors: Floats, targets: Floats, count: int) -> Indexes:
    """Return, for each vector, the numbers of the nearest targets, best first."""
    blocks = (vectors[start : start + ROWS_AT_ONCE] for start in range(0, len(vectors), ROWS_AT_ONCE))
    return np.concatenate([best_columns(block @ targets.T, count) for block in blocks])


def k_means(vectors: Floats, centres: Floats, rounds: int) -> Floats:
    """Move each centre to the middle of the vectors that are nearest to it, until all rest or the rounds are up."""
    from scipy.sparse import csr_array

    ones, numbers = np.ones(len(vectors), np.float32), np.arange(len(vectors))
    for _ in range(rounds):
        nearest_centre = (vectors @ centres.T).argmax(axis=1)
        members = csr_array((ones, (nearest_centre, numbers)), shape=(len(centres), len(vectors)))
        moved = unit_rows(members @ vectors)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres
