"""The fast forms of ``elastic.formulas``. None holds an n x k array."""

import math

import numpy as np

from clusterlib._base.types import Array
from clusterlib._fast.basics import BLOCK, FIRST, NEGLIGIBLE, decay, distances_to, gather, kernel, unsigned


@kernel
def _factors(columns: Array, count: int, Y: Array, T: float, factor: Array, least: Array, Z: Array) -> None:
    """For a block of points, write the factors exp(-(d² - least)/2T²) and their sum Z, so ω = factor/Z."""
    d2, coldness = np.empty(BLOCK), 1 / (2 * T * T)
    for p in range(count):
        least[p], Z[p] = np.inf, 0.0
    for j in range(len(Y)):
        distances_to(columns, FIRST, count, Y, j, d2)
        for p in range(count):
            factor[j, p], least[p] = d2[p], min(least[p], d2[p])
    for j in range(len(Y)):
        for p in range(count):
            u = (factor[j, p] - least[p]) * coldness
            value = decay(min(u, NEGLIGIBLE)) * (u < NEGLIGIBLE)
            factor[j, p] = value
            Z[p] += value


@kernel
def gradient(X: Array, Y: Array, T: float, weights: Array) -> Array:
    """∂F/∂y_j = -(1/n) Σ_i w_i ω_ij (x_i - y_j)."""
    (k, D), rows, n = Y.shape, np.arange(len(X)), weights.sum()
    columns, factor, least, Z = np.empty((D, BLOCK)), np.empty((k, BLOCK)), np.empty(BLOCK), np.empty(BLOCK)
    slope, share = np.zeros((k, D)), np.empty(BLOCK)
    for start in range(0, len(X), BLOCK):
        count = gather(X, rows, start, columns)
        _factors(columns, count, Y, T, factor, least, Z)
        for p in range(count):
            share[p] = weights[unsigned(start + p)] / (n * Z[p])
        for j in range(k):
            for c in range(D):
                pull, y = 0.0, Y[j, c]
                for p in range(count):
                    pull += share[p] * factor[j, p] * (columns[c, p] - y)
                slope[j, c] -= pull
    return slope


@kernel
def measures(X: Array, Y: Array, T: float, weights: Array) -> tuple[float, float, float]:
    """``free_energy``, ``hardness`` and ``scores.sed``, in one pass."""
    (k, D), rows, n = Y.shape, np.arange(len(X)), weights.sum()
    columns, factor, least, Z = np.empty((D, BLOCK)), np.empty((k, BLOCK)), np.empty(BLOCK), np.empty(BLOCK)
    F, hardness, sed = 0.0, 0.0, 0.0
    for start in range(0, len(X), BLOCK):
        count = gather(X, rows, start, columns)
        _factors(columns, count, Y, T, factor, least, Z)
        for p in range(count):
            w = weights[start + p]
            F += w * (least[p] / 2 - (T * T * math.log(Z[p]) if Z[p] > 1 else 0.0))
            hardness += w / Z[p]
            sed += w * math.sqrt(least[p])
    return F / n, hardness / n, sed
