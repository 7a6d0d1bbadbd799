"""What AutoCluster chooses, and what it says."""

import numpy as np
import pytest
from sklearn.datasets import make_moons

from clusterlib import AnnealedMixture, AutoCluster, FieldPeaks
from clusterlib.auto.measures import along_a_curve, misfit, modularity, normalised_cut
from clusterlib.datasets import load
from clusterlib.scores import matched_accuracy

pytestmark = pytest.mark.filterwarnings("error")
R = np.random.default_rng


def test_misfit():
    # Each ball has radius 2, so area 4π, and holds 1.5 of the 3 rows.
    distances, ones = np.tile([1.0, 2], (3, 1)), np.ones((3, 2))
    expected = np.log(0.5 / (4 * np.pi) / 0.01)
    assert misfit(np.log(np.full(3, 0.01)), distances, ones, np.ones(3), D=2) == pytest.approx(expected)


def test_modularity():
    neighbours = np.array([[1], [0], [3], [0]])  # three of the four stay in their cluster
    assert modularity(np.array([0, 0, 1, 1]), neighbours, np.ones(4)) == pytest.approx(0.75 - 0.5)


def test_normalised_cut():
    chain, labels = np.array([[0, 1], [1, 2], [2, 3], [3, 4]]), np.array([0, 0, 1, 1, 1, 2])
    # Of 3 ends of links in one cluster and 5 in the next, one each leads out. The third has no link.
    assert normalised_cut(labels, chain, np.ones(6)) == pytest.approx(1 / 3 + 1 / 5)
    assert normalised_cut(labels, chain, np.array([3, 1, 1, 1, 1, 1])) == pytest.approx(1 / 7 + 1 / 5)


@pytest.mark.parametrize("k", [None, 2])
def test_a_narrow_gap_between_long_clusters(k):
    y = np.arange(400) % 2
    X = R(0).normal(size=(400, 2)) * [0.3, 5] + np.outer(y, [4, 0])
    model = AutoCluster(k).fit(X)
    assert matched_accuracy(y, model.labels_) == 1
    assert model.model_.start == "sphered"
    assert k or model.k_scores_ == AnnealedMixture(start="sphered").fit(X).k_scores_


def test_another_start_cannot_win_by_spending_a_cluster_on_a_mistyped_row():
    y = np.arange(200) % 2
    X = R(0).normal(size=(200, 1)) + 3 * y[:, None] + R(1).normal(0, 0.3, (200, 2))
    X[0] += [10, -10]
    assert np.bincount(AnnealedMixture(2, start="sphered").fit_predict(X)).min() == 1
    assert matched_accuracy(y, AutoCluster(2).fit_predict(X)) > 0.85


@pytest.mark.parametrize("D", [2, 6])
@pytest.mark.parametrize("large", [1, 3])
def test_a_tiny_far_group_is_a_cluster(large, D):
    y = np.append(np.arange(900) % large, np.full(12, large))
    X = R(0).normal(size=(len(y), D))
    X[:, 0] += 10 * y
    X[y == large, 1] += 25
    assert matched_accuracy(y, AutoCluster().fit_predict(X)) == 1


@pytest.mark.parametrize("k", [None, 2])
def test_shapes_are_found_beside_columns_of_faint_noise(k):
    X, y = make_moons(800, noise=0.05, random_state=0)
    model = AutoCluster(k).fit(np.hstack([X, R(0).normal(0, 0.05, (800, 6))]))
    assert matched_accuracy(y, model.labels_) > 0.99
    assert "far more neighbours together" in model.reason_


@pytest.mark.parametrize("k", [None, 2])
def test_bent_clusters_go_to_field_peaks(k):
    X, y = make_moons(400, noise=0.05, random_state=0)
    model = AutoCluster(k).fit(X)
    assert isinstance(model.model_, FieldPeaks)
    assert matched_accuracy(y, model.labels_) == 1
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.reason_.startswith("FieldPeaks") and "ovals do not fit" in model.reason_


@pytest.mark.parametrize("D", [2, 8])
def test_oval_clusters_go_to_the_mixture(D):
    y = np.arange(450) % 3
    model = AutoCluster().fit(R(0).normal(size=(450, D)) + 7 * np.eye(3, D)[y])
    assert isinstance(model.model_, AnnealedMixture)
    assert matched_accuracy(y, model.labels_) > 0.99
    assert model.k_stands_out_ and "found 3 clusters" in model.reason_
    next_best = sorted(model.k_scores_.values(), reverse=True)[1:4]
    assert 3 not in model.alternatives_ and list(model.alternatives_.values()) == next_best


def test_a_given_k_has_no_alternatives():
    model = AutoCluster(3).fit(R(0).normal(size=(60, 2)))
    assert (model.k_scores_, model.alternatives_, model.k_stands_out_) == ({}, {}, False)
    assert "made 3 clusters" in model.reason_


CLOUDS = {
    "Gaussian": lambda rng, n: rng.normal(size=(n, 2)),
    "correlated": lambda rng, n: rng.normal(size=(n, 1)) + 0.1 * rng.normal(size=(n, 20)),
    "uniform": lambda rng, n: rng.random((n, 3)),
    "skewed": lambda rng, n: rng.lognormal(size=(n, 4)),
    "heavy-tailed": lambda rng, n: rng.standard_t(3, (n, 2)),
    "rounded": lambda rng, n: np.column_stack([rng.normal(3, 1, n).round().clip(1, 5), rng.normal(size=n)]),
    "wide": lambda rng, n: rng.normal(size=(n, 200)),
}


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_is_one_cluster(kind):
    models = [AutoCluster().fit(CLOUDS[kind](R(seed), n)) for seed, n in enumerate([30, 30, 30, 60, 200])]
    ones = [model for model in models if model.n_clusters_ == 1]
    assert len(ones) >= 4  # a test at the 5% level may miss once
    assert not ones[0].k_stands_out_ and "found 1 cluster," in ones[0].reason_
    scores = ones[0].k_scores_
    assert ones[0].reason_.endswith(f"try n_clusters={max(scores, key=scores.get)}.")


def test_a_column_of_whole_numbers_makes_no_stripes():
    y, rng = np.arange(3000) % 2, R(0)
    X = np.column_stack([rng.normal(30 + 30 * y, 4).round(), rng.normal(30 + 40 * y, 5)])
    assert matched_accuracy(y, AutoCluster().fit_predict(X / X.std(axis=0))) == 1


@pytest.mark.parametrize(("n", "angle"), [(400, 2 * np.pi), (2000, 2 * np.pi), (1000, np.pi)])
def test_a_ring_or_an_arc_is_one_cluster_and_not_a_row_of_ovals(n, angle):
    rng = np.random.default_rng(n)
    t = rng.uniform(0, angle, n)
    X = np.column_stack([np.cos(t), np.sin(t)]) + rng.normal(0, 0.05, (n, 2))
    assert along_a_curve(X)
    assert not along_a_curve(X[:, :1])
    assert not along_a_curve(rng.normal(size=(n, 2)) * [100, 1])
    assert (
        AutoCluster()
        .fit(X)
        .reason_.startswith(
            ("FieldPeaks found 1 cluster, because the rows lie along", "AnnealedMixture found 1 ")
        )
    )


def test_the_mixtures_dips_vouch_for_a_valley_that_field_peaks_doubts():
    X, y, _ = load("flame")
    kept = np.random.default_rng(0).permutation(240)[:216]
    assert FieldPeaks().fit(X[kept]).n_clusters_ == 1
    assert matched_accuracy(y[kept], AutoCluster().fit_predict(X[kept])) > 0.97
