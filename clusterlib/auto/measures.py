"""The measures by which AutoCluster compares clusterings without labels, in plain NumPy (lesson 12).

``distances`` and ``neighbours`` have one row per point, and list its nearest other points, nearest first.
"""

from math import lgamma

import numpy as np

from clusterlib._base.ties import TIE
from clusterlib._base.types import Array, Indices
from clusterlib.field.hills import overall_dimension

CURVE = 1.25  # the overall dimension of simulated arcs and rings stays below this


def normalised_cut(labels: Indices, links: Indices, weights: Array) -> float:
    """Σ over the clusters of the share of their links that lead out (Shi and Malik). Lower is better.

    With links between mutual neighbours only, a small group far away has none that lead out, and adds 0.
    """
    start, end = labels[links].ravel(), labels[links[:, ::-1]].ravel()  # each link, in both directions
    strength = weights[links].prod(axis=1).repeat(2)
    volume, cut = np.bincount(start, strength), np.bincount(start, strength * (start != end))
    return float((cut[volume > 0] / volume[volume > 0]).sum())


def misfit(log_density: Array, distances: Array, neighbour_weights: Array, weights: Array, D: int) -> float:
    """The mean of ln(f / model), an estimate of the Kullback-Leibler divergence of the data from a model.

    f is the share of the data in the ball that reaches a row's last neighbour, over that ball's volume
    (Kozachenko and Leonenko). The last neighbour lies on the edge, so it counts half.
    """
    share = (neighbour_weights.sum(axis=1) - neighbour_weights[:, -1] / 2) / weights.sum()
    log_volume = D * np.log(np.sqrt(np.pi) * distances[:, -1]) - lgamma(D / 2 + 1)
    return float(np.average(np.log(share) - log_volume - log_density, weights=weights))


def modularity(labels: Indices, neighbours: Indices, weights: Array) -> float:
    """The share of neighbours in the same cluster, less what chance would give (Newman and Girvan)."""
    together = np.average((labels[neighbours] == labels[:, None]).mean(axis=1), weights=weights)
    return float(together - np.square(np.bincount(labels, weights) / weights.sum()).sum())


def along_a_curve(X: Array) -> bool:
    """Whether the rows form a bent line, such as an arc or a ring.

    Stretched until its first two principal axes are equally wide, a straight cloud fills a plane,
    however thin it was. A curve stays a curve.
    """
    U, spreads, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return X.shape[1] > 1 and spreads[1] > TIE * spreads[0] and overall_dimension(U[:, :2]) < CURVE
