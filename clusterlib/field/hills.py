"""Which peaks are real: the formulas behind FieldPeaks, in plain NumPy (lesson 08).

``distances`` and ``neighbours`` have one row per point, and list its nearest other points, nearest first.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from clusterlib._base.rows import weighted_median
from clusterlib._base.ties import TIE, first_largest
from clusterlib._base.types import Array, Indices, Mask

LINKS = 10  # neighbours that each point is linked to
LADDER = (8, 16, 32)  # neighbours that its spacing is measured over
NEAR = 20  # neighbours that the dimension is measured over, as Levina and Bickel advise
SMALL = 0.3  # added to scores before their ratio is taken, so that two tiny ones make no gap
DUST = np.log(LINKS / 2) / 5  # what five points score in a flat field, where a link sags by a fifth
WIDE_GAP = 5  # spacings: 15 steps along a line, a gap that one step in e^15 makes by chance
SHAPE_POINTS, PROBES = 400, 60  # points that show the overall shape, and those of them that it is seen from
CHANCE = (0.57, 2.19, -1.0, 4.44)  # the bar of `evidence`, as benchmarks/one_cloud.py fits it
LOWEST_BAR = 0.25  # what single clouds reach in many columns, however many rows they have


class Links(NamedTuple):
    """Pairs of points, the distance between them, and whether each is a neighbour of the other."""

    ends: Indices
    length: Array
    mutual: Mask


def at_most_a_fifth(count: int, n: int) -> int:
    """Limit a number of neighbours to a fifth of the points, so that it stays within one cluster."""
    return min(count, max(1, n // 5))


def ladder(n: int) -> list[int]:
    """The numbers of neighbours to try on n points: never more than a fifth of them."""
    return [count for count in LADDER if count <= n // 5] or [at_most_a_fifth(n, n)]


def dimension(distances: Array) -> float:
    """ν, the dimension that the points really fill, from how their distances grow (Levina and Bickel).

    In dimension ν, the mean of ln(r_last / r_j) over the nearer neighbours j is 1/ν.
    """
    if distances.shape[1] < 3:
        return 1.0
    near = distances[:: 1 + len(distances) // (2 * SHAPE_POINTS), :NEAR]
    return _from_growth(np.log(near[:, -1:] / near[:, :-1]).mean(axis=1))


def overall_dimension(X: Array) -> float:
    """The dimension as seen from afar: near 1 for a long cloud or a ring, however thick it is close up.

    In dimension ν, a ball that holds half of the points is 4^(1/ν) times as wide as one with an eighth.
    """
    sample = X[:: 1 + len(X) // SHAPE_POINTS]
    half, eighth = len(sample) // 2, max(1, len(sample) // 8)
    if half <= eighth:
        return 1.0
    distances = np.sort(cdist(sample[:: 1 + len(sample) // PROBES], sample), axis=1)
    return _from_growth(np.log(distances[:, half] / distances[:, eighth]) / np.log(half / eighth))


def _from_growth(growths: Array) -> float:
    """One dimension, from 1 to 100, out of each point's estimate of 1/ν."""
    return 1 / float(np.clip(np.median(growths), 1 / 100, 1))


def spacings(distances: Array, neighbours: Indices, masses: Array, nu: float) -> Array:
    """r_i, the mean distance to the neighbours. Where points stand for several rows, it shrinks to suit."""
    q = neighbours.shape[1]  # a product with q ones adds up short rows faster than `sum` does
    crowd = (masses + masses[neighbours] @ np.ones(q)) / (1 + q) if np.ptp(masses) else masses[0]
    return distances @ np.ones(q) / q / crowd ** (1 / max(nu, 2))


def softened_potential(r: Array, masses: Array) -> Array:
    """φ_i = σ² / (r_i² + σ²), with σ the median spacing.

    Where points are sparse this follows their density. Where they are crowded it levels off at 1, so
    that ripples on a high plateau do not pass for peaks.
    """
    sigma = weighted_median(r, masses)
    return 1 / (1 + (r / sigma) ** 2)


def neighbour_links(distances: Array, neighbours: Indices) -> Links:
    """Link each point to its neighbours, once per pair."""
    n, count = neighbours.shape
    i, j, length = np.repeat(np.arange(n), count), neighbours.ravel(), distances.ravel()
    # j lists i too if i comes no later than j's last neighbour: by distance, and then by row.
    reach = distances[:, -1].take(j)
    mutual = (length < reach * (1 - TIE)) | ((length <= reach * (1 + TIE)) & (i <= neighbours[:, -1].take(j)))
    once = np.flatnonzero(~mutual | (i < j))
    return Links(np.column_stack([i.take(once), j.take(once)]), length.take(once), mutual.take(once))


