"""Does a table hold clusters at all? Three scores, each set against tables made to have none.

Every method returns groups, and a silhouette is high for one skewed or stretched cloud too. So the scores
ask for what one cloud cannot have: few rows between two crowds, or categories that predict other columns.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from clusterlib._fast.threads import one_thread
from clusterlib.tables.preparing import TablePreparer
from clusterlib.tables.roles import MAX_CATEGORIES, as_categories

SAMPLE_ROWS = 1000  # every diagnostic looks at no more rows than this
MIN_ROWS = 20
REFERENCES = 59  # beating them all has a chance of 1/60, so three scores raise a false alarm 5% of the time
FIRST_LOOK = 19  # references. The rest are needed only if the table beats these, but not twice over
AXES = 10  # the principal axes that are searched
MERGES = 15  # the pairs of groups that are searched for a valley
LINKED_COLUMNS = 100  # the columns that are searched for a link
MIN_LINK = 0.25  # in a large table even a slight link beats chance; it must explain this much of a column


class Score(NamedTuple):
    """One score of the table, and the same score of each reference."""

    observed: float
    references: np.ndarray
    found: bool


class Evidence(NamedTuple):
    """The verdict of ``find_evidence``, in words, with the ``scores`` behind it by name."""

    found: bool
    verdict: str
    scores: dict[str, Score]


def sample_rows(n: int, size: int = SAMPLE_ROWS) -> np.ndarray:
    """The positions of all n rows or, if there are more than ``size``, always the same random few."""
    return np.sort(np.random.default_rng(0).permutation(n)[:size])


@one_thread()
def find_evidence(table: pd.DataFrame, preparer: TablePreparer | None = None, seed: int = 0) -> Evidence:
    """Test whether the columns that a fitted ``preparer`` uses show any clusters.

    The numbers are scored by their deepest *valley* and widest *gap*, against evenly filled boxes with the
    same spreads: the flattest cloud that is still one cloud. The categories are scored by their strongest
    *link* to other columns, against the same table with each of them shuffled.
    """
    preparer = preparer or TablePreparer().fit(table)
    if len(table) < MIN_ROWS:
        return Evidence(False, f"Too few rows to tell: the test needs {MIN_ROWS}.", {})
    rng = np.random.default_rng(seed)
    table = preparer.cleaned(table.iloc[sample_rows(len(table))])
    # A number with two values is a category: it has a gap whatever the rows are like.
    distinct = table[preparer.numeric_ + preparer.categorical_].nunique().to_dict()
    numbers = [_fill(table[name].astype(float), rng) for name in preparer.numeric_ if distinct[name] > 2]
    names = [name for name in preparer.numeric_ if distinct[name] == 2]
    names += [name for name in preparer.categorical_ if distinct[name] > 1]
    categories = [_fill(as_categories(table[name]), rng) for name in names[:LINKED_COLUMNS]]

    scores = {}
    if numbers:
        points = _principal_axes(np.column_stack([_standard(_unround(x, rng)) for x in numbers]))[:, :AXES]
        spreads = _spreads(points)
        boxes = [rng.uniform(-1, 1, points.shape) * spreads for _ in range(REFERENCES)]
        for name, score in (("valley", deepest_valley), ("gap", widest_gap)):
            scores[name] = _compare(score, points, boxes)
    if categories and len(categories) + len(numbers) > 1:
        scores["link"] = _link_score(categories, numbers[:LINKED_COLUMNS], rng)
    return Evidence(any(score.found for score in scores.values()), _verdict(scores), scores)


def deepest_valley(points: np.ndarray) -> float:
    """How far the rows thin out between two neighbouring groups, at the best of Ward's last merges."""
    depths = [0.0]
    for left, right in islice(_merges(linkage(points, "ward")), MERGES):
        if min(len(left), len(right)) >= 3:
            position = _along_best_line(
                points[np.r_[left, right]], np.arange(len(left) + len(right)) >= len(left)
            )
            # Lesson 05's potential, along the line. Its square root is about as noisy at any height.
            potential = np.exp(-(((position[:, None] - np.linspace(-0.2, 1.2, 29)) / 0.2) ** 2)).sum(axis=0)
            rim = np.minimum(np.maximum.accumulate(potential), np.maximum.accumulate(potential[::-1])[::-1])
            depths.append(np.max(np.sqrt(rim) - np.sqrt(potential)))
    return float(max(depths))


def widest_gap(points: np.ndarray) -> float:
    """The widest empty gap between two large groups of any shape, in steps of the sparser one."""
    tree, n = linkage(points, "single"), len(points)
    nearest = np.zeros(n)  # a row first joins the tree at the distance of its nearest neighbour
    for side in (0, 1):
        rows = tree[:, side] < n
        nearest[tree[rows, side].astype(int)] = tree[rows, 2]
    gaps = [
        height / max(nearest[left].mean(), nearest[right].mean())
        for (left, right), height in zip(_merges(tree), tree[::-1, 2], strict=True)
        if min(len(left), len(right)) >= max(5, n / 10)
    ]
    return float(max(gaps, default=0))


