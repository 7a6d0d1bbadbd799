"""The mixture's formulas on cases worked by hand, and the estimator on data whose answer is known."""

import numpy as np
import pytest
from scipy.stats import multivariate_t
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from clusterlib import AnnealedMixture
from clusterlib.elastic import dips, formulas, judges, starts, student
from clusterlib.elastic.sample import Sample, rounding_blur, rounding_steps, sample_of
from clusterlib.elastic.student import Mixture
from clusterlib.scores import matched_accuracy

pytestmark = pytest.mark.filterwarnings("error")
R = np.random.default_rng
SHARP = np.zeros((2, 2))
TWO = Mixture(
    np.array([0.25, 0.75]),
    np.array([[0.0, 0], [4, 0]]),
    np.array([[[4, 0], [0, 1]], [[2, 1], [1, 2.0]]]),
    SHARP,
)


def grid_of_blobs(k, size):
    y, side = np.arange(k * size) % k, int(np.ceil(k**0.5))
    return 20.0 * np.column_stack([y % side, y // side]) + R(0).normal(size=(len(y), 2)), y


def test_distances_follow_each_shape_and_the_blur():
    x = np.array([[2.0, 1]])
    assert student.squared_mahalanobis(x, TWO)[0] == pytest.approx([4 / 4 + 1, (8 + 4 + 2) / 3])
    blurred = TWO._replace(blur=np.diag([3.0, 0]))
    assert student.squared_mahalanobis(x, blurred)[0] == pytest.approx([2 + 3 / 4, 14 / 3 + 2])


def test_energies_are_those_of_students_t():
    X = R(0).normal(size=(9, 2)) * 5
    expected = [-np.log(p) - multivariate_t(y, S, df=5).logpdf(X) for p, y, S in zip(*TWO[:3], strict=True)]
    assert pytest.approx(np.array(expected)) == student.energies(student.squared_mahalanobis(X, TWO), TWO).T


def test_responsibilities_survive_huge_energies():
    omega, F = student.responsibilities(np.array([[5000, 5000 + np.log(3)]]))
    assert omega[0] == pytest.approx([0.75, 0.25])
    assert F[0] - 5000 == pytest.approx(-np.log(4 / 3))


def test_far_rows_are_trusted_less():
    assert student.trust(np.array([0, 2, 65.0]), D=2) == pytest.approx([1.4, 1, 0.1])


def test_centre_and_scatter():
    y, S = student.centre_and_scatter(np.array([[0.0], [4]]), np.array([3.0, 1]), np.array([[0.5]]))
    assert (y[0], S[0, 0]) == pytest.approx((1, 3 * 1 + 9 + 4 * 0.5))


def test_shapes_shrink_towards_the_pooled_one():
    shapes = student.shrunk(np.array([np.diag([20.0, 0]), SHARP]), np.array([6.0, 4]))
    pooled = np.array([1.9, 0.1])  # nine tenths of (2, 0), and a tenth of the sphere (1, 1)
    assert shapes[0] == pytest.approx(np.diag(([20, 0] + 4 * pooled) / 10))
    assert shapes[1] == pytest.approx(np.diag(4 * pooled / 8))


def test_round_gaussians_with_equal_shares_give_lesson_02():
    X, T = R(0).normal(size=(20, 2)) * 2, 1.5
    plain = Mixture(np.full(2, 0.5), TWO.centres, np.array([T**2 * np.eye(2)] * 2), SHARP)
    omega, _ = student.responsibilities(
        student.energies(student.squared_mahalanobis(X, plain), plain, nu=1e8)
    )
    assert omega == pytest.approx(formulas.memberships(X, TWO.centres, T), abs=1e-5)


def test_without_tails_or_shrinking_it_is_scikit_learns_mixture(monkeypatch):
    monkeypatch.setattr(student, "shrunk", lambda scatters, sizes: scatters / sizes[:, None, None])
    monkeypatch.setattr(student, "SETTLED", 1e-10)
    monkeypatch.setattr(student, "LEAST_MEMBERSHIP", 0)
    X = np.vstack([R(0).normal(size=(100, 2)) * [1, 3], R(1).normal(size=(200, 2)) + TWO.centres[1]])
    ours = student.expectation_maximisation(X, np.ones(300), np.repeat([0, 1], [100, 200]), SHARP, nu=1e7)
    theirs = GaussianMixture(2, means_init=TWO.centres, reg_covar=0, tol=1e-10, random_state=0).fit(X)
    assert ours.shares == pytest.approx(theirs.weights_, abs=1e-3)
    assert ours.centres == pytest.approx(theirs.means_, abs=1e-3)
    assert ours.shapes == pytest.approx(theirs.covariances_, abs=2e-3)


def test_rounding_steps_and_their_blur():
    steps = rounding_steps(np.array([[1, 0, 7], [2, 0.5, 7], [3, 0, 7], [9, 0.5, 7]]))
    assert steps.tolist() == [1, 0.5, 0]
    assert rounding_blur(steps, np.eye(3)[:, :2]) == pytest.approx(np.diag([1 / 12, 1 / 48]))


def test_a_sample_keeps_the_spread_and_a_small_far_group():
    X = R(0).normal(size=(20_005, 8))
    X[:5] += 100
    points, weights, _ = sample_of(X, np.ones(len(X)), size=500)
    far = points[:, 0] > 50
    assert len(points) == 500
    assert weights[far].sum() / weights.sum() == pytest.approx(5 / 20_005)
    assert np.average(points[~far] ** 2, axis=0, weights=weights[~far]).mean() == pytest.approx(1, abs=0.06)


def test_rms_silhouette():
    # For 0 and 2, a = 2 and b = 10 and 8. The row at 10 is alone.
    score = judges.rms_silhouette(np.array([[0.0], [2], [10]]), np.ones(3), np.array([0, 0, 1]))
    assert score == pytest.approx((0.8 + 0.75 + 0) / 3)


def test_schwarz():
    assert judges.schwarz(mean_energy=2, parameters=6, n=100) == pytest.approx(-200 - 3 * np.log(100))


def test_the_vote_favours_the_partition_between_the_extremes():
    two, four, eight = (np.arange(8) // size for size in (4, 2, 1))
    marks = {2: (two, 1, 0, 0), 4: (four, 0, 1, 0), 8: (eight, 0, 0, 1)}
    scores = judges.vote({k: judges.Candidate(None, *each) for k, each in marks.items()}, np.ones(8))
    # Two agrees with four by (1/4 - 1/8) / (3/8 - 1/8) = 1/2 and with eight by 1/4; four with eight by 3/5.
    assert scores == pytest.approx({2: 1.75 / 3, 4: 2.1 / 3, 8: 1.85 / 3})


def test_the_search_closes_in_and_goes_on_past_its_ladder():
    assert judges.halfway_to_neighbours(20, [15, 20, 30]) == {17, 25}
    assert judges.halfway_to_neighbours(30, [20, 30]) == {25, 45}
    assert judges.halfway_to_neighbours(3, [2, 3, 4]) == set()


def test_the_floor_between_two_densities():
    assert dips.floor(np.array([4.0, 16]), np.array([0.5, 0.5])) == pytest.approx(1 / (3 / 8) ** 2)


def test_an_empty_middle_scores_by_its_counts():
    K = np.zeros((13, 48))
    K[2, :24] = K[10, 24:] = 1  # 24 rows at each centre
    score = dips.dip_scores(K, Sample(None, np.ones(48), np.ones(48)))[dips.MIDWAY]
    assert score == pytest.approx(0.95 * 24 / np.sqrt(2 * 0.475**2 * 25 + 1))


def test_a_long_cluster_beside_a_small_one():
    y = np.repeat([0, 1], [400, 100])
    X = R(0).normal(size=(500, 2)) * np.where(y[:, None], 0.3, [1.5, 0.3]) + np.outer(y, [0, 3.0])
    model = AnnealedMixture().fit(X)
    assert matched_accuracy(y, model.labels_) > 0.99
    assert np.sort(model.mixture_.shares) == pytest.approx([0.2, 0.8], abs=0.01)
    memberships = model.predict_proba(X)
    assert memberships.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(memberships.argmax(axis=1), model.labels_)


@pytest.mark.parametrize(("k", "size"), [(25, 8), (100, 10)])
def test_many_clear_clusters(k, size):
    X, y = grid_of_blobs(k, size)
    assert matched_accuracy(y, AnnealedMixture().fit_predict(X)) == 1


def test_more_clusters_than_it_can_find_are_announced():
    with (
        pytest.warns(ConvergenceWarning, match="more than the 666 clusters"),
        pytest.warns(ConvergenceWarning, match="roughly 1,000 small clusters"),
    ):
        AnnealedMixture().fit(grid_of_blobs(1100, 20)[0])


def test_skewed_clusters_are_not_tiled():
    y = np.arange(1500) % 3
    X = R(0).exponential(size=(1500, 4)) + 12 * np.eye(4)[y]
    assert matched_accuracy(y, AnnealedMixture().fit_predict(X)) == 1


def test_ratings_flags_and_a_constant_column():
    y, rng = np.arange(600) % 2, R(0)
    ratings = np.clip(rng.normal(1.5 + 3 * y[:, None], 0.6, (600, 2)).round(), 1, 5)
    X = np.column_stack([ratings, rng.integers(2, size=600), np.full(600, 7)])
    assert matched_accuracy(y, AnnealedMixture().fit_predict(X)) > 0.99


def test_more_columns_than_rows():
    y = np.arange(60) % 3
    X = R(0).normal(size=(60, 200)) + 2 * R(1).normal(size=(3, 200))[y]
    assert matched_accuracy(y, AnnealedMixture().fit_predict(X)) == 1


@pytest.mark.parametrize(("n", "k", "gap"), [(150, 5, 9), (300, 17, 16)])
def test_small_clusters_in_many_columns_are_not_lumped_into_two(n, k, gap):
    y = np.arange(n) % k
    X = R(0).normal(size=(n, 30)) + gap / np.sqrt(2 * 30) * R(1).normal(size=(k, 30))[y]
    assert matched_accuracy(y, AnnealedMixture().fit_predict(X)) > 0.99


def test_the_sphered_view_spreads_equally_in_all_directions():
    X, weights = R(0).normal(size=(50, 2)) @ [[5, 1], [0, 0.2]], R(1).integers(1, 4, 50)
    view = starts.sphered(X, weights, SHARP)
    assert np.cov(view.T, fweights=weights, ddof=0) == pytest.approx(np.eye(2))


def test_the_view_of_directions_forgets_how_far_a_row_is():
    view = starts.directions(
        np.array([[30.0, 40], [-3, -4], [0, 0]]), np.array([1, 10, 1]), 1e-12 * np.eye(2)
    )
    assert view == pytest.approx(np.array([[0.6, 0.8], [-0.6, -0.8], [0, 0]]))


def test_a_sphered_start_finds_the_narrow_gap_that_k_means_cuts_across():
    y = np.arange(300) % 2
    X = R(0).normal(size=(300, 2)) * [5, 0.3] + np.outer(y, [0, 3])
    assert matched_accuracy(y, AnnealedMixture(2).fit_predict(X)) < 0.7
    assert matched_accuracy(y, AnnealedMixture(2, start="sphered").fit_predict(X)) == 1


@pytest.mark.parametrize("start", starts.VIEWS)
@pytest.mark.parametrize("D", [1, 3])
def test_every_start_gives_k_clusters(start, D):
    assert len(set(AnnealedMixture(6, start=start).fit_predict(R(0).normal(size=(40, D))))) == 6


@pytest.mark.parametrize(("far", "k"), [(3, 2), (100, 3)])
def test_a_cluster_of_one_row_stays_only_if_the_row_is_far_out(far, k):
    X = np.vstack([R(0).normal(size=(200, 2)) + np.outer(np.arange(200) % 2, [0, 10]), [far, 0]])
    centres = np.array([[0, 0], [0, 10], [far, 0.0]])
    three = Mixture(
        np.array([100, 100, 1]) / 201, centres, np.array([1, 1, 0.01])[:, None, None] * np.eye(2), SHARP
    )
    left = judges.without_spares(Sample(X, np.ones(201), np.ones(201)), three)
    assert left.centres.tolist() == centres[:k].tolist()
    assert left.shares.sum() == pytest.approx(1)


def test_an_unknown_start_is_refused():
    with pytest.raises(ValueError, match="sphered"):
        AnnealedMixture(2, start="random").fit(np.eye(3))


def test_weights_are_repeats_when_k_is_found():
    X, y = grid_of_blobs(3, 40)
    weights = R(0).integers(4, size=len(X))
    weighted, repeated = (
        AnnealedMixture().fit(X, sample_weight=weights),
        AnnealedMixture().fit(X.repeat(weights, 0)),
    )
    assert weighted.cluster_centers_ == pytest.approx(repeated.cluster_centers_)
    assert matched_accuracy(y, weighted.labels_) == 1


def test_a_few_rows_repeated_many_times_keep_their_groups():
    X, y = grid_of_blobs(3, 8)
    assert matched_accuracy(y, AnnealedMixture().fit(X, sample_weight=np.full(24, 1000)).labels_) == 1
