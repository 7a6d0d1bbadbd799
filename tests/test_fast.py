"""Each fast function equals the plain one of the same name."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from clusterlib import kmeans
from clusterlib._fast import elastic as fast_elastic
from clusterlib._fast import kmeans as fast_kmeans
from clusterlib._fast import phases as fast_phases
from clusterlib._fast.basics import NEGLIGIBLE, decay
from clusterlib._fast.tree import Tree
from clusterlib.elastic import formulas as elastic
from clusterlib.elastic import phases
from clusterlib.field import formulas as field

seeded = settings(max_examples=40, derandomize=True, database=None, deadline=None)


@st.composite
def problems(draw, columns=(1, 2, 3, 8)):
    """Points, whole weights, and centres near some of the points."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, D, k = draw(st.sampled_from([30, 129, 400])), draw(st.sampled_from(columns)), draw(st.integers(2, 9))
    X = rng.normal(size=(n, D)) + draw(st.sampled_from([0, 3, 100])) * rng.integers(3, size=(n, 1))
    return X, rng.integers(1, 5, n).astype(float), X[:k] + 1e-6


def repeated(X, w):
    return X.repeat(w.astype(int), axis=0)


def test_decay():
    u = np.linspace(0, NEGLIGIBLE, 500)
    assert_allclose([decay(value) for value in u], np.exp(-u), rtol=1e-12)


@seeded
@given(problems(), st.sampled_from([0, 1, 5, 300]))
def test_k_means(problem, steps):
    X, w, Y = problem
    labels, own, far = fast_kmeans.nearest_centres(X, Y)
    assert_array_equal(labels, kmeans.assign(X, Y))
    assert_allclose(np.transpose([own, far]) ** 2, np.sort(kmeans.squared_distances(X, Y))[:, :2])
    means, mass = fast_kmeans.cluster_means(X, labels, Y, w)
    assert_allclose(means, kmeans.cluster_means(repeated(X, w), repeated(labels, w), Y))
    assert_array_equal(mass, np.bincount(labels, w))
    plain = kmeans.lloyd_path(repeated(X, w), Y, steps)[-1]
    if len(set(kmeans.assign(X, plain))) == len(Y):  # the fast form mends an empty cluster
        Y, labels = fast_kmeans.lloyd(X, Y, steps, w)
        assert_allclose(Y, plain)
        assert_array_equal(labels, kmeans.assign(X, Y))


@seeded
@given(problems(), st.sampled_from([0.01, 0.5, 3.0]))
def test_the_gradient_and_the_measures(problem, T):
    X, w, Y = problem
    rows = repeated(X, w)
    for gradient in fast_elastic.gradient, elastic.gradient:
        assert_allclose(gradient(X, Y, T, w), elastic.gradient(rows, Y, T), atol=1e-9)
    sed = np.sqrt(kmeans.squared_distances(rows, Y).min(axis=1)).sum()
    plain = elastic.free_energy(rows, Y, T), elastic.hardness(elastic.memberships(rows, Y, T)), sed
    assert_allclose(fast_elastic.measures(X, Y, T, w), plain)


@seeded
@given(problems(), st.integers(1, 4))
def test_axes_and_errors(problem, steps):
    X, w, Y = problem
    labels = kmeans.assign(X, Y)
    assert_allclose(fast_phases.point_errors(X, w, Y, labels), phases.point_errors(X, w, Y, labels))
    critical, axes = fast_phases.main_axes(X, w, Y, labels, steps)
    for j, y in enumerate(Y):
        assert_allclose(
            np.hstack(phases.main_axis(X[labels == j], w[labels == j], y, steps)), [critical[j], *axes[j]]
        )


@seeded
@given(problems(), st.integers(1, 30))
def test_merge(problem, k):
    Y, mass = problem[0][:30], problem[1][:30]
    assert_allclose(fast_phases.merge(Y, mass, k), phases.merge(Y, mass, k))


@seeded
@given(problems(columns=(1, 2, 8, 40)), st.sampled_from([0.1, 1.0, 8.0]), st.booleans())
def test_the_tree(problem, sigma, full_of_ties):
    X, w, Y = problem
    X = np.unique(X.round(), axis=0) if full_of_ties else X
    tree, w, d = Tree(X), w[: len(X)], np.sqrt(kmeans.squared_distances(X, X))
    phi, labels = field.potential(X, sigma, w), kmeans.assign(X, Y)
    assert_allclose(tree.potential(sigma, w), phi)
    assert_allclose(tree.potential(sigma, w, at=Tree(Y)), field.potential(X, sigma, w, at=Y))
    order = field.falling_order(phi)
    assert_allclose(tree.separation(order), field.separation(X, order))
    assert_array_equal(tree.border(labels, sigma), field.border(X, labels, sigma))
    assert_array_equal(tree.nearest(Y), kmeans.assign(Y, X))
    nearest = np.argsort(d, kind="stable")[:, 1:8]
    assert_allclose(tree.neighbours(nearest.shape[1]), (np.take_along_axis(d, nearest, 1), nearest))


def test_the_tree_in_several_pieces():
    for D in 2, 40:
        X = np.random.default_rng(D).normal(size=(2200, D))
        assert_allclose(Tree(X).potential(D / 10, np.ones(2200)), field.potential(X, D / 10))
        assert_array_equal(Tree(X).nearest(X[::-1] + 1e-9), np.arange(2200)[::-1])


def test_centres_that_own_no_point_are_merged_first():
    Y, mass = np.array([[0.0], [5], [6], [20], [20]]), np.array([1.0, 0, 1, 1])  # bincount drops a last 0
    assert_array_equal(fast_phases.merge(Y, mass, 2), [[3], [20]])


def test_lloyd_gives_up_on_centres_for_which_no_point_is_left(monkeypatch):
    searches, search = [], fast_kmeans.nearest_centres
    monkeypatch.setattr(fast_kmeans, "nearest_centres", lambda X, Y: searches.append(len(Y)) or search(X, Y))
    X = np.arange(20.0)[:, None]
    Y, labels = fast_kmeans.lloyd(X, np.zeros((30, 1)))
    assert_array_equal(Y[labels], X)
    assert searches.count(30) <= 4
