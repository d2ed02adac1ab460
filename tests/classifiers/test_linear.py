import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, linprog
from sklearn import linear_model
from sklearn.preprocessing import PolynomialFeatures

import boundary_classifiers as bc
from boundary_classifiers import progress
from boundary_classifiers.facts import ActiveSamples, OtherBoundary, Projection, Segments
from boundary_classifiers.linear.logistic import LogisticLoss
from boundary_classifiers.linear.perceptron_rule import online_rule
from boundary_classifiers.numerics.polynomials import monomials
from boundary_classifiers.numerics.separability import overlapping, separable
from boundary_classifiers.trace import Recorder
from samples import T_LABELS, XOR, XOR_LABELS, T, clouds, facts_of, generated, said


def expanded(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("penalty", [0, 7])
def test_least_squares_is_ridge_regression_on_indicators(degree, penalty):
    X, y = clouds(3)
    X += 2
    model = bc.LeastSquares(penalty=penalty, degree=degree).fit(X, y)
    oracle = linear_model.Ridge(alpha=penalty).fit(expanded(X, degree), np.eye(3)[y])
    assert_allclose(model.scores(X), oracle.predict(expanded(X, degree)), atol=1e-8)
    assert_allclose(model.coef_, oracle.coef_, atol=1e-8)
    assert_allclose(model.intercept_, oracle.intercept_, atol=1e-8)


def test_least_squares_masks_the_middle_class_until_it_has_quadratic_features():
    X, y = generated("row")
    model = bc.LeastSquares().fit(X, y, names={0: "low", 1: "middle", 2: "high"})
    assert np.mean(model.predict(X[y == 1]) == 1) < 0.4
    assert model.set_params(**said(model, "middle is masked").remedy.settings).fit(X, y).score(X, y) > 0.97


@pytest.mark.parametrize("kind", [bc.LDA, bc.Fisher, bc.LeastSquares, bc.LogisticRegression, bc.Perceptron])
def test_coefficients_are_in_the_users_units(kind):
    X, y = clouds()
    X = X * [30, 0.2] + [100, -3]
    model = kind(standardise=True, degree=2).fit(X, y)
    assert_allclose(expanded(X, 2) @ model.coef_[0] + model.intercept_, model.decision_function(X), atol=1e-7)


def test_fisher_solves_the_generalised_eigenproblem():
    X, y = clouds(3, 4)
    means = np.array([X[y == k].mean(axis=0) for k in range(3)])[y]
    quotients, directions = scipy.linalg.eigh(np.cov(means.T, bias=True), np.cov((X - means).T, bias=True))
    model = bc.Fisher().fit(X, y)
    (projection,) = facts_of(model, Projection)
    assert_allclose(model.quotients_, quotients[:-3:-1])
    best = directions[:, -1] / np.linalg.norm(directions[:, -1])
    assert_allclose(abs(projection.directions[0] @ best), 1)
    assert_allclose((X - projection.feet) @ best, 0, atol=1e-10)
    assert_array_equal(model.predict(X), bc.LDA(priors="equal").fit(X, y).predict(X))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("penalty", [0, 3])
@pytest.mark.parametrize("optimiser", ["irls", "cg", "gd"])
def test_every_logistic_optimiser_finds_scikit_learns_optimum(classes, penalty, optimiser):
    X, y = clouds(classes, apart=1)
    model = bc.LogisticRegression(penalty=penalty, optimiser=optimiser, iterations=5000).fit(X, y)
    oracle = linear_model.LogisticRegression(C=1 / penalty if penalty else np.inf, tol=1e-10).fit(X, y)
    assert model.trace_.ending == "converged"
    assert not model.notes_
    assert np.diff(model.trace_.values).max() <= 0
    assert_allclose(model.coef_, oracle.coef_, atol=1e-3)
    assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_logistic_gradient_and_hessian_match_finite_differences(classes):
    X, y = clouds(classes)
    loss = LogisticLoss(monomials(X, 2), y, 0.7)
    theta = np.random.default_rng(0).normal(0, 0.3, 6 * (classes - 1))
    assert_allclose(loss(theta).gradient, approx_fprime(theta, lambda t: loss(t).value, 1e-7), atol=1e-5)
    assert_allclose(loss.hessian(theta), approx_fprime(theta, lambda t: loss(t).gradient, 1e-7), atol=1e-5)


def test_perceptron_updates_by_hand():
    model = bc.Perceptron(order="given").fit([[2, 1], [-1, 2], [1, -1]], [1, -1, -1])
    # (0,0,0) + (2,1,1); then (−1,2) scores 1, so subtract it; then (1,−1) scores 4, so subtract it.
    steps = [[*model.at_step(i).coef_[0], *model.at_step(i).intercept_] for i in range(4)]
    assert steps == [[0, 0, 0], [2, 1, 1], [3, -1, 0], [2, 0, -1]]
    assert model.trace_.values[:3].tolist() == [3, 2, 1]
    second = model.at_step(2)
    assert second.step_text_ == "(w, b) ← (2, 1, 1) + 1·(−1)·(−1, 2, 1) = (3, −1, 0)"
    assert facts_of(second, ActiveSamples)[0].indices.tolist() == [1]
    previous = next(fact for fact in facts_of(second, OtherBoundary) if fact.kind == "previous")
    assert previous.scores.weights[1].tolist() == [1, 2, 1]


def test_the_batch_perceptron_by_hand():
    model = bc.Perceptron(mode="batch", step_size=0.5).fit([[2, 1], [-1, 2], [1, -1]], [1, -1, -1])
    assert [*model.at_step(1).coef_[0], *model.at_step(1).intercept_] == [1, 0, -0.5]


@pytest.mark.parametrize("dimension", [2, 5])
def test_the_perceptron_agrees_with_scikit_learn(dimension):
    X, y = clouds(2, dimension, size=150)
    order = np.random.default_rng(0).permutation(len(y))
    model = bc.Perceptron(order="given", epochs=7, step_size=0.3).fit(X[order], y[order])
    oracle = linear_model.Perceptron(shuffle=False, max_iter=7, tol=None, eta0=0.3).fit(X[order], y[order])
    assert_allclose(model.coef_, oracle.coef_)
    assert_allclose(model.intercept_, oracle.intercept_, atol=1e-12)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("step_size", [1, 0.3])
def test_the_linear_machine_matches_the_rule_written_plainly(dimension, step_size):
    X, y = clouds(4, dimension)
    W = np.zeros((4, dimension + 1))
    for _ in range(5):
        for x, k in zip(np.column_stack([X, np.ones(len(X))]), y, strict=True):
            rival = max((j for j in range(4) if j != k), key=lambda j: W[j] @ x)
            if W[k] @ x <= W[rival] @ x:
                W[k] += x
                W[rival] -= x
    model = bc.Perceptron(order="given", epochs=5, step_size=step_size).fit(X, y)
    assert_allclose(model.coef_, step_size * W[:, :-1], atol=1e-9)
    assert_allclose(model.at_step(-1).coef_, model.coef_, atol=1e-9)


def test_from_zero_the_step_size_only_rescales():
    X, y = clouds()
    assert_allclose(bc.Perceptron(step_size=4).fit(X, y).coef_, 4 * bc.Perceptron().fit(X, y).coef_)


def test_the_pocket_holds_the_best_of_all_updates():
    X, y = clouds(apart=0.7)
    pocket, plain = bc.Perceptron(pocket=True).fit(X, y), bc.Perceptron().fit(X, y)
    assert (pocket.predict(X) != y).sum() == pocket.trace_.values.min() <= plain.trace_.values.min()
    assert pocket.score(X, y) > plain.score(X, y)


def test_other_starts_give_many_different_separating_lines():
    X, y = generated("separable", size=40)
    model = bc.Perceptron(other_starts=True, standardise=True).fit(X, y)
    others = [fact for fact in facts_of(model, OtherBoundary) if fact.kind == "start"]
    assert len({fact.scores.weights.tobytes() for fact in others}) == 20
    for fact in others:
        assert_array_equal(fact.scores.at(fact.frame.inward(X)).argmax(axis=0), y)


def test_mistakes_drop_onto_the_boundary_at_right_angles():
    model = bc.Perceptron().fit(*clouds(apart=0.7))
    (drops,) = facts_of(model, Segments)
    assert len(drops.ends)
    assert_allclose(model.decision_function(drops.ends), 0, atol=1e-9)
    assert_allclose((drops.ends - drops.starts) @ (model.coef_[0, ::-1] * [1, -1]), 0, atol=1e-9)


def test_separability_agrees_with_linear_programming():
    random, seen = np.random.default_rng(0), set()
    for _ in range(200):
        K, n = random.integers(2, 4), random.integers(3, 10)
        X, y = random.integers(0, 4, (n, 2)).astype(float), np.arange(n) % K
        features = monomials(X, 1)
        A = np.array(
            [
                np.outer(np.eye(K)[y[i]] - np.eye(K)[j], features[:, i]).ravel()
                for i in range(n)
                for j in range(K)
                if j != y[i]
            ]
        )
        strictly = linprog(np.zeros(3 * K), A_ub=-A, b_ub=-np.ones(len(A)), bounds=(None, None)).status == 0
        finite = linprog(-A.sum(axis=0), A_ub=-A, b_ub=np.zeros(len(A)), bounds=(-1, 1)).fun > -1e-9
        assert (separable(features, y), overlapping(features, y)) == (strictly, finite)
        seen.add((strictly, finite))
    assert len(seen) == 3  # apart, touching and overlapping all came up


def test_many_classes_are_separable_just_when_a_linear_program_says_so():
    seen = set()
    for seed in range(24):
        random = np.random.default_rng(seed)
        y = np.arange(40) % 8
        features = monomials(random.normal(0, 3, (8, 2))[y] + random.normal(0, 0.1 + seed / 30, (40, 2)), 1 + seed % 2)
        pulls = np.eye(8)[y][:, None] - np.eye(8)
        A = (pulls[..., None] * features.T[:, None, None])[pulls.any(axis=2)].reshape(40 * 7, -1)
        expected = linprog(np.zeros(A.shape[1]), A_ub=-A, b_ub=-np.ones(len(A)), bounds=(None, None)).status == 0
        assert separable(features, y) == expected
        seen.add(expected)
    assert seen == {True, False}


def test_separability_sees_a_hair_of_a_gap_and_a_hair_of_overlap():
    for gap, expected in ((1e-9, True), (-1e-9, False)):
        X = np.array([[0, 0], [1, 1], [1, 0], [0.5 - gap, 0.5 + gap], [0, 1]])
        assert separable(monomials(X, 1), np.array([0, 0, 0, 1, 1])) is expected
    assert separable(monomials(T + 1e9, 1), T_LABELS)
    assert separable(monomials(XOR, 2), XOR_LABELS)


def test_the_recorder_keeps_every_early_step_and_the_last():
    recorder = Recorder(early=10, later=20)
    for step in range(10_001):
        recorder.add(-step)
    kept = recorder.steps()
    assert list(kept)[:10] == list(range(10))
    assert list(kept) == sorted(kept)
    assert 20 <= len(kept) <= 31
    assert kept[10_000] == -10_000


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("size", [50, 10_100])
def test_a_shuffled_epoch_is_the_same_as_those_points_in_that_order(K, size):
    X, y = clouds(K, size=size)
    features, order = np.vstack([np.ones(len(y)), X.T]), np.random.default_rng(0).permutation(len(y))
    shuffled = online_rule(K, 3)(features, y, np.zeros((K, 3)), 1.0)
    listed = online_rule(K, 99)(features[:, order], y[order], np.zeros((K, 3)), 1.0)  # the form for any features
    points, same = (rule.changes(rule.epoch(visits))[0] for rule, visits in ((shuffled, order), (listed, None)))
    assert shuffled.weights.tolist() == listed.weights.tolist()
    assert points.tolist() == order[same].tolist()


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("settings", [{}, {"mode": "batch", "epochs": 900}, {"degree": 2, "start": "random"}])
def test_the_timeline_is_the_same_however_often_it_is_worked_out(K, settings, monkeypatch):
    X, y = clouds(K, apart=0.7)
    at_once = bc.Perceptron(step_size=0.3, pocket=True, **settings).fit(X, y)
    monkeypatch.setattr("boundary_classifiers.linear.perceptron_history.MOST_WAITING", 100)
    piecemeal = bc.Perceptron(step_size=0.3, pocket=True, **settings).fit(X, y)
    assert piecemeal.trace_.numbers == at_once.trace_.numbers
    assert len(at_once.trace_.numbers) < at_once.trace_.numbers[-1]
    assert_array_equal(piecemeal.coef_, at_once.coef_)
    for step in range(0, len(at_once.trace_.numbers), 7):
        assert piecemeal.at_step(step).step_text_ == at_once.at_step(step).step_text_
    assert_array_equal(piecemeal.at_step(-1).coef_, bc.Perceptron(step_size=0.3, **settings).fit(X, y).coef_)


def test_the_perceptrons_quick_verdict_is_the_exact_one():
    random, quick = np.random.default_rng(0), 0
    for _ in range(300):
        K, n = random.integers(2, 4), random.integers(4, 12)
        X = random.integers(0, 5, (n, 2)) + random.normal(0, random.choice([0, 1e-7, 1]), (n, 2))
        X, y = X * 10.0 ** random.integers(-2, 3, 2) + random.choice([0, 100]), np.arange(n) % K
        model = bc.Perceptron(epochs=30, mode=random.choice(["online", "online", "batch"])).fit(X, y)
        assert model.separable_ == separable(monomials(X, 1), y)
        quick += not model.separable_ and model._going_in_circles()
    assert quick > 20


def test_the_timeline_survives_a_cancel_while_it_is_worked_out():
    X, y = clouds(size=3000, apart=0.5)
    whole, cancelled = bc.Perceptron().fit(X, y).trace_, bc.Perceptron().fit(X, y)
    reports = iter([None])
    with pytest.raises(StopIteration), progress.watching(lambda _: next(reports)):
        cancelled.at_step(1)
    assert cancelled.trace_.numbers == whole.numbers
    assert_array_equal(cancelled.trace_.values, whole.values)
