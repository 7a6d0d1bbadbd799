"""The AutoCluster estimator (lesson 12)."""

import warnings
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clusterlib._base.checks import check_points
from clusterlib._base.ties import TIE, first_largest
from clusterlib._base.types import Array, Indices
from clusterlib._estimator import Clusterer
from clusterlib._fast.tree import Tree
from clusterlib.comparing import along_a_curve, misfit, modularity, normalised_cut
from clusterlib.elastic.judges import leader
from clusterlib.elastic.mixture import AnnealedMixture
from clusterlib.elastic.sample import sample_of
from clusterlib.elastic.starts import VIEWS
from clusterlib.field.field_peaks import FieldPeaks
from clusterlib.field.hills import dimension, neighbour_links

COMPARED = 5_000  # distinct rows at most, on which clusterings are compared
NEIGHBOURS = 10  # that a row is compared with. With no more rows than this, the mixture is taken as it is
NEAREST = 5  # of those, that measure the density. A wider ball would blur thin shapes
FEW_COLUMNS = 3  # up to here, the distance to a row's neighbours measures the density well
SURFACE = 2.5  # and so it does in more columns, if the rows fill under this many dimensions: a curve or sheet
MISFIT = np.log(np.pi * np.e / 6) / 2  # 0.18, the divergence of a flat density from the best bell curve
DEEP = 1.5  # times FieldPeaks' bar, to overrule the mixture. Under 1% of simulated single clouds reach it
CLEARLY = 2  # times better: FieldPeaks' cut than the mixture's, or its evidence for one k than for any other
ALTERNATIVES = 3

Model = AnnealedMixture | FieldPeaks


class Contest:
    """A table, and the neighbours of some of its rows, by which models of it are compared."""

    def __init__(self, X: Array, weights: Array, verbose: bool) -> None:
        self.X, self.weights, self.verbose = X, weights, verbose
        points, masses, _ = sample_of(X, weights, size=len(X))
        # A plain draw: one row from each cell would be too evenly spaced for `misfit`.
        drawn = np.random.default_rng(0).permutation(len(points))[:COMPARED]
        self.points, self.masses = points[drawn], masses[drawn]

    @cached_property
    def near(self) -> tuple[Array, Indices]:
        """The distances to each point's neighbours, and their rows."""
        return Tree(self.points).neighbours(NEIGHBOURS)

    def winner(self, mixture: AnnealedMixture) -> tuple[Model, str]:
        """The model to take, given a mixture that has its k, and the reason."""
        if len(self.points) <= NEIGHBOURS or mixture.n_clusters == 1:
            return mixture, "there is too little to compare methods on"
        field = FieldPeaks(mixture.n_clusters, verbose=self.verbose).fit(self.X, sample_weight=self.weights)
        if mixture.n_clusters_ == 1:
            return self._if_ovals_see_one_cloud(mixture, field)
        if mixture.axes_.shape[1] <= FEW_COLUMNS or dimension(self.near[0]) < SURFACE:
            return self._in_few_dimensions(self._best_start(mixture), field)
        return self._in_many_dimensions(self._best_start(mixture), field)

    def _if_ovals_see_one_cloud(self, mixture: AnnealedMixture, field: FieldPeaks) -> tuple[Model, str]:
        if field.n_clusters_ > 1 and (field.evidence_ > DEEP or field.well_separated_):
            if CLEARLY * self._cut(field) <= self._cut(self._ovals(field.n_clusters_)):
                return field, "it finds a deep valley that the mixture misses"
        return mixture, "neither method finds a second cluster"

    def _in_few_dimensions(self, mixture: AnnealedMixture, field: FieldPeaks) -> tuple[Model, str]:
        if field.n_clusters_ == 1:
            if along_a_curve(self.points):  # there, ovals lie end to end with no gap between them
                return field, "the rows lie along one unbroken curve"
            field.select(leader(field.k_scores_))  # the mixture has shown that there is more than one
        log_density = self._no_more_than(field, mixture).score_samples(self.points)
        distances, neighbours = (each[:, :NEAREST] for each in self.near)
        if misfit(log_density, distances, self.masses[neighbours], self.masses, mixture.axes_.shape[1]) > MISFIT:
            return field, "the rows form shapes that ovals do not fit"
        return mixture, "ovals fit the rows well"

    def _in_many_dimensions(self, mixture: AnnealedMixture, field: FieldPeaks) -> tuple[Model, str]:
        if field.n_clusters_ > 1:
            models = field, self._no_more_than(field, mixture)
            Q = [modularity(model.predict(self.points), self.near[1], self.masses) for model in models]
            # A low cut alone is no merit: cutting off a few stray rows has one too.
            if Q[0] > Q[1] + TIE and CLEARLY * self._cut(field) < self._cut(models[1]):
                return field, "it keeps far more neighbours together than ovals do"
        return mixture, "the rows fill many dimensions, where ovals are the safer model"

    def _no_more_than(self, field: FieldPeaks, mixture: AnnealedMixture) -> AnnealedMixture:
        """Ovals that are no more in number than the field's peaks, as enough small ones fit any shape."""
        return mixture if mixture.n_clusters_ <= field.n_clusters_ else self._ovals(field.n_clusters_)

    def _ovals(self, k: int) -> AnnealedMixture:
        return self._best_start(self._mixture(k, "plain"))

    def _best_start(self, first: AnnealedMixture) -> AnnealedMixture:
        mixtures = [first, *(self._mixture(first.n_clusters_, view) for view in VIEWS if view != first.start)]
        return mixtures[first_largest(-np.array([self._cut(mixture) for mixture in mixtures]))]

    def _mixture(self, k: int, start: str) -> AnnealedMixture:
        return AnnealedMixture(k, start=start, verbose=self.verbose).fit(self.X, sample_weight=self.weights)

    def _cut(self, model: Model) -> float:
        links = neighbour_links(*self.near)
        return normalised_cut(model.predict(self.points), links.ends[links.mutual], self.masses)


