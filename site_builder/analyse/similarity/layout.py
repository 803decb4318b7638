"""Papers are laid out on the map.

A few hundred papers, the landmarks, are placed by t-SNE: step by step, similar papers pull each other closer and all
push each other away. That would be too slow for all papers, so each other one is put among its nearest landmarks.
While the landmarks stay, a new paper thus moves no other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.similarity.nearest import best_columns, nearest
from site_builder.analyse.similarity.vectors import Floats

LANDMARKS = 450
_TINY = 1e-6  # It keeps a divisor from being zero.

# These decide who pulls whom.
_PERPLEXITY = 18  # In effect, a landmark has so many neighbours.
_CONSIDERED_NEIGHBOURS = 3 * _PERPLEXITY
_BELOW_ANY_LIKENESS = -2
_FIRST_SHARPNESS = 16.0
_SHARPNESS_FACTORS = 2.0 ** (2.0 ** np.arange(2, -8, -1))  # 16, 4, 2, 1.41, ...: a binary search by ratios.
_TINY_SHARE = 1e-12  # Zero has no logarithm.

# These decide where the landmarks start.
_FIRST_SPREAD = 0.01
_FIRST_JITTER = 1e-4

# These place the other papers. Distances are in spacings, the usual distance between neighbouring landmarks.
_LANDMARKS_A_PAPER = 6
_LANDMARK_SHARPNESS = 6
_REACH = 3
_FADING_POWER = 4
_JITTER = 0.3
_MARGIN = 0.05  # Around the landmarks, this share of the map is left for the papers beside them.


class _Phase(NamedTuple):
    steps: int
    exaggeration: int  # It strengthens the pull, so that islands form before their insides settle.
    momentum: float


_PHASES = (_Phase(steps=55, exaggeration=4, momentum=0.5), _Phase(steps=165, exaggeration=1, momentum=0.85))
_POINTS_OF_A_FEW = {0: [], 1: [[0.5, 0.5]], 2: [[0.3, 0.5], [0.7, 0.5]]}


def place_landmarks(vectors: Floats) -> Floats:
    """Return points within the unit square. The vectors should be a fair sample."""
    if len(vectors) in _POINTS_OF_A_FEW:
        return np.array(_POINTS_OF_A_FEW[len(vectors)], np.float32).reshape(-1, 2)
    points = _t_sne(vectors)
    centred = points - (points.max(axis=0) + points.min(axis=0)) / 2
    width = 2 * max(float(np.abs(centred).max()), _TINY) / (1 - _MARGIN)
    return np.asarray(0.5 + centred / width, np.float32)


def _t_sne(vectors: Floats) -> Floats:
    affinity = _affinities(vectors)
    points = _first_points(vectors)
    speed = np.zeros_like(points)
    for phase in _PHASES:
        attraction = phase.exaggeration * affinity
        learning_rate = len(vectors) / phase.exaggeration
        for _ in range(phase.steps):
            speed = phase.momentum * speed + learning_rate * _pull(points, attraction)
            points = points + speed
    return np.asarray(points - points.mean(axis=0), np.float32)


def _first_points(vectors: Floats) -> Floats:
    """The points start close together, spread along the two directions in which the vectors differ most."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:2]
    points = _FIRST_JITTER * np.random.default_rng(0).standard_normal((len(vectors), 2), np.float32)
    points[:, : len(axes)] += _FIRST_SPREAD * centred @ axes.T
    return points


def _pull(points: Floats, attraction: Floats) -> Floats:
    """Return the force on each point. Two attract if they are less close than `attraction` asks, and else repel."""
    squares = (points * points).sum(axis=1)
    closeness = 1 / (1 + squares[:, None] + squares - 2 * points @ points.T)  # 1 / (1 + distance²)
    np.fill_diagonal(closeness, 0)
    force = (attraction - closeness / closeness.sum()) * closeness
    return np.asarray(force @ points - force.sum(axis=1, keepdims=True) * points)


def _affinities(vectors: Floats) -> Floats:
    """Return, for each two papers, how likely they are to pick each other as neighbours. All add up to 1."""
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, _BELOW_ANY_LIKENESS)
    near = best_columns(likeness.copy(), min(_CONSIDERED_NEIGHBOURS, len(vectors) - 1))
    distance = 1 - np.take_along_axis(likeness, near, axis=1)
    distance -= distance[:, :1]  # It is counted from the nearest.
    affinity = np.zeros_like(likeness)
    np.put_along_axis(affinity, near, _shares(distance), axis=1)
    return np.asarray((affinity + affinity.T) / (2 * len(vectors)), np.float32)


def _shares(distance: Floats) -> NDArray[np.float64]:
    """Return each neighbour's share of a paper's pull. Shares fall with distance, as sharply as the perplexity asks."""
    paper_count = len(distance)
    wanted_entropy = np.log(min(_PERPLEXITY, paper_count / 3))
    sharpness = np.full((paper_count, 1), _FIRST_SHARPNESS)
    for factor in _SHARPNESS_FACTORS:
        shares: NDArray[np.float64] = np.exp(-sharpness * distance)
        shares /= shares.sum(axis=1, keepdims=True)
        entropy = -(shares * np.log(shares + _TINY_SHARE)).sum(axis=1, keepdims=True)
        sharpness = np.where(entropy > wanted_entropy, sharpness * factor, sharpness / factor)
    return shares


def among_landmarks(vectors: Floats, landmarks: Floats, points: Floats) -> Floats:
    """Return a point for each vector. `points` are those of the landmarks.

    Landmarks count for less the further they lie from the nearest, so that no paper lands between two islands.
    """
    near = nearest(vectors, landmarks, _LANDMARKS_A_PAPER)
    likeness = np.column_stack([(vectors * landmarks[column]).sum(axis=1) for column in near.T])
    area = np.ptp(points, axis=0).prod()
    spacing = float(np.sqrt(area / len(points))) + _TINY
    near_points = points[near]
    from_nearest = np.linalg.norm(near_points - near_points[:, :1], axis=2) / (_REACH * spacing)
    weight = np.exp(_LANDMARK_SHARPNESS * (likeness - likeness[:, :1])) / (1 + from_nearest**_FADING_POWER)
    placed = (near_points * weight[..., None]).sum(axis=1) / weight.sum(axis=1, keepdims=True)
    jitter = _JITTER * spacing * np.random.default_rng(0).standard_normal(placed.shape)
    return np.asarray(placed + jitter, np.float32).clip(0, 1)
