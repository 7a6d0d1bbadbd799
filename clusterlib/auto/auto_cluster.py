"""The AutoCluster estimator (lesson 12)."""

import warnings

from numpy.typing import ArrayLike

from clusterlib._base.checks import check_points
from clusterlib._base.types import Array, Indices
from clusterlib._estimator import Clusterer
from clusterlib.auto.contest import Contest
from clusterlib.elastic.mixture import AnnealedMixture
from clusterlib.field.field_peaks import FieldPeaks

STANDS_OUT = 2  # times the evidence for any other k, in FieldPeaks' scores
ALTERNATIVES = 3


class AutoCluster(Clusterer):
    """The one call for data of an unknown kind. It chooses a method without labels, and says why.

    It takes ``AnnealedMixture``, from the start that parts the fewest neighbours, unless there is evidence
    for ``FieldPeaks``. In few dimensions, that is a density which oval clusters do not fit. In many, it is
    far more neighbours kept together. A deep valley also overrules a mixture that sees one cloud, and a ring
    or an arc stays whole.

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
        with warnings.catch_warnings(record=True, action="always") as of_mixture:
            mixture = AnnealedMixture(self.n_clusters, verbose=self.verbose).fit(X, sample_weight=weights)
            if self.n_clusters is None and mixture.n_clusters_ == 1:  # k-means can miss a narrow gap
                second = AnnealedMixture(start="sphered", verbose=self.verbose).fit(X, sample_weight=weights)
                mixture = second if second.n_clusters_ > 1 else mixture
        with warnings.catch_warnings(record=True, action="always") as of_contest:
            self.model_, why = Contest(X, weights, self.verbose).winner(mixture)
        doubts = of_mixture if isinstance(self.model_, AnnealedMixture) else of_contest
        for doubt in {str(doubt.message): doubt for doubt in doubts}.values():  # several fits may share one
            warnings.warn(doubt.message, stacklevel=3)
        model, k = self.model_, self.model_.n_clusters_
        self.labels_, self.cluster_centers_ = model.labels_, model.cluster_centers_
        counter = model if model.k_scores_ else mixture  # a mixture from another start may have been given k
        self.k_scores_ = scores = counter.k_scores_ if self.n_clusters is None else {}
        others = sorted(scores.keys() - {k}, key=lambda other: (-scores[other], other))
        self.alternatives_ = {other: scores[other] for other in others[:ALTERNATIVES]}
        if isinstance(counter, AnnealedMixture):
            self.k_stands_out_ = list(counter.favourites_.values()).count(k) >= 2  # most of the judges
        else:
            self.k_stands_out_ = scores.get(k, 0) > STANDS_OUT * max(self.alternatives_.values(), default=0)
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
