"""``Study``: one table and one choice of columns, from the first test to the code that repeats a result."""

import os
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pprint import pformat
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.decomposition import PCA

from clusterlib._fast.threads import one_thread
from clusterlib.auto.auto_cluster import AutoCluster
from clusterlib.scores import simplified_silhouette
from clusterlib.tables.doubts import (
    doubts_about_blanks,
    doubts_about_clusters,
    doubts_about_columns,
    doubts_about_k,
)
from clusterlib.tables.evidence import SAMPLE_ROWS, Evidence, find_evidence, sample_rows
from clusterlib.tables.judging import Stability, scan_k, stability
from clusterlib.tables.messages import Advice, warn
from clusterlib.tables.preparing import TablePreparer
from clusterlib.tables.profiles import Description, describable, describe

FIT_ROWS = 100_000  # a slow method is fitted on this many rows of a larger table, and predicts the rest
JUDGED_ROWS = 2_500  # each refit then has the 2,000 rows that a mixture learns from
FEWEST_SHOWN = 30  # rows of each cluster in a sample, which could otherwise miss a small one


class Method(NamedTuple):
    """A recipe that can be both run and printed, so that the printed code is what ran."""

    module: str
    estimator: str
    options: dict[str, Any]
    slow: bool = False

    def arguments(self, k: int | None) -> dict[str, Any]:
        return ({} if k is None else {"n_clusters": k}) | self.options

    def model(self, k: int | None) -> Any:
        return getattr(import_module(self.module), self.estimator)(**self.arguments(k))


METHODS = {
    "AutoCluster": Method("clusterlib", "AutoCluster", {}),
    "k-means": Method("sklearn.cluster", "KMeans", {"n_init": 10, "random_state": 0}),
    "CMENA": Method("clusterlib", "CMENA", {}, slow=True),
    "FEAC": Method("clusterlib", "FEAC", {"random_state": 0}, slow=True),
    "DFSPCA": Method("clusterlib", "DFSPCA", {}),
    "AnnealedKMeans": Method("clusterlib", "AnnealedKMeans", {}),
    "AnnealedMixture": Method("clusterlib", "AnnealedMixture", {}),
    "FieldPeaks": Method("clusterlib", "FieldPeaks", {}),
    "FieldPeaks (own k)": Method("clusterlib", "FieldPeaks", {"n_clusters": None}),
}


