"""Joining what the words say about each paper with what its sentence vector says, where `embed` has made one."""

from collections.abc import Sequence

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, Space, unit_rows

_DIMENSIONS = 40
_WEIGHT = 1.2  # The words have 1.
_FEWEST_VECTORS = 3
_RIDGE = 1.0


def with_meaning(space: Space, sentence_vectors: Sequence[bytes]) -> Space:
    """`sentence_vectors` has an item for each paper, which is empty if it has none."""
    has_one = np.array(list(map(bool, sentence_vectors)), bool)
    fitted_on = space.sample[has_one[space.sample]]
    if len(fitted_on) < _FEWEST_VECTORS:
        return space
    given = np.frombuffer(b"".join(sentence_vectors), np.int8).reshape(int(has_one.sum()), -1)
    row_of_paper = np.cumsum(has_one) - 1
    vectors = unit_rows(given.astype(np.float32))
    vectors -= vectors[row_of_paper[fitted_on]].mean(axis=0)
    axes = _main_axes(vectors[row_of_paper[fitted_on]])

    meaning = np.empty((len(has_one), axes.shape[1]), np.float32)
    meaning[has_one] = unit_rows(vectors @ axes)
    meaning[~has_one] = space.dense[~has_one] @ _translation(space.dense[fitted_on], meaning[fitted_on])
    dense, broad = (unit_rows(np.hstack([by_words, _WEIGHT * meaning])) for by_words in (space.dense, space.broad))
    return space._replace(dense=dense, broad=broad)


def _main_axes(centred: Floats) -> Floats:
    _, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))  # The weakest first.
    return np.asarray(np.flip(directions, axis=1)[:, :_DIMENSIONS], np.float32)


def _translation(by_words: Floats, meaning: Floats) -> Floats:
    """The linear map that best guesses the second from the first. It stands in for a vector that is not made yet."""
    damping = _RIDGE * np.eye(by_words.shape[1])
    return np.asarray(np.linalg.solve(by_words.T @ by_words + damping, by_words.T @ meaning), np.float32)
