"""The decorator that compiles a loop, and the inner loops that all the others share."""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from clusterlib._base.types import Array, Indices

# A negative index counts from the end, and allowing for that stops the compiler from using vector
# instructions, which handle several numbers at once. An index of this type cannot be negative.
unsigned: Any = np.uint64
FIRST = np.int64(0)  # for a plain 0 as an argument, Numba would compile the function once more

BLOCK = 96  # points handled together: enough to fill the vector registers, few enough to stay in the cache
NEGLIGIBLE = 40.0  # exp(-40) is lost when added to 1
HALVINGS = 6  # they bring NEGLIGIBLE below 1, where 15 terms of Taylor's series are enough
TAYLOR = tuple(1 / math.factorial(power) for power in range(14, -1, -1))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, and keep the result on disk where a folder is writable."""
    options: dict[str, Any] = {
        "nogil": True,  # so that threads can run it side by side
        "forceinline": True,  # or passing arrays to a small kernel costs more than its work
        "error_model": "numpy",
        "fastmath": {"contract", "reassoc", "nsz", "nnan"},  # sums may be taken in any order
    }
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:
        return numba.njit(**options)(function)


@kernel
def decay(u: float) -> float:
    """exp(-u) for 0 <= u <= NEGLIGIBLE, to 13 digits: Taylor's series of exp(-u/64), squared six times.

    ``math.exp`` takes one number at a time. This is only sums and products, so vector instructions can do it.
    """
    t = u * (-1 / 2**HALVINGS)
    value = 0.0
    for coefficient in TAYLOR:
        value = value * t + coefficient
    for _ in range(HALVINGS):
        value *= value
    return value


@kernel
def gather(X: Array, rows: Indices, start: int, columns: Array) -> int:
    """Copy a BLOCK of ``X[rows]``, from ``start`` on, into ``columns``. Returns the number of points."""
    count = min(BLOCK, len(rows) - start)
    for p in range(count):
        i = unsigned(rows[start + p])
        for c in range(X.shape[1]):
            columns[c, p] = X[i, c]
    return count


@kernel
def distances_to(columns: Array, start: int, count: int, Y: Array, j: int, out: Array) -> None:
    """Write the squared distances from Y[j] to ``count`` points, which are stored one per column."""
    first, D = unsigned(start), len(columns)
    for c in range(0, D - D % 4, 4):  # four coordinates at a time cut the traffic to `out`
        y = Y[j, c], Y[j, c + 1], Y[j, c + 2], Y[j, c + 3]
        for p in range(unsigned(count)):
            total = out[p] if c else 0.0
            for more in range(4):
                total += (columns[unsigned(c + more), first + p] - y[more]) ** 2
            out[p] = total
    for c in range(D - D % 4, D, 2):  # and the rest two at a time
        partner = min(c + 1, D - 1)
        a, b, both = Y[j, c], Y[j, partner], 1.0 if partner > c else 0.0
        for p in range(unsigned(count)):
            u, v = columns[c, first + p] - a, columns[partner, first + p] - b
            out[p] = (out[p] if c else 0.0) + u * u + both * v * v
