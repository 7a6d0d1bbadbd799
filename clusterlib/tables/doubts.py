"""Reasons not to sign a result, each in words and with what to try."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from clusterlib.auto.auto_cluster import AutoCluster
from clusterlib.tables.evidence import MIN_LINK
from clusterlib.tables.judging import STABLE, Stability
from clusterlib.tables.messages import Advice, Fix
from clusterlib.tables.roles import LEFT_OUT, MAX_CATEGORIES

DISSOLVED = 0.5  # Hennig's mark: a cluster that overlaps its refits no more than this has fallen apart
TOO_SMALL = (
    5,
    20,
)  # a cluster is dust below 1% of the rows, but always below the first size and never from the second
COMBINED = 3  # columns, at most, that one doubt looks at together
NEARLY_ALL, MOSTLY, HARDLY_ANY = 0.9, 0.5, 0.05  # shares of a variance, or of the way from chance to all


def doubts_about_k(auto: AutoCluster, k: int, *, given: bool) -> Iterator[Advice]:
    """Whether k is more than ``auto`` can find or, unless it was ``given``, one among several as good."""
    others, found = [other for other in auto.alternatives_ if other != k], auto.n_clusters_
    if k > found:
        seen = (
            "No k stands out: AutoCluster sees one cloud"
            if found == 1
            else f"AutoCluster finds only {found} groups"
        )
        yield Advice(f"{seen}, so these {k} clusters may be only slices.")
    elif given:
        return
    elif k == 1:
        yield Advice(
            "No division is clear enough. Groups that overlap come out as one, even if the test finds signs "
            "of them. You can still ask for some number of clusters, and use them as a summary.",
            *(Fix("k", other, "is the best to try") for other in others[:1]),
        )
    elif not auto.k_stands_out_:
        yield Advice(
            f"No k stands out: take {k} clusters as one summary of the table among several.",
            *(Fix("k", other, "gives another") for other in others[:2]),
        )


def doubts_about_clusters(labels: np.ndarray, stability: Stability) -> Iterator[Advice]:
    """Whether clusters change with the rows, or hold too few of them."""
    sizes = pd.Series(labels[labels >= 0]).value_counts().sort_index()
    dust = sizes[sizes < np.clip(len(labels) / 100, *TOO_SMALL)]
    if len(dust) and len(sizes) > 1:
        yield Advice(
            f"Too small to be more than dust: {_clusters(dust.index)}, with {dust.sum()} row(s) in all. "
            "Look at those rows: they may be outliers or typing errors."
        )
    overlaps = stability.by_cluster.drop(-1, errors="ignore")
    if stability.overall < STABLE:
        firm = overlaps.index[overlaps >= STABLE]
        yield Advice(
            f"The result is unstable: with some rows left out, the clusters change (stability "
            f"{stability.overall:.2f}, where {STABLE} is wanted). "
            + (f"You can rely only on {_clusters(firm)}." if len(firm) else "Do not rely on any of them.")
        )
    elif len(fragile := overlaps.index[overlaps <= DISSOLVED].difference(dust.index)):
        yield Advice(f"With some rows left out, these are unstable: {_clusters(fragile)}.")


def doubts_about_blanks(blanks: pd.DataFrame, labels: np.ndarray) -> Iterator[Advice]:
    """Whether a cluster is a heap of rows that were all filled with the same value."""
    shares = blanks.groupby(labels).mean()
    heaps = shares - blanks.mean() > MOSTLY * (1 - blanks.mean())
    if names := heaps.columns[heaps.any()].tolist()[:COMBINED]:
        yield Advice(
            f"Most rows of {_clusters(heaps.index[heaps[names].any(axis=1)])} lack {_names(names)}. "
            "Their blanks were all filled with one value, which may be what holds them together.",
            _without(names),
        )


def doubts_about_columns(blocks: dict[Any, np.ndarray], labels: np.ndarray) -> Iterator[Advice]:
    """Whether the clusters only repeat a column or two. ``blocks`` has each column's part of the matrix."""
    separation = {name: explained(block, labels) for name, block in blocks.items()}
    telling = sorted((n for n in blocks if separation[n] >= HARDLY_ANY), key=lambda n: -separation[n])
    values = {name: np.unique(blocks[name], axis=0, return_inverse=True)[1].ravel() for name in telling}
    few = [name for name in telling if values[name].max() < min(MAX_CATEGORIES, len(labels) / 2)]
    repeated = _repeated({name: values[name] for name in few[:COMBINED]}, labels)
    if 0 < len(repeated) < len(blocks):
        what = "repeat the column" if len(repeated) == 1 else "combine the values of"
        yield Advice(
            f"The clusters only {what} {_names(repeated)}: that alone tells nearly every row's cluster."
            + " Other columns differ too, so the groups may matter, but they are not new."
            * (len(telling) > len(repeated)),
            _without(repeated),
        )
    elif len(telling) == 1 < len(blocks):
        yield Advice(
            f"The clusters only repeat the column {_names(telling)}: they hardly differ in any other.",
            _without(telling),
        )
    elif len(blocks) > 1 and (
        idle := [n for n in few if separation[n] > NEARLY_ALL and _link(n, values[n], blocks) < MIN_LINK]
    ):
        yield Advice(
            f"The clusters are split by {_names(idle)}, which the other columns hardly go with. "
            "Any column of a few values makes such splits, even the toss of a coin.",
            _without(idle),
        )


def _repeated(values: dict[Any, np.ndarray], labels: np.ndarray) -> list[Any]:
    """The fewest of these columns whose values together give the labels, if any do."""
    memberships = labels[:, None] == np.unique(labels)
    for names in (names for size in range(len(values)) for names in combinations(values, size + 1)):
        groups = np.ravel_multi_index([values[name] for name in names], [MAX_CATEGORIES] * len(names))
        chance = _by_chance(groups)
        if chance < 0.5 and explained(memberships, groups) > chance + NEARLY_ALL * (1 - chance):
            return list(names)
    return []


def _link(name: Any, groups: np.ndarray, blocks: dict[Any, np.ndarray]) -> float:
    """How much of the other columns one column's values explain, beyond chance, counted in columns."""
    return sum(explained(block, groups) - _by_chance(groups) for key, block in blocks.items() if key != name)


def _by_chance(groups: np.ndarray) -> float:
    """The share of a variance that as many random groups would explain, on average."""
    return (len(np.unique(groups)) - 1) / (len(groups) - 1)


def explained(block: np.ndarray, groups: np.ndarray) -> float:
    """The share of the block's variance that lies between the groups."""
    centred = block - block.mean(axis=0)
    member = groups[:, None] == np.unique(groups)
    between = np.sum((member.T @ centred) ** 2 / member.sum(axis=0)[:, None])
    return float(between / np.sum(centred**2)) if np.ptp(centred, axis=0).any() else 0.0


def _without(names: list[Any]) -> Fix:
    return Fix("roles", dict.fromkeys(names, LEFT_OUT), "shows what the other columns hold")


def _clusters(numbers: pd.Index) -> str:
    listed = ", ".join(map(str, numbers[:10])) + ", ..." * (len(numbers) > 10)
    return f"cluster{'s' * (len(numbers) > 1)} {listed}"


def _names(names: list[Any]) -> str:
    *others, last = map(repr, names)
    return f"{', '.join(others)} and {last}" if others else last
