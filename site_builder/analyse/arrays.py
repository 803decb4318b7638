"""The code on numpy arrays shares these types and small steps."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]


def spread(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Longs:
    """Return all the indexes of some ranges: starts [10, 20] and lengths [2, 3] give [10, 11, 20, 21, 22]."""
    starts_in_result = starts_of(lengths)
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - starts_in_result, lengths), np.int64)


def starts_of(lengths: NDArray[np.integer]) -> Longs:
    """Return where pieces start that lie end to end: lengths [2, 3, 1] give [0, 2, 5]."""
    return np.cumsum(lengths, dtype=np.int64) - lengths


def is_first_of_run(values: NDArray[np.integer]) -> Flags:
    """Return whether each value differs from the one before it."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first