class Result(NamedTuple):
    """One method's fitted ``model``, its ``labels`` for every row, its scores, and the ``doubts`` about it.

    ``k`` is what the model was given, and None if it was left to find k.
    """

    method: str
    k: int | None
    model: Any
    labels: np.ndarray
    sample_labels: np.ndarray
    silhouette: float
    stability: Stability
    doubts: list[Advice]

    @property
    def n_clusters(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    @property
    def summary(self) -> str:
        """What was found, and that it is stable if there is no doubt about it."""
        if self.n_clusters == 1:
            return f"{self.method} leaves the rows as one cluster."
        made = f"{self.method} made {self.n_clusters} clusters."
        steady = f" They stay much the same with some rows left out (stability {self.stability.overall:.2f})."
        return getattr(self.model, "reason_", made) + steady * (not self.doubts)

    @property
    def verdict(self) -> str:
        """The summary and each doubt, on lines of their own."""
        return "\n".join([self.summary, *map(str, self.doubts)])


class Study:
    """All that the workbench computes, without its widgets. The arguments are ``TablePreparer``'s.

    Attributes
    ----------
    preparer : TablePreparer
    X : ndarray
        The prepared matrix, with all the table's rows.
    sample : ndarray
        The rows of ``projection`` and ``k_scores``: all of them, up to 1,000.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        columns: Sequence[Any] | None = None,
        categorical: Sequence[Any] = (),
        **options: Any,
    ) -> None:
        self.table = table
        self.preparer = TablePreparer(columns, categorical, **options)
        self.X = self.preparer.fit_transform(table)
        self.sample = sample_rows(len(table))
        if not np.ptp(self.X, axis=0).any():
            raise ValueError("The rows are the same in the chosen columns, so there is nothing to cluster.")

    @cached_property
    def auto(self) -> AutoCluster:
        """``AutoCluster``, fitted on every row and left to find k."""
        return AutoCluster().fit(self.X)

    @cached_property
    def evidence(self) -> Evidence:
        """Whether a test that fits no model finds signs of clusters."""
        return find_evidence(self.table, self.preparer)

    @cached_property
    def k_scores(self) -> pd.DataFrame:
        """The silhouette and stability of k-means for each k."""
        return scan_k(METHODS["k-means"].model(2), self.X[self.sample])

    @cached_property
    def projection(self) -> tuple[np.ndarray, np.ndarray]:
        """The sample on its two axes of greatest spread, and each axis's share of the variance."""
        return self.project(self.sample)

    @one_thread()
    def project(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same as ``projection``, for other rows."""
        points = np.pad(self.X[rows], ((0, 0), (0, 1)))  # one column needs a second to be drawn
        pca = PCA(2, svd_solver="full").fit(points)
        return pca.transform(points), pca.explained_variance_ratio_

    def fit(self, method: str = "AutoCluster", k: int | None = None) -> Result:
        """Run one of ``METHODS``, and judge its result.

        Without k, the other methods take AutoCluster's or, if that is 1, the best of its alternatives.
        """
        if method not in METHODS:
            raise ValueError(f"method must be one of {list(METHODS)}; got {method!r}.")
        recipe, doubts = METHODS[method], list[Advice]()
        if "n_clusters" in recipe.options:
            k = None
        elif k is None:
            k = self.auto.n_clusters_
            if k == 1 and method != "AutoCluster":
                k = next(iter(self.auto.alternatives_), 2)
            doubts += doubts_about_k(self.auto, k, given=False)
            k = None if method == "AutoCluster" else k
        elif k > _distinct(self.X[self.sample]) and k > (distinct := _distinct(self.X)):
            raise ValueError(
                f"{k} clusters are too many: the chosen columns have only {distinct} different rows."
            )
        else:
            doubts += doubts_about_k(self.auto, k, given=True)
        if method == "AutoCluster" and k is None:
            model, labels = self.auto, self.auto.labels_
        elif self._is_sampled(recipe):
            model = recipe.model(k).fit(self.X[sample_rows(len(self.X), FIT_ROWS)])
            labels = model.predict(self.X)
        else:
            with one_thread("blas" if recipe.module == "clusterlib" else None):  # our threads do not spin
                model = recipe.model(k).fit(self.X)
            labels = model.labels_
        silhouette, steadiness, more = self._judge(model, labels)
        return Result(method, k, model, labels, labels[self.sample], silhouette, steadiness, doubts + more)

    def labels(self, result: Result) -> np.ndarray:
        """The cluster of every row of the table, with a warning for each doubt about the result."""
        for doubt in result.doubts:
            warn(doubt.problem, *doubt.fixes)
        return result.labels

    def describe(self, result: Result) -> Description:
        """The profile of the columns that were used, and then of the others, marked "(not used)"."""
        used = self._used()
        others = self.table.drop(columns=used)
        descriptions = [describe(self.table[used], result.labels, self.preparer.categorical_)]
        if names := [name for name in describable(others) if others[name].nunique() > 1]:
            rest = describe(others[names].add_suffix(" (not used)"), result.labels)
            descriptions.append(rest._replace(words=rest.words.iloc[1:]))
        return Description(*map(pd.concat, zip(*descriptions, strict=True)))

    def code(self, result: Result, path: str | os.PathLike[str] | None = None, **reading: Any) -> str:
        """Python that computes ``labels`` again: from ``read_table(path, **reading)``, or from ``table``."""
        method, used = METHODS[result.method], self._used()
        sampled = self._is_sampled(method)
        imported = ["TablePreparer"] + ["read_table"] * (path is not None) + ["sample_rows"] * sampled
        options = self.preparer.get_params() | {"columns": None}
        options["roles"] = {name: role for name, role in (options["roles"] or {}).items() if name in used}
        options = {n: v.tolist() if hasattr(v, "tolist") else v for n, v in options.items()}
        options = {name: value for name, value in options.items() if value}
        lines = [
            f"from {method.module} import {method.estimator}",
            f"from clusterlib.tables import {', '.join(imported)}",
            "",
            "# `table` is your DataFrame."
            if path is None
            else f"table = {_call('read_table', repr(os.fspath(path)), **reading)}",
            f"columns = {indent(pformat(used, width=88, compact=True), ' ' * 10).lstrip()}",
            f"X = {_call('TablePreparer', 'columns', **options)}.fit_transform(table)",
            f"model = {_call(method.estimator, **method.arguments(result.k))}",
            f"labels = model.fit(X[sample_rows(len(X), {FIT_ROWS})]).predict(X)"
            if sampled
            else "labels = model.fit_predict(X)",
        ]
        return "\n".join(lines)

    def _used(self) -> list[Any]:
        used = {*self.preparer.numeric_, *self.preparer.categorical_}
        return [name for name in self.table.columns.tolist() if name in used]

    def _is_sampled(self, method: Method) -> bool:
        return method.slow and len(self.X) > FIT_ROWS

    @one_thread()
    def _judge(self, model: Any, labels: np.ndarray) -> tuple[float, Stability, list[Advice]]:
        if len(np.unique(labels)) == 1:
            return 0.0, Stability(1.0, pd.Series(1.0, labels[:1])), []
        if isinstance(model, AutoCluster):  # its choice of k is judged apart, by k_stands_out_
            model = clone(model.model_).set_params(n_clusters=model.n_clusters_)
        rows = rows_of_every_cluster(labels, JUDGED_ROWS)
        X, sources = self.X[rows], self.preparer.numeric_ + self.preparer.categorical_
        steadiness = stability(model, X, labels[rows])
        blocks = {name: X[:, self.preparer.sources_ == i] for i, name in enumerate(sources)}
        doubts = [*doubts_about_clusters(labels, steadiness), *doubts_about_columns(blocks, labels[rows])]
        doubts += doubts_about_blanks(self.table.iloc[rows][sources].isna(), labels[rows])
        return simplified_silhouette(X, labels[rows]), steadiness, doubts


def rows_of_every_cluster(labels: np.ndarray, size: int = SAMPLE_ROWS) -> np.ndarray:
    """``sample_rows``, and more rows of each cluster that has under 30 among them."""
    order = np.random.default_rng(0).permutation(len(labels))
    place_in_cluster = pd.Series(labels[order]).groupby(labels[order]).cumcount().to_numpy()
    return np.union1d(order[:size], order[place_in_cluster < FEWEST_SHOWN])


def _distinct(X: np.ndarray) -> int:
    return len(np.unique(X, axis=0))


def _call(function: str, *arguments: str, **options: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{name}={value!r}' for name, value in options.items())])})"
