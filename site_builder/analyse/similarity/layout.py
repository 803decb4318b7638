"""Places on the map: t-SNE for a few hundred landmarks, and every other paper among its nearest landmarks."""

import numpy as np

from site_builder.analyse.similarity.vectors import Floats, best_columns, nearest

_LANDMARKS = 450
_STEPS = 220
_PERPLEXITY = 18


def lay_out(vectors: Floats) -> Floats:
    """Points within the unit square. The first vectors, which are the landmarks, should be a fair sample."""
    if len(vectors) < 3:
        return np.array([[0.5, 0.5]] if len(vectors) == 1 else [[0.3, 0.5], [0.7, 0.5]], np.float32)[: len(vectors)]
    landmarks = vectors[:_LANDMARKS]
    points = _t_sne(landmarks)
    if len(vectors) > _LANDMARKS:
        points = np.concatenate([points, _among(vectors[_LANDMARKS:], landmarks, points)])
    points = points - (points.max(axis=0) + points.min(axis=0)) / 2
    return np.asarray(0.5 + points / (2 * max(float(np.abs(points).max()), 1e-6)), np.float32)


def _affinities(vectors: Floats) -> Floats:
    """How likely each paper is to pick each other as its neighbour."""
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, -2)
    near = best_columns(likeness.copy(), min(3 * _PERPLEXITY, len(vectors) - 1))
    distance = 1 - np.take_along_axis(likeness, near, 1)
    distance -= distance[:, :1]
    wanted, sharpness = np.log(min(_PERPLEXITY, len(vectors) / 3)), np.full((len(vectors), 1), 16.0)
    for step in 2.0 ** (2.0 ** np.arange(2, -8, -1)):
        shares = np.exp(-sharpness * distance)
        shares /= shares.sum(axis=1, keepdims=True)
        entropy = -(shares * np.log(shares + 1e-12)).sum(axis=1, keepdims=True)
        sharpness = np.where(entropy > wanted, sharpness * step, sharpness / step)
    affinity = np.zeros_like(likeness)
    np.put_along_axis(affinity, near, shares, 1)
    return np.asarray((affinity + affinity.T) / (2 * len(vectors)), np.float32)


def _t_sne(vectors: Floats) -> Floats:
    affinity = _affinities(vectors)
    centred = vectors - vectors.mean(axis=0)
    points = 1e-4 * np.random.default_rng(0).standard_normal((len(vectors), 2), np.float32)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    points[:, : len(axes)] += 0.01 * centred @ axes.T
    speed = np.zeros_like(points)
    for step in range(_STEPS):
        early = step < _STEPS // 4
        squares = (points * points).sum(axis=1)
        closeness = 1 / (1 + squares[:, None] + squares - 2 * points @ points.T)
        np.fill_diagonal(closeness, 0)
        force = ((4 if early else 1) * affinity - closeness / closeness.sum()) * closeness
        pull = force @ points - force.sum(axis=1, keepdims=True) * points
        speed = (0.5 if early else 0.85) * speed + len(vectors) / (4 if early else 1) * pull
        points = points + speed
    return np.asarray(points - points.mean(axis=0), np.float32)


def _among(vectors: Floats, landmarks: Floats, points: Floats) -> Floats:
    """Landmarks count for less the further they lie from the nearest, so that no paper lands between two islands."""
    near = nearest(vectors, landmarks, 6)
    likeness = np.column_stack([(vectors * landmarks[column]).sum(axis=1) for column in near.T])
    spacing = float(np.sqrt(np.ptp(points, axis=0).prod() / len(points))) + 1e-6
    away = np.linalg.norm(points[near] - points[near[:, :1]], axis=2) / (3 * spacing)
    weight = np.exp(6 * (likeness - likeness[:, :1])) / (1 + away**4)
    placed = (points[near] * weight[..., None]).sum(axis=1) / weight.sum(axis=1, keepdims=True)
    return np.asarray(placed + 0.3 * spacing * np.random.default_rng(0).standard_normal(placed.shape), np.float32)
