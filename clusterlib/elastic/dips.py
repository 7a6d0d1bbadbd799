"""One cloud or more? A test for a dip in the density between two centres, in plain NumPy (lesson 12).

Along any line, the density f of a single cloud of a common shape has a convex 1/√f (Koenker and Mizera).
So between two places f stays above a known floor. A valley breaks that floor, and so does a long shoulder.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import ndtr, xlogy

from clusterlib._base.types import Array
from clusterlib.elastic.sample import Sample
from clusterlib.elastic.student import Mixture
from clusterlib.kmeans import squared_distances

# Where f is measured, on the line from one centre, at 0, to another, at 1.
PLACES = np.linspace(-0.25, 1.25, 13)
TRIPLES = np.array(list(combinations(range(len(PLACES)), 3)))  # left, middle, right
MIDWAY = PLACES[TRIPLES].tolist().index([0, 0.5, 1])
WIDTH = 1 / 6  # of the kernel: from a centre, three of these reach half way to the next
MARGIN = 0.95  # a dip must fall below this share of the floor. Rounding leaves ripples down to 0.97
FLATTERY = 1  # standard errors, roughly, by which a dip in a flat cloud gains from a fit that seeks it out

Fit = Callable[[Sample, int], Mixture]  # fits k clusters to a sample


def halves(sample: Sample) -> tuple[Sample, Sample]:
    """Deal the observations into two samples, by fixed draws."""
    points, weights, counts = sample
    odd_one = np.random.default_rng(0).permutation(len(points)) % 2
    dealt = (counts + odd_one) // 2
    first, second = (
        Sample(points[c > 0], (weights * c / counts)[c > 0], c[c > 0]) for c in (dealt, counts - dealt)
    )
    return first, second


def kernels(X: Array, mixture: Mixture, i: int, j: int) -> Array:
    """How much each row adds to the density at each of ``PLACES`` between centres i and j.

    Rows are projected on Fisher's direction. If there are other clusters, rows far from the line fade out.
    """
    precision = np.linalg.inv((mixture.shapes[i] + mixture.shapes[j]) / 2)
    offsets, line = X - mixture.centres[i], mixture.centres[j] - mixture.centres[i]
    length2 = line @ precision @ line
    direction = precision @ line / length2
    along = offsets @ direction
    across2 = np.maximum(((offsets @ precision) * offsets).sum(axis=1) - along**2 * length2, 0)
    # Two equal bells a step h apart make one hill once their width is h/2. As B = h²/12, that is √(3B).
    width = max(WIDTH, np.sqrt(3 * direction @ mixture.blur @ direction))
    fade = np.exp(-across2 / (2 * X.shape[1])) if len(mixture.centres) > 2 else 1
    return fade * np.exp(-(((PLACES[:, None] - along) / width) ** 2) / 2)


def floor(sides: Array, nearness: Array) -> Array:
    """The least density of one cloud between two sides: 1/√f runs straight from one to the other."""
    return (nearness / np.sqrt(sides)).sum(axis=-1) ** -2


def dip_scores(K: Array, sample: Sample) -> Array:
    """For each of ``TRIPLES``, by how many standard errors the middle density lies below its floor."""
    K = K * sample.weights / sample.weights.mean()
    f, (left, middle, right) = K.sum(axis=1), TRIPLES.T
    sides = f[TRIPLES[:, ::2]] + np.finfo(float).eps
    nearness = np.column_stack([right - middle, middle - left]) / (right - left)[:, None]
    gap = MARGIN * floor(sides, nearness) - f[middle]
    # The gap's error follows from its slopes with respect to the three densities. It is taken as if each
    # place had one more row, since a count of 0 is not known exactly.
    side_slopes = MARGIN * nearness * (floor(sides + 1, nearness)[:, None] / (sides + 1)) ** 1.5
    slopes = np.insert(side_slopes, 1, -1, axis=1)
    covariance = (K / sample.counts) @ K.T + np.eye(len(PLACES))
    among_three = covariance[TRIPLES[:, :, None], TRIPLES[:, None, :]]
    return gap / np.sqrt(np.einsum("ta,tab,tb->t", slopes, among_three, slopes))


def dips_between_centres(mixture: Mixture, sample: Sample) -> Array:
    """One row of ``dip_scores`` for each link of the shortest tree that joins the centres."""
    distances = squared_distances(mixture.centres, mixture.centres)
    links = minimum_spanning_tree(distances / distances.max() + 1).nonzero()  # to SciPy, 0 means no link
    return np.array(
        [dip_scores(kernels(sample.points, mixture, i, j), sample) for i, j in np.transpose(links)]
    )


def midway_dip(mixture: Mixture, sample: Sample) -> float:
    """The score of the dips half way between centres, all links together, on the rows that were fitted."""
    dips = dips_between_centres(mixture, sample)[:, MIDWAY] - FLATTERY
    return float(dips.sum() / np.sqrt(len(dips)))


def chance_of_dips(sample: Sample, k: int, fit: Fit) -> float:
    """Roughly a p-value: how often a single cloud would show dips this clear between k centres.

    Any cloud has gaps by chance, and a fit finds them. So each half of the sample is tested on a mixture
    that was fitted to the other. One clear dip is enough, and so are many faint ones together.
    """
    if len(sample.points) < 4:  # two centres for each half
        return 1.0
    first, second = halves(sample)
    chances = []
    for seen, unseen in (first, second), (second, first):
        mixture = fit(seen, min(k, len(seen.points)))
        clearest = dips_between_centres(mixture, seen).argmax(axis=1)
        dips = dips_between_centres(mixture, unseen)[np.arange(len(clearest)), clearest]
        chances.append(min(len(dips) * ndtr(-dips.max()), ndtr(-dips.sum() / np.sqrt(len(dips)))))
    product = chances[0] * chances[1]
    return float(product - xlogy(product, product))  # Fisher: the chance of a product this small