def sag(links: Links, r: Array, nu: float) -> Array:
    """The factor by which the field falls along each link, below the lower of its two ends.

    It is 1 / (1 + (L/2)² / (r_i r_j)) at the middle of a link of length L. A link that only one end
    knows of probably crosses an edge, and counts as half as dense.
    """
    i, j = links.ends.T
    return np.where(links.mutual, 1, 0.5 ** (2 / max(nu, 2))) / (1 + (links.length / 2) ** 2 / (r[i] * r[j]))


def link_levels(links: Links, phi: Array, sags: Array) -> Array:
    """s, the water level below which each link is dry."""
    i, j = links.ends.T
    return np.minimum(phi[i], phi[j]) * sags


def excess_mass(phi: Array, level: float, masses: Array | float = 1.0) -> float:
    """E = Σ m_i (1 - s/φ_i) over a hill's points: the part of its mass that stands above the level s."""
    return float((masses * (1 - level / phi)).sum())


def hill_score(mass: Array, excess: Array) -> Array:
    """(E/M) ln M: the share of a hill above its saddle, weighted gently by the hill's size."""
    return excess / mass * np.log(np.maximum(mass, 1))


def drops(scores: Array) -> Array:
    """ln of the ratio between successive scores, for k = 2, 3, ..., averaged over the ladder.

    ``scores`` has one row per rung, in falling order. Cutting at the first k - 1 saddles makes k clusters.
    """
    return -np.diff(np.log(scores + SMALL), append=np.log(SMALL)).mean(axis=0)


def weighted_drops(drops: Array) -> Array:
    """drop_k ln(k + 1). Chance drops shrink down a sorted list, so later ones weigh more."""
    return drops * np.log(np.arange(len(drops)) + 3)


def clearest_k(drops: Array) -> int:
    """The k with the largest weighted drop."""
    return 2 + first_largest(weighted_drops(drops))


def evidence(scores: Array, drops: Array, n: float, overall: float) -> float:
    """The best score times the best weighted drop, as a multiple of what one cloud of n rows seldom reaches.

    Above 1 there is more than one cluster. Chance cuts deeper valleys where there are fewer ways round
    them, so the bar is higher where the ``overall`` dimension is low, and where the rows are few.
    """
    a, b, c, d = CHANCE
    bar = max(LOWEST_BAR, np.exp(a + b / overall**2 + d / n) * np.log(n) ** c)
    return float(scores[:, 0].mean() * weighted_drops(drops).max() / bar)


def well_separated(X: Array, labels: Indices, links: Links, r: Array) -> bool:
    """Whether each link between clusters dwarfs the spacing at its ends, or outspans every cluster (Dunn).

    Scores level off as a gap widens. So along a line, or among few rows, only this tells a gap from chance.
    """
    sizes, (i, j) = np.bincount(labels), links.ends.T
    means = np.column_stack([np.bincount(labels, column) for column in X.T]) / sizes[:, None]
    width = 2 * np.linalg.norm(X - means[labels], axis=1).max()
    wide = links.length > np.minimum(WIDE_GAP * np.maximum(r[i], r[j]), width)
    return bool(sizes.min() > 1 and wide[labels[i] != labels[j]].all())


def agreement(a: Indices, b: Indices) -> float:
    """The adjusted Rand index of two partitions, without the input checks that slow scikit-learn's."""
    overlaps = np.unique(a * len(b) + b, return_counts=True)[1]
    in_a, in_b, in_both = (
        float(sizes @ (sizes - 1)) / (len(a) * (len(a) - 1))
        for sizes in (np.bincount(a), np.bincount(b), overlaps)
    )
    room = (in_a + in_b) / 2 - in_a * in_b
    return (in_both - in_a * in_b) / room if room else 1.0


def most_typical(partitions: list[Indices]) -> int:
    """Which partition agrees best with the others."""
    table = np.zeros((len(partitions), len(partitions)))
    for p, q in zip(*np.triu_indices(len(partitions), 1), strict=True):
        table[p, q] = table[q, p] = agreement(partitions[p], partitions[q])
    return first_largest(table.sum(axis=1))


def noise(r: Array, labels: Indices, masses: Array) -> Mask:
    """Points whose spacing is over twice the geometric mean of their cluster's."""
    typical = np.exp(np.bincount(labels, masses * np.log(r)) / np.bincount(labels, masses))
    return r > 2 * typical[labels]
