"""The AnnealedMixture estimator (lessons 11 and 12)."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from clusterlib._base.checks import check_n_clusters, check_points
from clusterlib._base.parameters import check_choice
from clusterlib._base.progress import progress
from clusterlib._base.rows import count_distinct
from clusterlib._base.types import Array, Indices
from clusterlib._base.zoom import warn_of_finer_clusters
from clusterlib._estimator import Clusterer
from clusterlib.elastic import student
from clusterlib.elastic.annealed_kmeans import AnnealedKMeans
from clusterlib.elastic.finding_k import find_k
from clusterlib.elastic.judges import without_spares
from clusterlib.elastic.sample import (
    SEARCH_SAMPLE,
    Sample,
    kept_axes,
    rounding_blur,
    rounding_steps,
    sample_of,
    sample_size,
)
from clusterlib.elastic.starts import VIEWS
from clusterlib.elastic.student import Mixture

ROWS_AT_ONCE = 4_096  # rows that are labelled at a time


def fit_mixture(sample: Sample, k: int, blur: Array, start: str = "plain") -> Mixture:
    """Anneal k round clusters in one view of the rows, and then let each find its share and shape."""
    X, weights, _ = sample
    view = VIEWS[start](X, weights, blur)
    if count_distinct(view, k) < k:  # a view can bring rows together
        view = X
    labels = AnnealedKMeans(k).fit_predict(view, sample_weight=weights)
    return student.expectation_maximisation(X, weights, labels, blur)


class AnnealedMixture(Clusterer):
    """Clusters of different sizes and oval shapes, which may overlap. There is no randomness.

    It is a mixture of Student's t distributions (Peel and McLachlan), fitted by EM from the clusters of
    ``AnnealedKMeans``. Each shape is drawn towards the pooled one, and is no thinner than the rounding.
    A large or wide table is fitted on a sample, along 30 principal axes. Every row is then labelled.

    Parameters
    ----------
    n_clusters : int or None
        k. None finds it by a vote of the silhouette, BIC and ICL, and finds 1 if the density has no dip.
    start : "plain", "sphered" or "directions"
        What ``AnnealedKMeans`` is shown: the rows as they are, stretched to an equal spread in all
        directions, or only their directions from the mean. ``AutoCluster`` tries all three.
    verbose : bool
        Show progress bars.

    Attributes
    ----------
    labels_ : array of shape (n,)
        Each row's most probable cluster.
    cluster_centers_ : array of shape (k, D)
        The centres.
    n_clusters_ : int
        The number of clusters.
    mixture_ : Mixture
        The shares, centres and shapes, in the coordinates ``(X - origin_) @ axes_``.
    k_scores_ : dict
        For each k tried, from 2 up, its mean agreement with the judges' favourites. Empty if k is given.
    favourites_ : dict
        The k that each judge marks highest, under "silhouette", "bic" and "icl". Empty if k is given.
    """

    def __init__(self, n_clusters: int | None = None, *, start: str = "plain", verbose: bool = False) -> None:
        self.n_clusters = n_clusters
        self.start = start
        self.verbose = verbose

    def predict(self, X: ArrayLike) -> Indices:
        """Give each row of X the label of its most probable cluster."""
        return self._labels(check_points(X, self, fitting=False))

    def predict_proba(self, X: ArrayLike) -> Array:
        """The n x k memberships of the rows of X."""
        blocks = self._energies(check_points(X, self, fitting=False))
        return np.concatenate([student.responsibilities(E)[0] for E in blocks])

    def score_samples(self, X: ArrayLike) -> Array:
        """The log-density at each row of X, in the coordinates of ``axes_``. Unusual rows score low."""
        blocks = self._energies(check_points(X, self, fitting=False))
        return -np.concatenate([student.responsibilities(E)[1] for E in blocks])

    def _fit(self, X: Array, weights: Array) -> None:
        check_choice("start", self.start, *VIEWS)
        self.k_scores_: dict[int, float] = {}
        self.favourites_: dict[str, int] = {}
        if self.n_clusters is None:
            sample, blur = self._along_axes(sample_of(X, weights))
            k, self.k_scores_, self.favourites_ = find_k(
                sample, partial(fit_mixture, blur=blur, start=self.start)
            )
            warn_of_finer_clusters(X if weights.all() else X[weights > 0], k, SEARCH_SAMPLE)
        else:
            k = check_n_clusters(self.n_clusters, X[weights > 0])
        sample, blur = self._along_axes(sample_of(X, weights, sample_size(k, X.shape[1])))
        self.mixture_ = fit_mixture(sample, k, blur, self.start)
        if self.n_clusters is None:
            self.mixture_ = without_spares(sample, self.mixture_)
        self.cluster_centers_ = self.origin_ + self.mixture_.centres @ self.axes_.T
        self.labels_ = self._labels(X)

    def _along_axes(self, sample: Sample) -> tuple[Sample, Array]:
        """Choose the coordinates. Return the sample in them, and the blur of its rounding."""
        self.origin_ = np.median(sample.points, axis=0)  # a far outlier would drag the mean, and cost digits
        points = sample.points - self.origin_
        self.axes_ = kept_axes(points, sample.weights)
        # A single row has no spread and no step, so any shape will do for it.
        blur = rounding_blur(rounding_steps(points), self.axes_) if len(points) > 1 else np.eye(1)
        return sample._replace(points=points @ self.axes_), blur

    def _energies(self, X: Array) -> Iterator[Array]:
        for start in progress(range(0, len(X), ROWS_AT_ONCE), "labelling"):
            Z = (X[start : start + ROWS_AT_ONCE] - self.origin_) @ self.axes_
            yield student.energies(student.squared_mahalanobis(Z, self.mixture_), self.mixture_)

    def _labels(self, X: Array) -> Indices:
        return np.concatenate([E.argmin(axis=1) for E in self._energies(X)])
