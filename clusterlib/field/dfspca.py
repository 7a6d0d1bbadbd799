"""The DFSPCA estimator (lesson 06)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from clusterlib._base import checks, parameters
from clusterlib._base.rows import totals
from clusterlib._base.types import Array, Indices, Mask
from clusterlib._base.zoom import warn_of_finer_clusters
from clusterlib._estimator import Clusterer
from clusterlib._fast.field import single_pass
from clusterlib._fast.summary import summarise
from clusterlib._fast.tree import Tree
from clusterlib.field.formulas import clearest_centres, falling_order, halo, outliers
from clusterlib.field.points import Points
from clusterlib.field.sigma import Search, clearest_sigma, entropy_sigma
from clusterlib.kmeans import assign

SEARCH_POINTS = 3_200  # above this many distinct rows, σ is chosen on a weighted summary of this size
FIELD_POINTS = 20_000  # and above this many, the field of an automatic σ comes from a summary too
FINEST = 1 / 8  # of σ: the field cannot tell a smaller cell of that summary from its rows
SEARCH_POINTS_PER_CLUSTER = 10  # the least that the search's summary has, when k is given

Thresholds = tuple[float, float]


class DFSPCA(Clusterer):
    """Clustering by a data field and a single pass (Zhang, Chen and He, 2016).

    Centres are points of high potential φ that lie far (δ) from any higher point. Every other point
    takes the label of its nearest higher point. The formulas are a reconstruction from the paper's prose.

    Give at most one of ``n_clusters``, ``picks`` and ``thresholds``. With none, the centres are the
    two or more points above the largest ratio between successive γ = φδ.

    Parameters
    ----------
    n_clusters : int or None
        Take the k points of largest γ as centres.
    sigma : float, "auto" or "entropy"
        The width σ, in the units of X. "auto" takes the σ whose decision graph is clearest, and
        "entropy" is the paper's rule. A given σ is exact at any size. The rules search on a weighted
        summary above 3,200 distinct rows, and take φ from one above 20,000. "auto" first spreads
        rounded values over their intervals, if they lie in stripes.
    picks : list of int or None
        The rows that are the centres.
    thresholds : (float, float) or None
        Take as centres the points with at least this φ and this δ.
    noise : None, "outliers", "halo" or "both"
        Which points get the label -1. By default none do.
    verbose : bool
        Show progress bars.

    Attributes
    ----------
    labels_ : array of shape (n,)
        Each row's cluster.
    center_indices_, cluster_centers_ : arrays of shape (k,) and (k, D)
        The rows that are centres, and their coordinates.
    n_clusters_ : int
        The number of clusters.
    sigma_ : float
        The σ used.
    search_ : Search or None
        The scan that chose it.
    potential_, delta_, gamma_ : arrays of shape (n,)
        φ, δ and γ. A repeated row has δ = 0 after its first copy.
    parent_ : array of shape (n,)
        Each row's nearest higher row; -1 for the highest.
    outliers_ : array of shape (n,)
        Rows with no higher point within 2.121σ, and a potential below two typical masses and half the median.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        sigma: float | str = "auto",
        picks: ArrayLike | None = None,
        thresholds: Thresholds | None = None,
        noise: str | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.sigma = sigma
        self.picks = picks
        self.thresholds = thresholds
        self.noise = noise
        self.verbose = verbose

    def _fit(self, X: Array, weights: Array) -> None:
        self._check_parameters(len(X))
        self._points = points = Points.of(X, weights)
        self._tree = Tree(points.unstriped() if self.sigma == "auto" else points.X)
        self._unit = float(np.quantile(points.masses, 0.5, method="lower"))  # the mass of a typical point

        self.search_ = self._search() if isinstance(self.sigma, str) else None
        self.sigma_ = self.search_.sigma if self.search_ else float(self.sigma)
        self._phi = self._potential()
        self._order = falling_order(self._phi)
        self._delta, self._parent = self._tree.separation(self._order)
        self._describe_rows()
        self._label(self._centres(self.n_clusters, self.picks, self.thresholds))
        if self.search_ and all(rule is None for rule in (self.n_clusters, self.picks, self.thresholds)):
            warn_of_finer_clusters(points.X, self.n_clusters_, SEARCH_POINTS)

    def _search(self) -> Search:
        points, masses = self._tree.X, self._points.masses
        if len(points) == 1:  # every σ gives the same field
            return Search(1.0, np.empty(0), np.empty(0))
        k = self.n_clusters and min(int(self.n_clusters), len(points))
        summary = summarise(points, max(SEARCH_POINTS, SEARCH_POINTS_PER_CLUSTER * (k or 0)))
        tree, counts = Tree(summary.points), summary.weights
        if self.sigma == "entropy":
            return entropy_sigma(tree, counts)
        return clearest_sigma(tree, counts, totals(summary.cell_of_each_row(), masses), self._unit, k)

    def _potential(self) -> Array:
        masses = self._points.masses
        if self.search_ is None or len(masses) <= FIELD_POINTS:
            return self._tree.potential(self.sigma_, masses)
        summary = summarise(self._tree.X, FIELD_POINTS, radius=FINEST * self.sigma_, weights=masses)
        phi = Tree(summary.points).potential(self.sigma_, summary.weights, at=self._tree)
        return np.maximum(phi, masses)  # a point far from its cell's mean still feels itself

    def _centres(self, k: int | None, picks: ArrayLike | None, thresholds: Thresholds | None) -> Indices:
        phi, delta, order = self._phi, self._delta, self._order
        if picks is not None:
            centres = self._points.of_row[np.asarray(picks)]
            if len(np.unique(centres)) < len(centres):
                raise ValueError(f"picks names the same point twice: {picks!r}.")
        elif thresholds is not None:
            centres = order[((phi >= thresholds[0]) & (delta >= thresholds[1]))[order]]
            if not len(centres):
                raise ValueError(f"No centre is selected: no point has φ and δ of at least {thresholds}.")
        else:
            k, crowd = self._points.possible(k), max(1, len(phi) / SEARCH_POINTS)
            centres, _ = clearest_centres(phi, delta, order, self.sigma_, self._unit, k, crowd)
        return centres

    def _label(self, centres: Indices) -> None:
        points, parent, top = self._points, self._parent.copy(), self._order[0]
        parent[top] = centres[assign(points.X[[top]], points.X[centres])[0]]  # in case it is no centre
        self._whole = single_pass(parent, centres)
        self.center_indices_, self.cluster_centers_ = points.first[centres], points.X[centres]
        self.n_clusters_, self.labels_ = len(centres), self._whole.take(points.of_row)
        if self.noise in ("halo", "both"):
            self.labels_[self.halo_] = -1
        if self.noise in ("outliers", "both"):
            self.labels_[self.outliers_ & ~np.isin(points.of_row, centres)] = -1

    def select(
        self,
        n_clusters: int | None = None,
        *,
        picks: ArrayLike | None = None,
        thresholds: Thresholds | None = None,
    ) -> Self:
        """Choose the centres again, without recomputing φ and δ. The arguments replace the constructor's.

        If the highest point is not among the centres, it joins the nearest one.
        """
        check_is_fitted(self, "sigma_")
        _check_rule(n_clusters, picks, thresholds, len(self.labels_))
        self._label(self._centres(n_clusters, picks, thresholds))
        self.n_clusters, self.picks, self.thresholds = n_clusters, picks, thresholds
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """Give each row of X the label of the nearest training point, which also works on a spiral."""
        X = checks.check_points(X, self, fitting=False)
        tree = self._tree if self._tree.X is self._points.X else Tree(self._points.X)
        return self.labels_[self._points.first[tree.nearest(X)]]

    @property
    def border_(self) -> Mask:
        """Rows within σ of a row of another cluster."""
        return self._tree.border(self._whole, self.sigma_)[self._points.of_row]

    @property
    def halo_(self) -> Mask:
        """Rows below the highest potential on their own cluster's border."""
        return halo(self.potential_, self._whole[self._points.of_row], self.border_)

    @property
    def order_(self) -> Indices:
        """The rows in the order of the single pass, from the highest potential down."""
        return np.lexsort([self.delta_ == 0, np.argsort(self._order)[self._points.of_row]])

    def _describe_rows(self) -> None:
        """Give each row the results of its point. A later copy has the first one as its parent."""
        first, point = self._points.first, self._points.of_row
        leads = first.take(point) == np.arange(len(point))
        self.potential_, self.delta_ = self._phi.take(point), self._delta.take(point) * leads
        self.gamma_ = self.potential_ * self.delta_
        self.parent_ = first.take(np.where(leads, self._parent.take(point), point))
        self.parent_[first[self._order[0]]] = -1
        self.outliers_ = outliers(self._phi, self._delta, self.sigma_, self._unit).take(point)

    def _check_parameters(self, n: int) -> None:
        if isinstance(self.sigma, str):
            parameters.check_choice("sigma", self.sigma, "auto", "entropy")
        else:
            parameters.check_number("sigma", self.sigma, 1e-120, 1e120)  # so that σ² is still a float
        parameters.check_choice("noise", self.noise, None, "outliers", "halo", "both")
        _check_rule(self.n_clusters, self.picks, self.thresholds, n)


def _check_rule(
    n_clusters: int | None, picks: ArrayLike | None, thresholds: ArrayLike | None, n: int
) -> None:
    if sum(rule is not None for rule in (n_clusters, picks, thresholds)) > 1:
        raise ValueError("Give at most one of n_clusters, picks and thresholds.")
    if n_clusters is not None:
        parameters.check_count("n_clusters", n_clusters)
    if picks is not None:
        rows = np.asarray(picks)
        if not rows.size:
            raise ValueError("No centre is selected: picks is empty.")
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
            raise ValueError(f"picks must be a list of row numbers from 0 to {n - 1}; got {picks!r}.")
    if thresholds is not None:
        if np.shape(thresholds) != (2,):
            raise ValueError(f"thresholds must be a pair (least φ, least δ); got {thresholds!r}.")
        for value in np.asarray(thresholds).tolist():
            parameters.check_number("Each of thresholds", value, closed=True)
