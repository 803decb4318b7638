"""Latent semantic vectors: TF-IDF, reduced by an SVD.

Everything is fitted on a sample that one more paper does not change, so a new paper leaves other pages alone.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from site_builder.analyse.corpus import Corpus, Field

Floats = NDArray[np.float32]
Indexes = NDArray[np.int64]

_DIMENSIONS = 36
_SAMPLE = 3000
_POWER_STEPS = 4
_TELLING_WEIGHT = 0.08
_SAMPLE_GROWTH = 1.1


class Space(NamedTuple):
    """A row for each paper: `dense` of length 1, or zeros if it has no usable word; `words` with its telling words."""

    dense: Floats
    words: "csr_array[np.float32]"
    sample: Indexes


def stable_sample(slugs: Sequence[str]) -> Indexes:
    """Papers come in the order of their arrival. The sample is renewed each time that they have grown by a tenth."""
    settled = min(len(slugs), 50)
    while int(settled * _SAMPLE_GROWTH) <= len(slugs) and settled >= 50:
        settled = int(settled * _SAMPLE_GROWTH)
    return np.argsort([zlib.crc32(slug.encode()) for slug in slugs[:settled]], kind="stable")[:_SAMPLE]


def unit_rows(matrix: NDArray[np.floating]) -> Floats:
    lengths = np.sqrt((matrix * matrix).sum(axis=1, keepdims=True))
    return np.asarray(matrix / np.maximum(lengths, 1e-9), np.float32)


def _term_counts(corpus: Corpus) -> "csr_array[np.float32]":
    usable = ~corpus.is_stop & np.array([len(term) > 1 and not term.isdigit() for term in corpus.terms], bool)
    blocks = []
    for batch, term_of_word in zip(corpus.batches, corpus.term_of_word, strict=True):
        term = term_of_word[batch.word]
        kept = usable[term] & (batch.field % 8 <= Field.KEYWORDS)
        field = batch.field[kept]
        packed = np.sort(
            (batch.paper[kept].astype(np.int64) << 33) | (term[kept].astype(np.int64) << 1) | (field % 8 == Field.TITLE)
        )
        firsts = np.flatnonzero(np.diff(packed >> 1, prepend=-1))
        counts = np.add.reduceat(1 + (packed & 1), firsts) if len(firsts) else firsts
        rows = np.searchsorted(packed[firsts] >> 33, np.arange(batch.papers + 1)).astype(np.int32)
        columns = (packed[firsts] >> 1 & 0xFFFFFFFF).astype(np.int32)
        blocks.append(csr_array((counts.astype(np.float32), columns, rows), shape=(batch.papers, len(corpus.terms))))
    return csr_array(vstack(blocks, format="csr")) if blocks else csr_array((0, 0), dtype=np.float32)


def embed(corpus: Corpus, slugs: Sequence[str]) -> Space:
    sample = stable_sample(slugs)
    words = _term_counts(corpus)
    frequency = np.bincount(words[sample].indices, minlength=words.shape[1])
    rarity = (1 + np.log((1 + len(sample)) / (1 + np.maximum(frequency, 1)))).astype(np.float32)
    words.data = (1 + np.log(words.data)) * rarity[words.indices]
    row = np.repeat(np.arange(len(slugs), dtype=np.int32), np.diff(words.indptr))
    words.data /= np.sqrt(np.bincount(row, words.data**2)).astype(np.float32)[row]
    shared = words[:, np.flatnonzero(frequency >= 2)]
    words.data *= words.data >= _TELLING_WEIGHT
    words.eliminate_zeros()
    return Space(unit_rows(shared @ _axes(shared[sample])), words, sample)


def _axes(matrix: "csr_array[np.float32]") -> Floats:
    """The leading right singular vectors, by randomised subspace iteration."""
    size = min(_DIMENSIONS + 16, *matrix.shape)
    if not size:
        return np.zeros((matrix.shape[1], 1), np.float32)
    transposed = matrix.T.tocsr()
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], size), np.float32)
    for _ in range(_POWER_STEPS):
        basis = _principal(matrix @ (transposed @ basis))
    return _principal(transposed @ basis)[:, :_DIMENSIONS]


def _principal(matrix: Floats) -> Floats:
    """Orthonormal directions of a tall matrix, the strongest first."""
    wide = matrix.astype(np.float64)
    strengths, directions = np.linalg.eigh(wide.T @ wide)
    kept = np.flatnonzero(strengths > 1e-9 * strengths[-1])[::-1]
    return np.asarray(wide @ (directions[:, kept] / np.sqrt(strengths[kept])), np.float32)


def best_columns(scores: Floats, count: int) -> Indexes:
    """For each row the columns with the highest scores, best first. It spoils `scores`."""
    rows = np.arange(len(scores))
    best = np.empty((len(scores), min(count, scores.shape[1])), np.int64)
    for rank in range(best.shape[1]):  # For a few of many, repeated argmax beats argpartition.
        best[:, rank] = scores.argmax(axis=1)
        scores[rows, best[:, rank]] = -np.inf
    return best


def nearest(vectors: Floats, targets: Floats, count: int) -> Indexes:
    blocks = (vectors[start : start + 256] @ targets.T for start in range(0, len(vectors), 256))
    return np.concatenate([best_columns(block, count) for block in blocks])


def k_means(vectors: Floats, centres: Floats, rounds: int) -> Floats:
    """Move the centres, on the unit sphere, until they rest or the rounds are up."""
    for _ in range(rounds):
        cell = (vectors @ centres.T).argmax(axis=1)
        members = csr_array((np.ones(len(cell), np.float32), (cell, np.arange(len(cell)))), (len(centres), len(cell)))
        moved = unit_rows(members @ vectors)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres
