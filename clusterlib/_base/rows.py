"""Distinct rows, in an order that does not depend on how the table was sorted."""

import numpy as np

from clusterlib._base.types import Array, Indices

VANISHING = 1e-40  # of the largest value: anything smaller counts as 0, as its square could vanish
SAMPLE_PER_ROW = 4  # rows looked at for each distinct one that is needed


def distinct_rows(X: Array) -> tuple[Indices, Indices]:
    """Return ``first`` and ``group``: X[first] are the distinct rows, sorted, and X[first][group] is X.

    This is ``np.unique(X, axis=0)``, many times faster because it sorts whole rows only where the
    first column ties.
    """
    least = VANISHING * max(X.max(), -X.min())
    key = X[:, 0] * (np.abs(X[:, 0]) > least)
    order = key.argsort()
    leading, repeat = key.take(order), np.zeros(len(X) + 1, bool)
    repeat[1:-1] = leading[1:] == leading[:-1]
    tied, repeat = (repeat[:-1] | repeat[1:]).nonzero()[0], repeat[:-1]
    if len(tied):
        rows = np.sort(order[tied])
        values = X.take(rows, axis=0)
        values *= np.abs(values) > least
        ranks = np.lexsort(values.T[::-1])
        order[tied], values = rows[ranks], values.take(ranks, axis=0)
        repeat[tied[1:]] &= (values[1:] == values[:-1]).all(axis=1)
    group = np.empty(len(X), np.int64)
    group[order] = np.cumsum(~repeat) - 1
    return order[~repeat], group


def totals(group: Indices, weights: Array) -> Array:
    """The sum of the weights in each group."""
    return np.bincount(group, weights).astype(float, copy=False)


def weighted_median(values: Array, weights: Array) -> float:
    """The least value with at least half of the weight at or below it. ``np.quantile`` takes longer."""
    order = values.argsort()
    below = weights.take(order).cumsum()
    return float(values[order[below.searchsorted(below[-1] / 2)]])


def count_distinct(X: Array, up_to: int) -> int:
    """The number of distinct rows, or ``up_to`` if there are more."""
    sample = X[:: 1 + len(X) // (SAMPLE_PER_ROW * up_to)]  # this usually settles it
    sample = np.where(np.abs(sample) > VANISHING * max(X.max(), -X.min()), sample, 0)
    return up_to if len(distinct_rows(sample)[0]) >= up_to else min(up_to, len(distinct_rows(X)[0]))


def random_rows(X: Array, k: int, rng: np.random.RandomState) -> Array:
    """k rows drawn at random, no two of them equal."""
    shuffled, size = rng.permutation(len(X)), k
    while True:
        drawn = X[shuffled[:size]]
        first = np.sort(distinct_rows(drawn)[0])
        if len(first) >= k or size >= len(X):
            return drawn[first[:k]]
        size *= 4
