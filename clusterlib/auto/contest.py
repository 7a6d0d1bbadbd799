"""How AutoCluster chooses among the starts of a mixture, and between it and FieldPeaks (lesson 12)."""

from functools import cached_property
from typing import TypeVar

import numpy as np

from clusterlib._base.ties import TIE, first_largest
from clusterlib._base.types import Array, Indices
from clusterlib._fast.tree import Tree
from clusterlib.auto.measures import along_a_curve, misfit, modularity, normalised_cut
from clusterlib.elastic.judges import icl, leader, weighted_agreement
from clusterlib.elastic.mixture import AnnealedMixture
from clusterlib.elastic.sample import sample_of
from clusterlib.elastic.starts import VIEWS
from clusterlib.elastic.student import energies, squared_mahalanobis
from clusterlib.field.field_peaks import FieldPeaks
from clusterlib.field.hills import dimension, neighbour_links

COMPARED = 5_000  # distinct rows at most, on which clusterings are compared
NEIGHBOURS = 10  # that a row is compared with. With no more rows than this, the mixture is taken as it is
NEAREST = 5  # of those, that measure the density. A wider ball would blur thin shapes
MOST_RESTARTED = 30  # clusters, for which other starts are tried. With more, they take long
SAME = 0.9  # adjusted Rand index, from which two starts differ only at the clusters' edges
FEW_COLUMNS = 3  # up to here, the distance to a row's neighbours measures the density well
SURFACE = 2.5  # and so it does in more columns, if the rows fill under this many dimensions: a curve or sheet
MISFIT = np.log(np.pi * np.e / 6) / 2  # 0.18, the divergence of a flat density from the best bell curve
DEEP = 3  # times FieldPeaks' bar, to overrule the mixture. Simulated single clouds stay below it
CLEARLY = 2  # times lower than the mixture's, for FieldPeaks' cut to count in many dimensions

Model = AnnealedMixture | FieldPeaks
Either = TypeVar("Either", AnnealedMixture, FieldPeaks)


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

    @cached_property
    def mutual_links(self) -> Indices:
        """The pairs of points that are each other's neighbours."""
        links = neighbour_links(*self.near)
        return links.ends[links.mutual]

    def winner(self, mixture: AnnealedMixture) -> tuple[Model, str]:
        """The model to take, given a mixture that has its k, and the reason."""
        if len(self.points) <= NEIGHBOURS or mixture.n_clusters == 1:
            return mixture, "there is too little to compare methods on"
        field = FieldPeaks(mixture.n_clusters, verbose=self.verbose)
        if mixture.n_clusters_ == 1:
            return self._if_ovals_see_one_cloud(mixture, self._fitted(field))
        best = self._best_start(mixture)
        if (
            mixture.n_clusters is None
            and weighted_agreement(best.labels_, mixture.labels_, self.weights) < SAME
        ):
            best = self._recounted(best)
        if best.axes_.shape[1] <= FEW_COLUMNS or dimension(self.near[0]) < SURFACE:
            return self._in_few_dimensions(best, self._fitted(field))
        return self._in_many_dimensions(best, field)

    def _if_ovals_see_one_cloud(self, mixture: AnnealedMixture, field: FieldPeaks) -> tuple[Model, str]:
        # A group too small for deep evidence may still be an island. In one column, chance makes islands.
        islands = field.n_clusters_ > 1 and mixture.axes_.shape[1] > 1 and self._cut(field) == 0
        if islands or field.evidence_ > DEEP:
            return field, "it finds a deep valley that the mixture misses"
        return mixture, "neither method finds a second cluster"

    def _in_few_dimensions(self, mixture: AnnealedMixture, field: FieldPeaks) -> tuple[Model, str]:
        if field.n_clusters_ == 1:
            if along_a_curve(self.points):  # there, ovals lie end to end with no gap between them
                return field, "the rows lie along one unbroken curve"
            field.select(leader(field.k_scores_))  # the mixture has shown that there is more than one
        log_density = self._no_more_than(field, mixture).score_samples(self.points)
        distances, neighbours = self.near[0][:, :NEAREST], self.near[1][:, :NEAREST]
        D = mixture.axes_.shape[1]
        if misfit(log_density, distances, self.masses[neighbours], self.masses, D) > MISFIT:
            return field, "the rows form shapes that ovals do not fit"
        return mixture, "ovals fit the rows well"

    def _in_many_dimensions(self, mixture: AnnealedMixture, field: FieldPeaks) -> tuple[Model, str]:
        # FieldPeaks is slow here, and seldom wins. So it sees the whole table only once it has won.
        enough = mixture.n_clusters_ <= len(self.points)
        if enough and field.fit(self.points, sample_weight=self.masses).n_clusters_ > 1:
            models = field, self._no_more_than(field, mixture)
            Q = [modularity(model.predict(self.points), self.near[1], self.masses) for model in models]
            # A low cut alone is no merit: cutting off a few stray rows has one too.
            if Q[0] > Q[1] + TIE and CLEARLY * self._cut(field) < self._cut(models[1]):
                return self._fitted(field), "it keeps far more neighbours together than ovals do"
        return mixture, "the rows fill many dimensions, where ovals are the safer model"

    def _no_more_than(self, field: FieldPeaks, mixture: AnnealedMixture) -> AnnealedMixture:
        """Ovals that are no more in number than the field's peaks, as enough small ones fit any shape."""
        if mixture.n_clusters_ <= field.n_clusters_:
            return mixture
        return self._best_start(self._fitted(AnnealedMixture(field.n_clusters_, verbose=self.verbose)))

    def _best_start(self, first: AnnealedMixture) -> AnnealedMixture:
        k = first.n_clusters_
        others = [view for view in VIEWS if view != first.start and k <= MOST_RESTARTED]
        rivals = [self._fitted(AnnealedMixture(k, start=start, verbose=self.verbose)) for start in others]
        # A few stray rows have no mutual links, so a rival could win by spending a cluster on them.
        mixtures = [first, *(rival for rival in rivals if self._smallest(rival) > NEIGHBOURS)]
        return mixtures[first_largest(-np.array([self._cut(mixture) for mixture in mixtures]))]

    def _recounted(self, best: AnnealedMixture) -> AnnealedMixture:
        """Find k again from the better start: a poor one needs spare clusters to make up for its cuts."""
        again = self._fitted(AnnealedMixture(start=best.start, verbose=self.verbose))
        return again if again.n_clusters_ > 1 and self._icl(again) >= self._icl(best) else best

    def _fitted(self, model: Either) -> Either:
        return model.fit(self.X, sample_weight=self.weights)

    def _smallest(self, model: AnnealedMixture) -> int:
        return int(np.bincount(model.predict(self.points), minlength=model.n_clusters_).min())

    def _icl(self, model: AnnealedMixture) -> float:
        Z = (self.points - model.origin_) @ model.axes_
        return icl(energies(squared_mahalanobis(Z, model.mixture_), model.mixture_), self.masses, Z.shape[1])

    def _cut(self, model: Model) -> float:
        return normalised_cut(model.predict(self.points), self.mutual_links, self.masses)
