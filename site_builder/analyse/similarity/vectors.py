"""Each paper becomes a vector, so that papers on one subject point the same way.

A paper starts as the counts of its terms, with rare terms weighted up (TF-IDF). An SVD then finds the few dozen
directions in which papers differ most, and a paper's dense vector says how far it goes in each.

Weights and directions are fitted on a sample that one more paper does not change, so a new paper leaves other pages
alone.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Ints, Longs
from site_builder.analyse.similarity.counts import Counts, Sparse, joined

Floats = NDArray[np.float32]
Indexes = NDArray[np.int64]

_LARGEST_SAMPLE = 3000
_FIRST_SETTLED = 50
_SAMPLE_GROWTH = 1.1
_TELLING_WEIGHT = 0.08
_FEWEST_PAPERS_A_TERM = 2
_DIMENSIONS = 44
_SPARE_DIMENSIONS = 12  # These are carried along to make the others more exact.
_POWER_STEPS = 4
_LAST_BROAD_WEIGHT = 0.2
_PAPERS_FOR_HALF_A_MEAN = 20
_NEGLIGIBLE = 1e-9


# These apply where `embed` has made sentence vectors.
_MEANING_DIMENSIONS = 40
_MEANING_WEIGHT = 1.2  # The words have 1.
_FEWEST_VECTORS = 3
_RIDGE = 1.0


class Space(NamedTuple):
    """The first three have a row for each paper."""

    dense: Floats  # A row has length 1, or is all zeros if the paper has no usable word.
    broad: Floats  # Here the finer directions weigh less, since an interest is wider than a paper.
    words: Sparse  # These are the weights of each paper's most telling terms.
    sample: Indexes  # All was fitted on these papers, which are in an order that is as good as random.
    settled: int  # The sample was drawn from so many first papers. The later ones are the newcomers.


def embed(counts: Sequence[Counts], slugs: Sequence[str], is_stable: bool = True) -> Space:
    """Unless `is_stable`, the latest papers are in the sample too."""
    settled = min(len(slugs), _settled_count(len(slugs))) if is_stable else len(slugs)
    sample = _sample_of(slugs[:settled])
    words, _ = joined([batch.stems for batch in counts])
    papers_with_term = weigh_by_rarity(words, sample)
    make_rows_unit(words)
    shared = words[:, np.flatnonzero(papers_with_term >= _FEWEST_PAPERS_A_TERM)]
    words.data[words.data < _TELLING_WEIGHT] = 0
    words.eliminate_zeros()
    vectors = unit_rows(shared @ _axes(shared[sample]))
    fading = np.sqrt(np.linspace(1, _LAST_BROAD_WEIGHT, _DIMENSIONS))[: vectors.shape[1]]
    return Space(_without_what_all_share(vectors, sample), unit_rows(vectors * fading), words, sample, settled)


def _without_what_all_share(vectors: Floats, sample: Indexes) -> Floats:
    """Less of the mean is taken from a few papers, of which each is much of that mean."""
    mean = vectors[sample].sum(axis=0) / (len(sample) + _PAPERS_FOR_HALF_A_MEAN)
    return unit_rows(np.where(vectors.any(axis=1, keepdims=True), vectors - mean, 0))


def _settled_count(papers: int) -> int:
    """Papers come in the order of their arrival. The sample is renewed each time that they have grown by a tenth."""
    settled = _FIRST_SETTLED
    while int(settled * _SAMPLE_GROWTH) <= papers:
        settled = int(settled * _SAMPLE_GROWTH)
    return settled


def _sample_of(slugs: Sequence[str]) -> Indexes:
    hashes = [zlib.crc32(slug.encode(errors="replace")) for slug in slugs]
    return np.argsort(hashes, kind="stable")[:_LARGEST_SAMPLE]


def weigh_by_rarity(counts: Sparse, sample: Indexes) -> Longs:
    """Turn the counts into TF-IDF weights. Return how many papers of the sample have each term."""
    papers_with_term = np.bincount(counts[sample].indices, minlength=counts.shape[1])
    rarity = np.log((2 + len(sample)) / (1 + np.maximum(papers_with_term, 1))).astype(np.float32)
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    return papers_with_term


def row_of_each_value(matrix: Sparse) -> Ints:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def make_rows_unit(matrix: Sparse) -> None:
    row = row_of_each_value(matrix)
    lengths = np.sqrt(np.bincount(row, matrix.data**2)).astype(np.float32)
    matrix.data /= lengths[row]


def _axes(matrix: Sparse) -> Floats:
    """Return the directions in which the rows differ most, by a randomised SVD."""
    paper_count, term_count = matrix.shape
    size = min(_DIMENSIONS + _SPARE_DIMENSIONS, paper_count, term_count)
    if not size:
        return np.zeros((term_count, 1), np.float32)
    transposed = matrix.T.tocsr()
    basis = np.random.default_rng(0).standard_normal((paper_count, size), np.float32)
    for _ in range(_POWER_STEPS):
        basis = _principal(matrix @ (transposed @ basis))
    return _principal(transposed @ basis)[:, :_DIMENSIONS]


def _principal(matrix: Floats) -> Floats:
    """Return orthonormal directions of a tall matrix, the strongest first."""
    precise = matrix.astype(np.float64)
    strengths, directions = np.linalg.eigh(precise.T @ precise)  # The weakest comes first.
    kept = np.flip(np.flatnonzero(strengths > _NEGLIGIBLE * strengths[-1]))
    return np.asarray(precise @ (directions[:, kept] / np.sqrt(strengths[kept])), np.float32)


def unit_rows(matrix: NDArray[np.floating]) -> Floats:
    """Return each row scaled to length 1. A row of zeros stays so."""
    lengths = np.sqrt((matrix * matrix).sum(axis=1, keepdims=True))
    return np.asarray(matrix / np.maximum(lengths, _NEGLIGIBLE), np.float32)


def with_meaning(space: Space, sentence_vectors: Sequence[bytes]) -> Space:
    """Join the words' vectors with the sentence vectors, of which a paper may have an empty one."""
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
    dense, broad = (
        unit_rows(np.hstack([by_words, _MEANING_WEIGHT * meaning])) for by_words in (space.dense, space.broad)
    )
    return space._replace(dense=dense, broad=broad)


def _main_axes(centred: Floats) -> Floats:
    _, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))  # The weakest comes first.
    return np.asarray(np.flip(directions, axis=1)[:, :_MEANING_DIMENSIONS], np.float32)


def _translation(by_words: Floats, meaning: Floats) -> Floats:
    """Return the linear map that best guesses the second from the first.

    It stands in for a vector that is not made yet.
    """
    damping = _RIDGE * np.eye(by_words.shape[1])
    return np.asarray(np.linalg.solve(by_words.T @ by_words + damping, by_words.T @ meaning), np.float32)
