"""The fast forms of ``clusterlib.kmeans``. None holds an n x k array."""

import math
from typing import NamedTuple

import numpy as np

from clusterlib._base.progress import progress
from clusterlib._base.ties import TIE, first_largest
from clusterlib._base.types import Array, Indices
from clusterlib._fast.basics import BLOCK, FIRST, distances_to, gather, kernel, unsigned
from clusterlib._fast.threads import in_pieces

PIECE = 32_768  # rows: a smaller piece of this work would not pay for starting a thread


class Nearest(NamedTuple):
    """Each point's nearest centre, its distance to it, and its distance to the second nearest."""

    labels: Indices
    own: Array
    far: Array


def nearest_centres(X: Array, Y: Array) -> Nearest:
    """``assign``, with the distances to the two nearest centres."""
    n, rows, Y = len(X), np.arange(len(X)), np.require(Y, np.float64, ["C", "W"])
    found = Nearest(np.empty(n, np.int64), np.empty(n), np.empty(n))
    in_pieces(lambda part: _two_nearest(X, rows[part], Y, *found), n, PIECE, "nearest centres")
    return found


@kernel
def _two_nearest(X: Array, rows: Indices, Y: Array, labels: Indices, own: Array, far: Array) -> None:
    columns, d2 = np.empty((X.shape[1], BLOCK)), np.empty(BLOCK)
    best, least, second = np.empty(BLOCK, np.int64), np.empty(BLOCK), np.empty(BLOCK)
    for start in range(0, len(rows), BLOCK):
        count = gather(X, rows, start, columns)
        for p in range(count):
            best[p], least[p], second[p] = 0, np.inf, np.inf
        for j in range(len(Y)):
            distances_to(columns, FIRST, count, Y, j, d2)
            for p in range(count):
                new, old = d2[p], least[p]
                best[p] = max(best[p], j * (new < old * (1 - TIE)))  # j only grows, so this is `j if nearer`
                least[p], second[p] = min(new, old), min(second[p], max(new, old))
        for p in range(count):
            least[p], second[p] = math.sqrt(least[p]), math.sqrt(second[p])
        for p in range(count):
            i = unsigned(rows[start + p])
            labels[i], own[i], far[i] = best[p], least[p], second[p]


def lloyd(
    X: Array, Y: Array, steps: int = 300, weights: Array | None = None, least_gain: float = 0.0
) -> tuple[Array, Indices]:
    """The last centres of ``lloyd_path``, and their labels.

    It stops early once a step lowers the squared error by ``least_gain`` or less. A centre that ends with
    no point moves to the worst-served point, and the steps begin again, unless no point is left to serve.
    """
    Y, weights = np.array(Y, np.float64, order="C"), np.ones(len(X)) if weights is None else weights
    for _ in range(len(Y) + 1):
        labels, own, far = nearest_centres(X, Y)
        for _ in progress(range(steps), "k-means", delay=1):
            if _lloyd_step(X, weights, Y, labels, own, far) <= least_gain:
                break
        sizes = np.bincount(labels, minlength=len(Y))
        if sizes.all() or not (own := nearest_centres(X, Y).own).any():
            break
        for j in np.flatnonzero(sizes == 0):
            Y[j] = X[first_largest(own)]
            own = np.minimum(own, nearest_centres(X, Y[j : j + 1]).own)
    return Y, labels


@kernel
def cluster_means(X: Array, labels: Indices, Y: Array, weights: Array) -> tuple[Array, Array]:
    """The mean of each cluster, and its mass. A centre that owns no point stays where it is in Y."""
    k, D = Y.shape
    means, offsets, mass = np.empty((k, D)), np.zeros((k, D)), np.zeros(k)
    for i in range(len(X)):
        j = unsigned(labels[i])
        if not mass[j]:  # measured from its first member, a cluster's sums keep their digits
            for c in range(D):
                means[j, c] = X[i, c]
        mass[j] += weights[i]
        for c in range(D):
            offsets[j, c] += weights[i] * (X[i, c] - means[j, c])
    for j in range(k):
        for c in range(D):
            means[j, c] = means[j, c] + offsets[j, c] / mass[j] if mass[j] else Y[j, c]
    return means, mass


@kernel
def _lloyd_step(X: Array, weights: Array, Y: Array, labels: Indices, own: Array, far: Array) -> float:
    """Move the centres to their means, and renew the labels. Returns the error that the move saved.

    ``own`` and ``far`` become bounds: a distance changes by no more than its centre moves. While
    own < far, a point's label cannot have changed, so most points are skipped (Hamerly, 2010).
    """
    means, mass = cluster_means(X, labels, Y, weights)
    moved, farthest, gain = np.zeros(len(Y)), 0.0, 0.0
    for j in range(len(Y)):
        for c in range(X.shape[1]):
            moved[j] += (means[j, c] - Y[j, c]) ** 2
            Y[j, c] = means[j, c]
        gain += mass[j] * moved[j]
        moved[j] = math.sqrt(moved[j])
        farthest = max(farthest, moved[j])
    doubtful, count = np.empty(len(X), np.int64), 0
    for i in range(len(X)):
        own[i] += moved[unsigned(labels[i])]
        far[i] -= farthest
        doubtful[unsigned(count)] = i
        count += own[i] >= far[i] * (1 - TIE)
    _two_nearest(X, doubtful[:count], Y, labels, own, far)
    return gain
