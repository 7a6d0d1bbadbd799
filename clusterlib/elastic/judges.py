"""Which k a mixture should have: three judges and their vote, in plain NumPy (lesson 11)."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ward

from clusterlib._base.ties import first_largest
from clusterlib._base.types import Array, Indices
from clusterlib.elastic.sample import Sample
from clusterlib.elastic.student import Mixture, energies, responsibilities, squared_mahalanobis
from clusterlib.kmeans import squared_distances


class Candidate(NamedTuple):
    """A mixture, its labels for the sample, and each judge's mark. Larger is better."""

    mixture: Mixture
    labels: Indices
    silhouette: float
    bic: float
    icl: float


def rms_silhouette(X: Array, weights: Array, labels: Indices, blur: float = 0.0) -> float:
    """Rousseeuw's mean of (b - a) / max(a, b), with root-mean-square distances in place of mean ones.

    The mean squared distance from x to a cluster is ‖x - y‖² plus the cluster's variance, so no pair of rows
    is ever measured. ``blur`` is the variance that rounding hid. A row alone in its cluster scores 0.
    """
    belonging = weights[:, None] * np.eye(labels.max() + 1)[labels]
    sizes, own = belonging.sum(axis=0), (np.arange(len(X)), labels)
    d2 = squared_distances(X, belonging.T @ X / sizes[:, None])
    distances = np.sqrt(d2 + (belonging * d2).sum(axis=0) / sizes + blur)
    a = distances[own] * np.sqrt(sizes / np.maximum(sizes - 1, 1))[labels]  # x is not its own neighbour
    distances[own] = np.inf
    b = distances.min(axis=1)
    return float(np.average((b - a) / np.maximum(a, b) * (sizes[labels] > 1), weights=weights))


def schwarz(mean_energy: float, parameters: float, n: int) -> float:
    """The log-likelihood of n rows, less ½ ln n for each parameter."""
    return float(-n * mean_energy - parameters / 2 * np.log(n))


def icl(E: Array, weights: Array, D: int) -> float:
    """BIC for rows that go wholly to their best cluster, with no charge for the shapes. E is n x k."""
    n, k = E.shape
    return schwarz(np.average(E.min(axis=1), weights=weights), k * (1 + D), n)


def without_spares(sample: Sample, mixture: Mixture) -> Mixture:
    """Drop each cluster of a single row, unless that row is so far out that ICL would rather keep it.

    Where a start finds the clusters only with a centre to spare, EM leaves that one on a stray row.
    """
    (X, weights, counts), (shares, centres, shapes, blur) = sample, mixture
    E, kept = energies(squared_mahalanobis(X, mixture), mixture), np.arange(len(shares))
    for lone in np.flatnonzero(np.bincount(E.argmin(axis=1), counts) == 1):
        others = kept[kept != lone]
        if len(others) > 1 and icl(E[:, others], weights, X.shape[1]) > icl(E[:, kept], weights, X.shape[1]):
            kept = others
    return Mixture(shares[kept] / shares[kept].sum(), centres[kept], shapes[kept], blur)


def judged(sample: Sample, mixture: Mixture) -> Candidate:
    """Mark a mixture. One cluster has no silhouette, and gets 0.

    BIC pays for every number in every shape, so it tends to say too few. ICL pays for overlap, by taking each
    row's least energy in place of its free energy, but not for the shapes, so it tends to say too many.
    """
    X, weights, _ = sample
    n, (k, D) = len(X), mixture.centres.shape
    E = energies(squared_mahalanobis(X, mixture), mixture)
    labels, free_energies = E.argmin(axis=1), responsibilities(E)[1]
    return Candidate(
        mixture,
        labels,
        rms_silhouette(X, weights, labels, np.trace(mixture.blur)) if k > 1 else 0.0,
        schwarz(np.average(free_energies, weights=weights), k * (1 + D + D * (D + 1) / 2), n),
        icl(E, weights, D),
    )


def weighted_agreement(a: Indices, b: Indices, weights: Array) -> float:
    """The adjusted Rand index of two partitions, over pairs of rows drawn in proportion to their weights."""
    in_a, in_b, in_both = (
        np.square(np.bincount(labels, weights / weights.sum())).sum()
        for labels in (a, b, a * (b.max() + 1) + b)
    )
    room = (in_a + in_b) / 2 - in_a * in_b
    return float((in_both - in_a * in_b) / room) if room else 1.0


def favourites(candidates: dict[int, Candidate]) -> dict[str, int]:
    """The k that each judge marks highest."""
    return {
        judge: leader({k: getattr(candidate, judge) for k, candidate in candidates.items()})
        for judge in ("silhouette", "bic", "icl")
    }


def vote(candidates: dict[int, Candidate], weights: Array) -> dict[int, float]:
    """Each k's mean agreement with the judges' favourites. It is 1 for a k that all three choose."""
    chosen = [candidates[k].labels for k in favourites(candidates).values()]
    return {
        k: float(np.mean([weighted_agreement(candidates[k].labels, labels, weights) for labels in chosen]))
        for k in sorted(candidates)
    }


def leader(scores: dict[int, float]) -> int:
    """The k with the highest score. Of equals, the smallest."""
    ks = sorted(scores)
    return ks[first_largest(np.array([scores[k] for k in ks]))]


def widest_jump(X: Array, above: int) -> int:
    """The k over ``above`` at which the cost of Ward's next merger jumps most, or ``above`` if none can.

    Many clear clusters look like one cloud until k is nearly right, so a scan needs this hint.
    """
    costs = ward(X)[::-1, 2][above - 1 : 3 * len(X) // 4]  # the very cheapest mergers jump by chance
    costs = costs[costs > 0]
    return above + 1 + first_largest(costs[:-1] / costs[1:]) if len(costs) > 1 else above


def halfway_to_neighbours(k: int, tried: list[int]) -> set[int]:
    """What to try next if k leads: half way to the nearest k tried on each side, or on to 1.5 k."""
    below = max((other for other in tried if other < k), default=k)
    above = min((other for other in tried if other > k), default=2 * k)
    return {(below + k) // 2, (k + above) // 2} - set(tried)
