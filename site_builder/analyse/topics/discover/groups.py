"""A collection is cut into groups of similar papers.

k-means gives other groups from each random start, so papers are grouped once more by how often it put them together.
Last, each paper moves to the group whose words it has too.
"""

import numpy as np

from site_builder.analyse.similarity.likeness import Likeness
from site_builder.analyse.similarity.nearest import k_means
from site_builder.analyse.similarity.related import blended, related
from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, embed, unit_rows, with_meaning

NO_GROUP = -1
_OWN_WEIGHT = 5  # A related paper has 1.
_LARGEST_SAMPLE = 8000
_STARTS = 16
_SETTLING_ROUNDS = 4
_WORDS_WEIGHT = 3  # A paper has few of its group's words, so these products are small.
_ROUNDS = 60
_DRAWS_A_CENTRE = 4
_NO_DISTANCE = 1e-4
_WORDS_BESIDE_MEANING = 0.6


def group(likeness: Likeness, count: int) -> Indexes:
    """Return each paper's group, or NO_GROUP for a paper with no usable word."""
    space = _space(likeness)
    has_words = space.dense.any(axis=1)
    if not has_words.any():
        return np.full(len(space.dense), NO_GROUP)
    agreed = _agreed(blended(space.dense, related(space), _OWN_WEIGHT), np.flatnonzero(has_words), count)
    return np.where(has_words, _settled(space, agreed, count), NO_GROUP)


def _space(likeness: Likeness) -> Space:
    """Sentence vectors count for more here than among related papers, since a subject is wider than its words."""
    sentence_vectors = likeness.sentence_vectors()
    if not sentence_vectors:
        return likeness.space
    by_words = embed(likeness.counts, likeness.slugs)
    space = with_meaning(by_words._replace(dense=_WORDS_BESIDE_MEANING * by_words.dense), sentence_vectors)
    return space._replace(dense=unit_rows(space.dense))


def _agreed(vectors: Floats, usable: Indexes, count: int) -> Indexes:
    """Return the groups on which many runs of k-means agree."""
    random = np.random.default_rng(0)
    sample = random.permutation(usable)[:_LARGEST_SAMPLE]
    runs = [(vectors @ centres.T).argmax(axis=1) for centres in _tries(vectors[sample], count, random)]
    votes = unit_rows(np.hstack([_as_columns(groups, count) for groups in runs]))

    def fit(centres: Floats) -> float:
        return float((votes[sample] @ centres.T).max(axis=1).sum())

    return np.asarray((votes @ max(_tries(votes[sample], count, random), key=fit).T).argmax(axis=1))


def _as_columns(groups: Indexes, count: int) -> Floats:
    """Return a row for each paper, with a 1 in its group's column."""
    return np.eye(count, dtype=np.float32)[groups]


def _settled(space: Space, groups: Indexes, count: int) -> Indexes:
    for _ in range(_SETTLING_ROUNDS):
        members = _as_columns(groups, count)
        by_vectors = space.dense @ unit_rows(members.T @ space.dense).T
        by_words = space.words @ unit_rows((space.words.T @ members).T).T
        groups = (by_vectors + _WORDS_WEIGHT * by_words).argmax(axis=1)
    return groups


def _tries(vectors: Floats, count: int, random: np.random.Generator) -> list[Floats]:
    """Return the centres that k-means finds from each of several starts."""
    return [k_means(vectors, _first_centres(vectors, count, random), _ROUNDS) for _ in range(_STARTS)]


def _first_centres(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    """As in k-means++, each further centre is drawn from far away, and is the best of a few draws."""
    centres = [vectors[random.integers(len(vectors))]]
    # Each vector is so far from its nearest centre.
    distance = np.maximum(1 - vectors @ centres[0], 0).astype(np.float64)
    while len(centres) < count and distance.sum() > _NO_DISTANCE:
        drawn = vectors[random.choice(len(vectors), _DRAWS_A_CENTRE, p=distance / distance.sum())]
        distance_with = np.minimum(distance, np.maximum(1 - drawn @ vectors.T, 0))
        best = int(distance_with.sum(axis=1).argmin())
        centres.append(drawn[best])
        distance = distance_with[best]
    return np.array(centres)