def _merges(tree: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows on the two sides of each merge of a linkage, from the last merge back."""
    n, merged = len(tree) + 1, tree[:, [0, 1, 3]].astype(int).tolist()
    members = {2 * n - 2: leaves_list(tree)}  # in this order, every left side comes before its right side
    for step, (a, b, _) in reversed(list(enumerate(merged))):
        rows, size = members.pop(n + step), 1 if a < n else merged[a - n][2]
        members[a], members[b] = rows[:size], rows[size:]
        yield members[a], members[b]


def _along_best_line(points: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Positions on the line that best parts two groups (Fisher's), with their means at 0 and 1."""
    for _ in range(3):  # Ward's border is ragged; moving it to the midpoint straightens it
        a, b = points[~second].mean(axis=0), points[second].mean(axis=0)
        residuals = points - np.where(second[:, None], b, a)
        scatter = residuals.T @ residuals
        ridge = 0.15 * np.trace(scatter) / len(scatter) * np.eye(len(scatter))
        direction = np.linalg.solve(scatter + ridge, b - a)
        position = (points - a) @ direction / ((b - a) @ direction)
        second = position > 0.5
    return position


def _link_score(categories: list[np.ndarray], numbers: list[np.ndarray], rng: np.random.Generator) -> Score:
    """The most variance, counted in columns, that one column of categories explains in the others."""
    flags = [column[:, None] == _commonest(column) for column in categories]
    blocks = [_standard(block) for block in flags + [x[:, None] for x in numbers]]
    source = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    groups = source[source < len(flags)]
    n = len(categories[0])

    def strongest_link(orders: np.ndarray) -> float:
        member = np.hstack([block[order] for block, order in zip(flags, orders, strict=True)])
        moved = [block[order] for block, order in zip(blocks, orders, strict=False)]
        sums = member.T @ np.hstack(moved + blocks[len(flags) :])
        explained = sums**2 / (n * member.sum(axis=0)[:, None]) * (groups[:, None] != source)
        return float(np.bincount(groups, weights=explained.sum(axis=1)).max())

    unshuffled = np.tile(np.arange(n), (len(flags), 1))
    score = _compare(
        strongest_link, unshuffled, (rng.permuted(unshuffled, axis=1) for _ in range(REFERENCES))
    )
    return score._replace(found=score.found and bool(score.observed - score.references.mean() > MIN_LINK))


def _commonest(column: np.ndarray) -> np.ndarray:
    return np.array([value for value, _ in Counter(column).most_common(MAX_CATEGORIES)], dtype=object)


def _compare(
    score: Callable[[np.ndarray], float], data: np.ndarray, references: Iterable[np.ndarray]
) -> Score:
    observed, pending = score(data), map(score, references)
    others = np.fromiter(islice(pending, FIRST_LOOK), float)
    if others.max() < observed <= 2 * others.max() or not others.any():
        others = np.r_[others, list(pending)]
    return Score(observed, others, bool(observed > others.max() * (1 + 1e-9)))


def _fill(column: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """Fill blanks with random values of the column: a heap of medians would be a cluster that we made."""
    values, blanks = column.to_numpy(copy=True), column.isna().to_numpy()
    values[blanks] = rng.choice(values[~blanks], blanks.sum())
    return values


def _unround(x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Spread each value over what would round to it, or marks from 1 to 5 would be five clusters."""
    values, which = np.unique(x, return_inverse=True)
    steps = np.diff(values)
    width = np.minimum(np.r_[np.inf, steps], np.r_[steps, np.inf])
    return x + width[which] * rng.uniform(-0.5, 0.5, len(x))


def _standard(block: np.ndarray) -> np.ndarray:
    return (block - block.mean(axis=0)) / np.sqrt(block.var(axis=0).sum())


def _principal_axes(points: np.ndarray) -> np.ndarray:
    directions, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return directions * spreads


def _spreads(points: np.ndarray) -> np.ndarray:
    """The cloud's proportions, from its central nine tenths, so that a few far rows do not decide them."""
    distance = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    return _principal_axes(points[distance <= np.quantile(distance, 0.9)]).std(axis=0)


def _verdict(scores: dict[str, Score]) -> str:
    found = {name for name, score in scores.items() if score.found}
    if not scores:
        return "There is nothing to test: one column of categories has no groups but its own categories."
    if found - {"link"}:
        return (
            "The test finds signs of clusters: the rows thin out between groups more than in any of the "
            "reference tables, which have none."
        )
    if found:
        return (
            "The test finds only a weak sign of clusters: some categories go with other columns more than in "
            "any of the shuffled tables. Most real tables have such links, and their groups may overlap."
        )
    reasons = {
        "valley": "the numbers have no deeper valley or wider gap than one even cloud has by chance",
        "link": "the categories say little or nothing about the other columns",
    }
    return (
        f"The test finds no sign of clusters: {', and '.join(reasons[n] for n in reasons if n in scores)}. "
        "That does not show that there are none, since groups that overlap or are very small escape it."
    )