class AutoCluster(Clusterer):
    """The one call for data of an unknown kind. It chooses a method without labels, and says why.

    It takes ``AnnealedMixture`` unless there is evidence for ``FieldPeaks``. In few dimensions, that is a
    density which oval clusters do not fit. In many, with k given, it is a higher modularity. A deep valley
    also overrules a mixture that sees one cloud, and a ring or an arc stays whole.

    Parameters
    ----------
    n_clusters : int or None
        k. None finds it, and finds 1 for a single cloud.
    verbose : bool
        Show progress bars.

    Attributes
    ----------
    labels_, cluster_centers_, n_clusters_
        Those of ``model_``.
    model_ : AnnealedMixture or FieldPeaks
        The chosen estimator, fitted.
    reason_ : str
        One sentence on what was chosen, and why.
    k_scores_ : dict
        The model's evidence for each k from 2 up. Larger is better. Empty if k is given.
    alternatives_ : dict
        The three next best k with their evidence, best first.
    k_stands_out_ : bool
        Whether two or more clusters were found, and their number is clearly better than any other.
    """

    def __init__(self, n_clusters: int | None = None, *, verbose: bool = False) -> None:
        self.n_clusters = n_clusters
        self.verbose = verbose

    def predict(self, X: ArrayLike) -> Indices:
        """Label the rows of X as the chosen model does."""
        X = check_points(X, self, fitting=False)
        return self.model_.predict(X)

    def _fit(self, X: Array, weights: Array) -> None:
        with warnings.catch_warnings(record=True) as doubts:  # they matter only if the mixture is chosen
            warnings.simplefilter("always")
            mixture = AnnealedMixture(self.n_clusters, verbose=self.verbose).fit(X, sample_weight=weights)
            if mixture.n_clusters_ == 1 and self.n_clusters is None:  # k-means can miss a narrow gap
                second = AnnealedMixture(start="sphered", verbose=self.verbose).fit(X, sample_weight=weights)
                mixture = second if second.n_clusters_ > 1 else mixture
        self.model_, why = Contest(X, weights, self.verbose).winner(mixture)
        for doubt in doubts if isinstance(self.model_, AnnealedMixture) else []:
            warnings.warn(doubt.message, stacklevel=3)
        model, k = self.model_, self.model_.n_clusters_
        self.labels_, self.cluster_centers_ = model.labels_, model.cluster_centers_
        counter = mixture if isinstance(model, AnnealedMixture) else model  # the one that found k
        self.k_scores_ = scores = counter.k_scores_ if self.n_clusters is None else {}
        others = sorted(scores.keys() - {k}, key=lambda other: (-scores[other], other))
        self.alternatives_ = {other: scores[other] for other in others[:ALTERNATIVES]}
        if isinstance(model, AnnealedMixture):
            self.k_stands_out_ = list(mixture.favourites_.values()).count(k) >= 2  # most of the judges
        else:
            self.k_stands_out_ = scores.get(k, 0) > CLEARLY * max(self.alternatives_.values(), default=0)
        self.reason_ = self._sentence(why)

    def _sentence(self, why: str) -> str:
        name, k = type(self.model_).__name__, self.model_.n_clusters_
        if self.n_clusters is not None:
            return f"{name} made {k} cluster{'s' * (k > 1)}, and was chosen because {why}."
        if k == 1 and isinstance(self.model_, FieldPeaks):
            return f"{name} found 1 cluster, because {why}."
        if k == 1:
            why = "no dip in the density is clearer than one cloud would show"
            next_best = next(iter(self.alternatives_), None)
            advice = f"; if there are groups that overlap, try n_clusters={next_best}" if next_best else ""
            return f"{name} found 1 cluster, because {why}{advice}."
        doubt = "" if self.k_stands_out_ else ", but no number of clusters stands out"
        return f"{name} found {k} clusters, and was chosen because {why}{doubt}."
