"""A paper's taste is what recommendations go by: its broad subject, from its dense vector, and its own words.

The dense vectors are made of stems and lose rare words. So here the words stay as they are written, which also keeps
"a review" apart from "code reviews".
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Ints, Longs
from site_builder.analyse.similarity.counts import Counts, Sparse, joined
from site_builder.analyse.similarity.vectors import (
    Floats,
    Space,
    make_rows_unit,
    row_of_each_value,
    unit_rows,
    weigh_by_rarity,
)

# These decide how much a browser has to load.
WEIGHT_BITS = 2
_CODE_BITS = 14
_COMMON_WORDS = 2 ** (_CODE_BITS - 1)  # These have a code each, and the other half of the codes is shared out by hash.
_WORDS_A_PAPER = 24
_SUBJECT_LEVELS = 2  # A number of the usual size is rounded to this.
_FAVOUR_FOR_COMMON = 0.3  # A word that hardly another paper has would waste its place.
_PRIORITY_BITS = 24
_PAPERS_AT_ONCE = 250  # It keeps the arrays small.


class Tastes(NamedTuple):
    """Each paper has a row in both, of length 1 or all zeros."""

    subjects: Floats  # It says how the paper differs from the average one.
    words: Sparse


class SmallTastes(NamedTuple):
    """These take some 50 bytes a paper, and one more paper leaves the others' rows as they are."""

    subjects: NDArray[np.int8]
    codes: Ints  # They stand for the paper's best words, in rising order.
    weights: Ints  # Each code has one. It is 0 in an empty place.

    def unpacked(self) -> Tastes:
        from scipy.sparse import csr_array

        row, place = np.nonzero(self.weights)
        weights = self.weights[row, place].astype(np.float32)
        words = csr_array((weights, (row, self.codes[row, place])), shape=(len(self.codes), 2**_CODE_BITS))
        make_rows_unit(words)
        return Tastes(unit_rows(self.subjects.astype(np.float32)), words)


def tastes(counts: Sequence[Counts], space: Space) -> Tastes:
    words, _ = joined([batch.words for batch in counts])
    papers_with_word = weigh_by_rarity(words, np.arange(words.shape[0]))
    words = words[:, np.flatnonzero(papers_with_word > 1)]
    make_rows_unit(words)
    return Tastes(_subjects(space), words)


def small_tastes(counts: Sequence[Counts], space: Space) -> SmallTastes:
    words, checksums = joined([batch.words for batch in counts])
    papers_with_word = weigh_by_rarity(words, space.sample)
    # A word that is too new for the sample counts from the second paper that has it.
    row, first_paper = row_of_each_value(words), np.full(words.shape[1], words.shape[0], np.int32)
    np.minimum.at(first_paper, words.indices, row)
    words.data *= (papers_with_word[words.indices] > 1) | (row > first_paper[words.indices])
    words.eliminate_zeros()
    subjects = np.rint(_SUBJECT_LEVELS * space.broad.shape[1] ** 0.5 * _subjects(space)).astype(np.int8)
    favour, code_of_word = np.maximum(papers_with_word, 1) ** _FAVOUR_FOR_COMMON, _codes(checksums, papers_with_word)
    starts = range(0, max(1, words.shape[0]), _PAPERS_AT_ONCE)
    parts = [_best_words(words[start : start + _PAPERS_AT_ONCE], favour, code_of_word) for start in starts]
    return SmallTastes(subjects, *map(np.concatenate, zip(*parts, strict=True)))


def _subjects(space: Space) -> Floats:
    average = space.broad[space.sample].sum(axis=0) / max(1, len(space.sample))
    return unit_rows(np.where(space.broad.any(axis=1, keepdims=True), space.broad - average, 0))


def _codes(checksums: Longs, papers_with_word: Longs) -> Longs:
    """The commonest words get the lowest codes, which compress best."""
    common = np.argsort(-papers_with_word, kind="stable")[: min(_COMMON_WORDS, np.count_nonzero(papers_with_word > 1))]
    codes = _COMMON_WORDS + checksums % _COMMON_WORDS
    codes[common] = np.arange(len(common))
    return np.asarray(codes, np.int64)


def _best_words(words: Sparse, favour: NDArray[np.float64], code_of_word: Longs) -> tuple[Ints, Ints]:
    """Return the codes and the weights of `SmallTastes`."""
    row, word = row_of_each_value(words), words.indices
    priority = words.data * favour[word]
    # One number holds the three keys, since numpy sorts numbers many times faster than rows.
    lateness = ((2**_PRIORITY_BITS - 1) / (1 + priority)).astype(np.int64)
    order = np.argsort((row.astype(np.int64) << _PRIORITY_BITS | lateness) << _CODE_BITS | code_of_word[word])
    place = np.arange(len(row)) - words.indptr[row]
    is_kept = place < _WORDS_A_PAPER
    cells, best, shape = (row[is_kept], place[is_kept]), order[is_kept], (words.shape[0], _WORDS_A_PAPER)
    codes, weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    codes[cells], weights[cells] = code_of_word[word[best]], words.data[best]
    levels = np.rint((2**WEIGHT_BITS - 1) * weights / weights.max(axis=1, keepdims=True, initial=1e-6))
    levels = np.maximum(levels, weights > 0).astype(np.int32)
    codes, levels = np.divmod(np.sort(codes << WEIGHT_BITS | levels, axis=1), 2**WEIGHT_BITS)
    levels[:, :-1][codes[:, :-1] == codes[:, 1:]] = 0  # Of two words with one code, the weightier stays.
    return codes, levels
