"""A user's first clicks are degenerate data. The right outcomes here are worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import boundary_classifiers as bc
from samples import T_LABELS, XOR, XOR_LABELS, T, clouds, generated, said

GAUSSIAN = [bc.NaiveBayes, bc.LDA, bc.QDA, bc.MixtureBayes]
VOTING = [bc.NearestNeighbours, bc.DecisionTree, bc.RandomForest, bc.AdaBoost]


@pytest.mark.parametrize("kind", [*GAUSSIAN, bc.Fisher, bc.KernelBayes])
def test_one_point_a_class_gives_the_bisector(kind):
    model = kind().fit([[0, 0], [2, 0]], [0, 1])
    assert_allclose(model.decision_function([[1, -3], [1, 0], [1, 5]]), 0, atol=1e-6)
    assert model.predict([[0.99, 4], [1.01, -4]]).tolist() == [0, 1]
    said(model, "spread in some direction")


@pytest.mark.parametrize("kind", [bc.LDA, bc.Fisher])
def test_parallel_lines_are_split_down_the_middle(kind):
    model = kind().fit([[x, y] for y in (0, 1) for x in (0, 1, 2)], T_LABELS)
    (w,), (b,) = model.coef_, model.intercept_
    assert_allclose([w[0] / w[1], -b / w[1]], [0, 0.5], atol=1e-9)


@pytest.mark.parametrize("kind", [bc.QDA, bc.MixtureBayes, bc.KernelBayes])
def test_a_collinear_class_gets_a_thin_region(kind):
    t = np.linspace(-2, 2, 30)
    X = np.vstack([np.column_stack([t, 0.3 * t]), np.random.default_rng(0).normal(0, 2, (40, 2))])
    model = kind().fit(X, ["line"] * 30 + ["cloud"] * 40)
    assert model.predict([[1, 0.3], [0, 2.5], [0, -2.5]]).tolist() == ["line", "cloud", "cloud"]
    said(model, "class line")


@pytest.mark.parametrize("kind", [*GAUSSIAN, bc.KernelBayes, bc.LogisticRegression, bc.NeuralNetwork, *VOTING])
@pytest.mark.parametrize("place", [(0, 0), (0.1, 1e9 / 3)])
def test_one_place_in_two_classes_gives_their_shares(kind, place):
    model = kind().fit([place] * 3, list("AAB"))
    assert_allclose(model.predict_proba([place]), [[2 / 3, 1 / 3]], atol=2e-3)


@pytest.mark.parametrize("shift", [0, 1e6, 1e9])
@pytest.mark.parametrize("scale", [1, 0.01])
def test_the_hard_margin_of_two_triangles(shift, scale):
    model = bc.SVM(kernel="linear", C=np.inf).fit(T * scale + shift, T_LABELS)
    on_boundary_and_margins = np.array([[3.5, 0], [0, 3.5], [0.5, 0.5], [3, 3]])
    assert_allclose(model.decision_function(on_boundary_and_margins * scale + shift), [0, 0, -1, 1], atol=1e-4)
    assert model.support_.tolist() == [1, 2, 3]


@pytest.mark.parametrize("C", [1, np.inf])
def test_a_margin_along_an_axis_in_tenths_beside_one_in_millions(C):
    X = np.array([[0, 0], [4e6, 0], [2e6, -0.1], [1e6, 0.1], [3e6, 0.1], [2e6, 0.2]])
    model = bc.SVM(kernel="linear", C=C).fit(X, T_LABELS)
    assert model.score(X, T_LABELS) == 1
    assert said(model, "scales differ").remedy.settings == {"standardise": True}


def test_kernel_density_keeps_its_log_odds_far_away():
    model = bc.KernelBayes(bandwidth=1).fit([[0, 0], [2, 0]], list("AB"))
    assert_allclose(model.decision_function([[100, 0]]), 198)
    xs = np.linspace(-100, 100, 401)
    assert_allclose(np.diff(model.scores_on_grid(xs, xs), axis=0)[0], np.tile(2 * xs - 2, (401, 1)), atol=1e-8)


def test_too_many_components_are_clamped():
    said(bc.MixtureBayes(components=5).fit(T, T_LABELS), "gets 3 component")


def test_too_many_neighbours_are_clamped():
    model = bc.NearestNeighbours(k=50).fit(T[:5], T_LABELS[:5])
    assert_allclose(model.predict_proba([[9, 9]]), [[3 / 5, 2 / 5]])
    remedy = said(model, "5 neighbours vote, not 50").remedy
    assert not model.set_params(**remedy.settings).fit(T[:5], T_LABELS[:5]).notes_


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("weighting", ["uniform", "distance"])
@pytest.mark.parametrize("copies", [1, 1000])
def test_neighbours_in_one_place_share_their_votes(k, weighting, copies):
    model = bc.NearestNeighbours(k=k, weighting=weighting).fit([[1, 1]] * 3 * copies + [[9, 9]], [*"AAB" * copies, "B"])
    assert_allclose(model.predict_proba([[1, 1], [0, 2]]), [[2 / 3, 1 / 3]] * 2)


@pytest.mark.parametrize("kind", [bc.NearestNeighbours, bc.DecisionTree, bc.AdaBoost])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_two_points_are_split_down_the_middle_which_goes_to_the_first(kind, shift):
    model = kind(**{"k": 1} if kind is bc.NearestNeighbours else {}).fit(np.array([[0, 0], [2, 0]]) + shift, [0, 1])
    assert model.predict(np.array([[0.99, 4], [1, 7], [1.01, -4]]) + shift).tolist() == [0, 0, 1]


@pytest.mark.parametrize("kind", VOTING)
def test_a_lattice_full_of_ties_gives_one_picture_in_any_click_order(kind):
    random = np.random.default_rng(0)
    X, y, ticks = random.integers(0, 4, (30, 2)), random.integers(0, 3, 30), np.arange(-1, 5, 0.25)
    expected = kind().fit(X, y).scores_on_grid(ticks, ticks)
    for _ in range(5):
        order = random.permutation(30)
        assert_array_equal(kind().fit(X[order], y[order]).scores_on_grid(ticks, ticks), expected)


def test_stumps_on_xor_have_nothing_to_boost():
    model = bc.AdaBoost().fit(XOR, XOR_LABELS)
    assert_allclose(model.predict_proba(XOR), 0.5)
    remedy = said(model, "no better than guessing").remedy
    assert model.set_params(**remedy.settings).fit(XOR, XOR_LABELS).score(XOR, XOR_LABELS) == 1


@pytest.mark.parametrize("kind", [bc.DecisionTree, bc.RandomForest])
def test_too_large_a_leaf_size_is_explained(kind):
    said(kind(leaf_size=4).fit(T, T_LABELS), "No split leaves 4 points on each side")


def test_a_tree_parts_neighbouring_floats():
    X = [[-1.0], [np.nextafter(1, 0)], [1.0]]
    assert bc.DecisionTree().fit(X, [0, 0, 1]).predict(X).tolist() == [0, 0, 1]


def test_too_large_a_nu_is_clamped():
    X, y = generated("blobs", size=100, balance=0.2)
    model = bc.NuSVM(nu=0.9).fit(X, y)
    bound = 2 * np.mean(y == 0)
    remedy = said(model, f"{bound:.3g}").remedy
    assert_allclose(model.scores(X), bc.NuSVM(nu=bound).fit(X, y).scores(X), atol=1e-3)
    assert model.score(X, y) > 0.9
    assert not model.set_params(**remedy.settings).fit(X, y).notes_


@pytest.mark.parametrize("optimiser", ["irls", "cg", "gd"])
@pytest.mark.parametrize("touching", [False, True])
def test_logistic_regression_without_a_finite_optimum(optimiser, touching):
    X, y = (np.vstack([T, [[2, 2], [2, 2]]]), [*T_LABELS, 0, 1]) if touching else (T, T_LABELS)
    model = bc.LogisticRegression(optimiser=optimiser).fit(X, y)
    assert model.score(T, T_LABELS) == 1
    remedy = said(model, "No finite optimum").remedy
    assert not model.set_params(**remedy.settings, optimiser="irls").fit(X, y).notes_


@pytest.mark.parametrize("solver", ["auto", "smo"])
@pytest.mark.parametrize(
    ("kernel", "X", "y"),
    [("linear", XOR, XOR_LABELS), ("linear", *clouds(3, size=10))]
    + [(kernel, np.vstack([T, T[:1]]), [*T_LABELS, 1]) for kernel in ("linear", "poly", "rbf")],
)
def test_a_hard_margin_that_does_not_exist(solver, kernel, X, y):
    model = bc.SVM(kernel=kernel, C=np.inf, solver=solver).fit(X, y)
    remedy = said(model, "Not separable").remedy
    assert_allclose(model.scores(X), bc.SVM(kernel=kernel, solver=solver, **remedy.settings).fit(X, y).scores(X))


@pytest.mark.parametrize("kind", [bc.SVM, bc.NuSVM])
@pytest.mark.parametrize("solver", ["auto", "smo"])
def test_a_linear_svm_on_xor_has_no_direction(kind, solver):
    model = kind(kernel="linear", solver=solver).fit(XOR, XOR_LABELS)
    assert_array_equal(model.coef_, [[0, 0]])
    remedy = said(model, "w = 0").remedy
    assert model.set_params(**remedy.settings).fit(XOR, XOR_LABELS).score(XOR, XOR_LABELS) == 1


def test_the_perceptron_says_why_it_hit_its_cap():
    said(bc.Perceptron().fit(XOR, XOR_LABELS), "not separable")
    slow = bc.Perceptron().fit(T + 100, T_LABELS)
    assert slow.trace_.ending == "capped"
    remedy = said(slow, "separable, but progress is slow").remedy
    assert slow.set_params(**remedy.settings).fit(T + 100, T_LABELS).trace_.ending == "converged"


@pytest.mark.parametrize("step_size", [1e3, 1e12])
@pytest.mark.parametrize(
    "model", [bc.LogisticRegression(optimiser="gd", penalty=1), bc.NeuralNetwork(optimiser="sgd", activation="relu")]
)
def test_divergence_leaves_the_last_finite_state(model, step_size):
    X, y = clouds()
    model.set_params(step_size=step_size).fit(X, y)
    assert model.trace_.ending == "diverged"
    assert np.isfinite(model.predict_proba(X)).all()
    assert said(model, "diverged").remedy.settings["step_size"] < step_size


@pytest.mark.parametrize(
    "model",
    [
        bc.LogisticRegression(iterations=1),
        bc.NeuralNetwork(iterations=2),
        bc.MixtureBayes(iterations=1),
        bc.Perceptron(epochs=1),
    ],
)
def test_a_solver_says_when_it_hit_its_cap(model):
    said(model.fit(*clouds()), "the cap")
    assert model.trace_.ending == "capped"


@pytest.mark.parametrize("kind", [bc.LDA, bc.NaiveBayes, bc.Fisher, bc.LeastSquares, bc.LogisticRegression])
def test_a_tie_goes_to_the_first_class_in_any_click_order(kind):
    random = np.random.default_rng(0)
    for _ in range(8):
        order = random.permutation(4)
        model = kind().fit((XOR * 0.7 + 0.1)[order], np.array(["b", "a"])[XOR_LABELS][order])
        assert set(model.predict(random.normal(size=(50, 2)))) == {"a"}
