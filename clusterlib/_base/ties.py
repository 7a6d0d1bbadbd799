"""The one rule for ties: values that agree to nine digits are equal, and the earlier one wins.

Without it, rounding errors would settle ties, and a result would change with the unit of the data.
"""

import numpy as np

from clusterlib._base.types import Array, Indices

TIE = 1e-9


def first_largest(values: Array) -> int:
    """The place of the largest value."""
    most = values.max()
    return int(np.argmax(values >= most - TIE * abs(most)))


def largest_first(values: Array) -> Indices:
    """The places of the values, from the largest down. Each is compared with its neighbour in that order."""
    order = np.argsort(-values)
    falling = values[order]
    lower = falling[1:] < falling[:-1] - TIE * np.abs(falling[:-1])
    if lower.all():
        return order
    rank = np.concatenate([[0], lower.cumsum()])  # tied values share one
    return order[np.argsort(rank * len(order) + order, kind="stable")]  # the quickest on a nearly sorted list
