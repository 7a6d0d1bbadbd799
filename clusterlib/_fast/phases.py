"""The fast forms of ``elastic.phases``."""

import math

import numpy as np

from clusterlib._base.ties import TIE
from clusterlib._base.types import Array, Indices
from clusterlib._fast.basics import kernel, unsigned


@kernel
def main_axes(X: Array, w: Array, Y: Array, labels: Indices, steps: int) -> tuple[Array, Array]:
    """``main_axis`` of every cluster at once."""
    k, D = Y.shape
    stretched, axes = np.zeros((k, D)), np.zeros((k, D))
    critical, mass, most = np.zeros(k), np.zeros(k), np.zeros(k)
    for i in range(len(X)):
        j, error = unsigned(labels[i]), 0.0
        for c in range(D):
            error += w[i] * (X[i, c] - Y[j, c]) ** 2
        mass[j] += w[i]
        if error > most[j] * (1 + TIE):
            most[j] = error
            for c in range(D):
                stretched[j, c] = X[i, c] - Y[j, c]
    for step in range(steps + 1):
        for j in range(k):
            length = 0.0
            for c in range(D):
                length += stretched[j, c] ** 2
            length = math.sqrt(length)
            if length:
                critical[j] = math.sqrt(length / mass[j])
                for c in range(D):
                    axes[j, c], stretched[j, c] = stretched[j, c] / length, 0.0
        for i in range(len(X) if step < steps else 0):
            j, along = unsigned(labels[i]), 0.0
            for c in range(D):
                along += (X[i, c] - Y[j, c]) * axes[j, c]
            for c in range(D):
                stretched[j, c] += w[i] * along * (X[i, c] - Y[j, c])
    return critical, axes


def merge(Y: Array, mass: Array, k: int) -> Array:
    """Merge the cheapest pair until k centres are left. Centres that own no point go first, at no cost."""
    owners = np.flatnonzero(mass)
    Y, mass = Y[owners], mass[owners]
    _merge(Y, mass, len(Y) - k)
    return Y[mass > 0]


@kernel
def _merge(Y: Array, mass: Array, merges: int) -> None:
    """A centre that is merged away gets mass 0. Each remembers its cheapest later partner."""
    k, D = Y.shape
    least, partner = np.empty(k), np.zeros(k, np.int64)
    a = b = 0
    for _ in range(merges):
        for j in range(k):
            # Unless j's memory is stale, only the new centre a can be cheaper.
            stale = partner[j] == a or partner[j] == b or j == a
            if stale:
                least[j], partner[j] = np.inf, k
            for other in range(j + 1, k) if stale else range(max(a, j + 1), a + 1):
                if mass[j] and mass[other]:
                    cost = 0.0
                    for c in range(D):
                        cost += (Y[j, c] - Y[other, c]) ** 2
                    cost *= mass[j] * mass[other] / (mass[j] + mass[other])
                    if cost < least[j] * (1 - TIE):
                        least[j], partner[j] = cost, other
        cheapest = np.inf
        for j in range(k):
            if mass[j] and least[j] < cheapest * (1 - TIE):
                cheapest, a, b = least[j], j, partner[j]
        for c in range(D):
            Y[a, c] += (Y[b, c] - Y[a, c]) * mass[b] / (mass[a] + mass[b])
        mass[a], mass[b] = mass[a] + mass[b], 0.0


@kernel
def point_errors(X: Array, w: Array, Y: Array, labels: Indices) -> Array:
    """w_i ‖x_i - y_j‖², what each point adds to the squared error."""
    errors = np.zeros(len(X))
    for i in range(len(X)):
        j = unsigned(labels[i])
        for c in range(X.shape[1]):
            errors[i] += w[i] * (X[i, c] - Y[j, c]) ** 2
    return errors
