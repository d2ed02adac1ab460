from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, NuSVC

import boundary_classifiers as bc
from boundary_classifiers.facts import ActiveSamples, Quantity, Segments, SupportSet
from boundary_classifiers.numerics.banded import Band, solve_banded
from boundary_classifiers.numerics.lattice import Lattice, Tiles
from boundary_classifiers.svm import machine, newton
from boundary_classifiers.svm import solver as solving
from boundary_classifiers.svm.dual import Dual
from boundary_classifiers.svm.gap import separation
from boundary_classifiers.svm.gram import TooLargeError
from boundary_classifiers.svm.kernels import PolynomialKernel, RBFKernel, low_rank_features
from samples import T_LABELS, T, clouds, facts_of, generated, said

KERNELS = {
    "linear": ({"kernel": "linear"}, {"kernel": "linear"}),
    "cubic": ({"kernel": "poly", "degree": 3}, {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}),
    "square": (
        {"kernel": "poly", "degree": 2, "homogeneous": True},
        {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 0},
    ),
    **{f"rbf-{s}": ({"sigma": s}, {"kernel": "rbf", "gamma": 0.5 / s**2}) for s in (0.03, 0.15, 0.5, 4)},
}


def gram(X, theirs):
    settings = dict(theirs)
    return pairwise_kernels(X, metric=settings.pop("kernel"), **settings)


def moons(size):
    X, y = generated("moons", size=size, noise=0.5, balance=0.4)
    return X / 2 + [0.5, 0.25], y


def assert_kkt(model, X, y, K, C):
    signs, beta = 2.0 * y - 1, np.zeros(len(y))
    beta[model.support_] = model.dual_coef_[0]
    alpha, f = beta * signs, model.decision_function(X)
    assert alpha.min() >= 0
    assert alpha.max() <= C
    assert abs(beta.sum()) < 1e-6 * alpha.sum()
    assert np.ptp(K @ beta - f) < 2e-3  # f is the kernel expansion plus a constant
    assert (signs * f)[alpha < C].min(initial=1) > 1 - 2e-3
    assert (signs * f)[alpha > 0].max() < 1 + 2e-3


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("size", [80, 700])
def test_it_meets_the_kkt_conditions_and_agrees_with_libsvm(kernel, C, size):
    (X, y), (ours, theirs) = moons(size), KERNELS[kernel]
    model = bc.SVM(C=C, **ours).fit(X, y)
    assert_kkt(model, X, y, gram(X, theirs), C)
    assert_allclose(
        model.decision_function(X), SVC(C=C, tol=1e-6, **theirs).fit(X, y).decision_function(X), atol=0.02, rtol=0.01
    )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("C", "size"), [(1e4, 80), (1e4, 1500), (1, 5000)])
def test_the_kkt_conditions_hold_where_libsvm_is_too_slow_to_ask(kernel, C, size):
    (X, y), (ours, theirs) = moons(size), KERNELS[kernel]
    model = bc.SVM(C=C, **ours).fit(X, y)
    assert not any("cap" in note for note in model.notes_)
    assert_kkt(model, X, y, gram(X, theirs), C)


@pytest.mark.parametrize("kernel", ["linear", "cubic", "rbf-0.03", "rbf-0.5", "rbf-4"])
@pytest.mark.parametrize("solver", ["auto", "smo"])
@pytest.mark.parametrize("nu", [0.51, 0.71])  # where νn/2 is whole, no vector is free and b is not unique
def test_nu_agrees_with_libsvm_and_bounds_both_fractions(kernel, solver, nu):
    (X, y), (ours, theirs) = moons(120), KERNELS[kernel]
    model = bc.NuSVM(nu=nu, solver=solver, **ours).fit(X, y)
    f = model.decision_function(X)
    assert_allclose(f, NuSVC(nu=nu, tol=1e-8, **theirs).fit(X, y).decision_function(X), atol=0.02, rtol=0.01)
    assert np.mean((2 * y - 1) * f < 1 - 2e-3) <= nu <= len(model.support_) / len(y)


def test_a_nu_below_the_overlap_has_no_margin():
    said(bc.NuSVM(kernel="linear", nu=0.05).fit(*moons(120)), "w = 0")


@pytest.mark.parametrize("kernel", ["linear", "square", "rbf-0.5"])
def test_smo_climbs_to_the_same_optimum_two_points_at_a_time(kernel):
    (X, y), (ours, theirs) = moons(60), KERNELS[kernel]
    model = bc.SVM(solver="smo", **ours).fit(X, y)
    assert_kkt(model, X, y, gram(X, theirs), 1)
    assert np.diff(model.trace_.values).min() > 0
    first = model.at_step(1)
    assert sorted(facts_of(first, ActiveSamples)[0].indices) == first.support_.tolist()


@pytest.mark.parametrize(("shape", "kernel"), [("separable", "linear"), ("rings", "square"), ("moons", "rbf-0.5")])
@pytest.mark.parametrize("solver", ["auto", "smo"])
def test_the_hard_margin(shape, kernel, solver):
    (X, y), (ours, theirs) = generated(shape, size=100, noise=0.2), KERNELS[kernel]
    model = bc.SVM(C=np.inf, solver=solver, **ours).fit(X, y)
    assert not model.notes_
    assert_kkt(model, X, y, gram(X, theirs), np.inf)


def test_the_margin_is_the_gap_between_the_hulls():
    model = bc.SVM(kernel="linear", C=np.inf).fit(T, T_LABELS)
    (gap,) = facts_of(model, Segments)
    assert_allclose([gap.starts[0], gap.ends[0]], [[3, 3], [0.5, 0.5]])
    assert_allclose([*model.coef_[0], *model.intercept_], [0.4, 0.4, -1.4])
    width = next(fact.value for fact in facts_of(model, Quantity) if fact.name.startswith("Margin width"))
    assert width == pytest.approx(2.5 * np.sqrt(2))


def test_without_free_vectors_the_bias_is_the_middle_of_its_interval():
    model = bc.SVM(kernel="linear", C=0.01).fit([[0], [4]], [0, 1])
    assert_allclose([model.coef_[0, 0], model.intercept_[0]], [0.04, -0.08])
    assert facts_of(model, SupportSet)[0].bound.all()


def test_slack_segments_end_on_their_own_margin():
    X, y = clouds(apart=1)
    model = bc.SVM(kernel="linear", standardise=True).fit(X * [10, 1], y)
    (slack,) = facts_of(model, Segments)
    labels = [y[np.abs(X * [10, 1] - start).sum(axis=1).argmin()] for start in slack.starts]
    assert len(labels) > 5
    assert_allclose(model.decision_function(slack.ends), 2 * np.array(labels) - 1)


@pytest.mark.parametrize("model", [bc.SVM(), bc.SVM(kernel="linear"), bc.NuSVM(nu=0.4)])
def test_the_support_vectors_alone_give_the_same_boundary(model):
    X, y = moons(100)
    before = model.fit(X, y).decision_function(X)
    (support,) = facts_of(model, SupportSet)
    assert len(support.indices) < 70
    model.set_params(**support.settings).fit(X[support.indices], y[support.indices])
    assert_allclose(model.decision_function(X), before, atol=0.01)


def test_many_classes_agree_with_scikit_learn():
    X, y = clouds(4)
    oracle = SVC(gamma=0.5, tol=1e-6, decision_function_shape="ovo")
    pairwise = np.full((len(X), 4, 4), np.inf)
    pairwise[:, *np.triu_indices(4, 1)] = values = oracle.fit(X, y).decision_function(X)
    pairwise[:, *np.triu_indices(4, 1)[::-1]] = -values
    assert_allclose(bc.SVM(sigma=1).fit(X, y).scores(X), pairwise.min(axis=2), atol=5e-3)
    rest = OneVsRestClassifier(oracle).fit(X, y).decision_function(X)
    assert_allclose(bc.SVM(sigma=1, multiclass="ovr").fit(X, y).scores(X), rest, atol=5e-3)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_many_dimensions_agree_with_libsvm(kernel):
    X, y = clouds(2, 30)
    X /= 8
    oracle = SVC(kernel=kernel, gamma=1, coef0=1, tol=1e-6).fit(X, y)
    assert_allclose(
        bc.SVM(kernel=kernel, sigma=0.5**0.5).fit(X, y).decision_function(X), oracle.decision_function(X), atol=5e-3
    )


def test_the_largest_terms_are_alpha_y_k():
    X, y = moons(60)
    model, x = bc.SVM(sigma=0.5).fit(X, y), np.array([0.3, 0.2])
    terms = model.dual_coef_[0] * np.exp(-2 * ((X[model.support_] - x) ** 2).sum(axis=1))
    order, explanation = np.argsort(-np.abs(terms)), model.explain(x)
    expected = [*terms[order[:4]], terms[order[4:]].sum(), model.intercept_[0]]
    assert_allclose([values[0] for _, values in explanation.terms], expected, atol=1e-12)
    assert explanation.points.tolist() == model.support_[order[:4]].tolist()


@pytest.mark.parametrize("sigma", [0.1, 0.7, 30])
def test_lattice_sums_are_exact_to_rounding(sigma):
    centres, Z = moons(300)[0], moons(50)[0] * 1.5
    weights, kernel = np.random.default_rng(0).normal(size=300), RBFKernel(sigma)
    lattice = Lattice.covering(sigma, centres, Z, most=1e6)
    errors = lattice.at(lattice.table(centres, weights), Z) - kernel(Z, centres) @ weights
    assert (np.abs(errors) <= 1e-12 * kernel(Z, centres) @ np.abs(weights) + 1e-70).all()


@pytest.mark.parametrize("model", [bc.SVM(sigma=0.3), bc.NuSVM(sigma=0.3, nu=0.55)])
def test_smo_takes_over_from_newton_with_the_same_answer(model, monkeypatch):
    X, y = moons(1500)
    by_newton = model.fit(X, y).decision_function(X)

    def too_large(*_):
        raise TooLargeError

    monkeypatch.setattr(solving, "newton", too_large)
    assert_allclose(model.fit(X, y).decision_function(X), by_newton, atol=0.02)


@pytest.mark.parametrize("model", [bc.SVM(), bc.SVM(C=100), bc.NuSVM(nu=0.6)])
def test_many_points_still_reach_the_optimum(model):
    X, y = generated("moons", size=20_000, noise=0.4, seed=1)
    outputs, support = (2 * y - 1) * model.fit(X, y).decision_function(X), model.support_
    assert not model.notes_
    assert outputs[support].max() < 1 + 2e-3
    assert np.delete(outputs, support).min() > 1 - 2e-3


def test_the_square_kernels_feature_map():
    features = PolynomialKernel(2, 0).features(np.array([[2.0, 3.0]]))
    assert_allclose(features[3:, 0], [4, 6 * np.sqrt(2), 9])
    assert not features[:3].any()


@pytest.mark.parametrize("error", [1e-3, 1e-10])
def test_the_short_factor_keeps_its_error_bound(error):
    X = moons(400)[0]
    G = low_rank_features(RBFKernel(0.8), X, error, most=300)
    assert np.abs(G.T @ G - gram(X, {"kernel": "rbf", "gamma": 0.5 / 0.64})).max() <= error


def test_many_points_with_few_support_vectors_converge():
    """The slowest case for the interior-point method: far-apart pairs of classes, away from the origin."""
    random = np.random.default_rng(0)
    y = random.integers(0, 4, 40_000)
    X = random.normal(0, 0.4, (40_000, 2)) + np.array([[0, 4.5], [3, 4.5], [6, 0], [6, 4.5]])[y]
    assert not bc.SVM(kernel="poly").fit(X, y).notes_


@pytest.mark.parametrize("sigma", [0.03, 0.2, 5])
def test_tiled_sums_are_exact_to_rounding(sigma):
    Z, kernel = moons(1500)[0], RBFKernel(sigma)
    weights = np.random.default_rng(0).normal(size=1500) * (Z[:, 0] > 0)
    sums = Tiles(Lattice.covering(sigma, Z, most=1e6), Z).sums(weights)
    assert_allclose(sums, kernel(Z, Z) @ weights, rtol=0, atol=1e-11)


@pytest.mark.parametrize("sigma", [0.001, 0.05, 0.3, 5])
def test_leaving_out_what_is_beyond_the_kernels_reach_changes_only_rounding(sigma):
    Z, kernel = moons(900)[0].round(2), RBFKernel(sigma)
    weights = np.random.default_rng(0).normal(size=900)
    K = np.exp(-((Z[:, None] - Z) ** 2).sum(axis=2) / (2 * sigma**2))
    assert_allclose(kernel.sums(Z[:400], weights[:400], Z), K[:, :400] @ weights[:400], rtol=0, atol=1e-11)
    order = np.argsort(Z[:, 1])
    K, heights = K[order][:, order], Z[order, 1]
    band = Band(lambda rows, columns: K[rows, columns].copy(), heights.searchsorted(heights + kernel.reach, "right"))
    assert_allclose(band.sums(weights), K @ weights, rtol=0, atol=1e-11)


@pytest.mark.parametrize("sigma", [0.01, 0.06])
def test_a_very_narrow_kernel_agrees_with_libsvm(sigma):
    X, y = moons(1500)
    ours, theirs = bc.SVM(C=10, sigma=sigma).fit(X, y), SVC(C=10, gamma=0.5 / sigma**2).fit(X, y)
    assert not ours.notes_
    assert_allclose(ours.decision_function(X[:300] + sigma), theirs.decision_function(X[:300] + sigma), atol=0.02)


@pytest.mark.parametrize(("sigma", "ridge"), [(0.02, 1), (0.1, 1e-3), (0.3, 1e-6), (9, 1e-6)])
def test_banded_elimination_solves_even_an_ill_conditioned_system(sigma, ridge):
    Z = moons(700)[0]
    Z = Z[np.argsort(Z[:, 0])]
    K, right = RBFKernel(sigma)(Z, Z), np.random.default_rng(0).normal(size=(700, 2))
    ends = np.searchsorted(Z[:, 0], Z[:, 0] + 9 * sigma)
    solution = solve_banded(lambda rows, columns: K[rows, columns].copy(), ends, ridge, right)
    assert_allclose(K @ solution + ridge * solution, right, atol=1e-5)


@pytest.mark.parametrize("model", [bc.SVM(), bc.SVM(C=100), bc.SVM(sigma=0.15), bc.NuSVM(nu=0.55)])
@pytest.mark.parametrize("size", [120, 900])
def test_resuming_after_a_small_edit_reaches_the_cold_optimum_in_fewer_steps(model, size, monkeypatch):
    searches, search = [], newton._search
    monkeypatch.setattr(newton, "_search", lambda *arguments: searches.append(1) or search(*arguments))
    X, y = moons(size)
    earlier = clone(model).fit(X, y)
    X[earlier.support_[0]] += 0.05
    X, y = np.vstack([X, [0.5, 0.2]]), np.append(y, 1)
    searches.clear()
    resumed, steps = clone(model).fit(X, y, after=earlier), len(searches)
    cold = clone(model).fit(X, y)
    assert resumed.resumed_
    assert not cold.resumed_
    assert steps < len(searches) - steps
    # The two meet the KKT conditions to 1e-3, which with a large C leaves f itself uncertain by about 1%.
    assert_allclose(resumed.decision_function(X), cold.decision_function(X), atol=0.01, rtol=0.01)
    if isinstance(model, bc.SVM):
        assert_kkt(resumed, X, y, gram(X, {"kernel": "rbf", "gamma": 0.5 / resumed.chosen_["sigma"] ** 2}), model.C)


def test_resuming_with_many_classes():
    X, y = clouds(4)
    earlier = bc.SVM().fit(X, y)
    X[0], y[1] = X[0] + 1, (y[1] + 1) % 4
    resumed = bc.SVM().fit(X, y, after=earlier)
    assert resumed.resumed_
    assert_allclose(resumed.scores(X), bc.SVM().fit(X, y).scores(X), atol=0.01)


@pytest.mark.parametrize(("edit", "solves"), [("move", 3), ("add", 3), ("remove", 3), ("relabel", 5), ("widen", 6)])
@pytest.mark.parametrize("model", [bc.SVM(sigma=0.8), bc.NuSVM(sigma=0.8, nu=0.9)])
def test_resuming_solves_only_the_pairs_that_changed(model, edit, solves, monkeypatch):
    X, y = clouds(4)
    X, y = np.vstack([X, X.mean(axis=0)]), np.append(y, 1)
    earlier, (X, y) = clone(model).fit(X, y), (X.copy(), y.copy())
    match edit:
        case "move":
            X[-1] += 0.3
        case "add":
            X, y = np.vstack([X, X[-1] + 0.3]), np.append(y, 2)
        case "remove":
            X, y = X[:-1], y[:-1]
        case "relabel":
            y[-1] = 3
        case "widen":  # which moves the model's origin, and so every point
            X[-1] = X.max() + 1
    runs, solve = [], machine.solve_with_kernel
    monkeypatch.setattr(machine, "solve_with_kernel", lambda *arguments: runs.append(1) or solve(*arguments))
    resumed = clone(model).fit(X, y, after=earlier)
    assert len(runs) == solves
    cold = clone(model).fit(X, y)
    assert_allclose(resumed.scores(X), cold.scores(X), atol=0.01)
    assert resumed.notes_ == cold.notes_


def test_an_unrelated_model_is_not_resumed():
    X, y = moons(100)
    unrelated = [
        bc.SVM(),
        bc.SVM(C=2).fit(X, y),
        bc.NuSVM().fit(X, y),
        bc.SVM().fit(X[1:], y[1:]),
        bc.SVM().fit(X, y + 1),
        bc.SVM().fit(X[:, :1], y),
    ]
    for earlier in unrelated:
        model = bc.SVM().fit(X, y, after=earlier)
        assert not model.resumed_
        assert (model.scores(X) == bc.SVM().fit(X, y).scores(X)).all()


@pytest.mark.parametrize(
    "model", [bc.SVM(kernel="linear", C=30), bc.SVM(kernel="poly"), bc.NuSVM(kernel="poly", nu=0.3)]
)
def test_pairs_solved_together_match_each_solved_alone(model):
    random = np.random.default_rng(0)
    y = np.repeat(np.arange(4), [15, 23, 40, 61])
    X = random.normal(size=(len(y), 2)) + np.array([[0, 0], [3, 0], [0, 4], [9, 9]])[y]
    together = clone(model).fit(X, y)
    for coefficients, pair in zip(together.dual_coef_, combinations(range(4), 2), strict=True):
        rows = np.flatnonzero(np.isin(y, pair))
        alone = clone(model).fit(X[rows], y[rows])
        assert together.support_[coefficients != 0].tolist() == rows[alone.support_].tolist()
        assert_allclose(coefficients[coefficients != 0], alone.dual_coef_[0], rtol=1e-3)


@pytest.mark.parametrize(
    ("shape", "recipe", "model"),
    [
        ("rings", {"size": 652, "noise": 0, "seed": 16399}, bc.SVM(sigma=4.5, C=0.53)),  # most lie on the margin
        ("row", {"size": 946, "noise": 1, "seed": 8774}, bc.SVM(sigma=6.8, C=0.019)),  # none does
        ("xor", {"size": 5, "noise": 1, "seed": 73467}, bc.NuSVM(sigma=0.14, nu=0.73)),  # the start is the optimum
    ],
)
def test_degenerate_rbf_problems_reach_scikit_learns_optimum(shape, recipe, model):
    X, y = generated(shape, **recipe)
    common = {"gamma": 0.5 / model.sigma**2, "tol": 1e-7, "decision_function_shape": "ovo"}
    oracle = SVC(C=model.C, **common) if isinstance(model, bc.SVM) else NuSVC(nu=model.nu, **common)
    assert not model.fit(X, y).notes_
    outputs = model.dual_coef_ @ gram(X, {"kernel": "rbf", "gamma": common["gamma"]})[model.support_]
    theirs = oracle.fit(X, y).decision_function(X)
    # With more than two classes, scikit-learn's values are positive for the first of a pair.
    assert_allclose(outputs + model.intercept_[:, None], theirs[None] if theirs.ndim == 1 else -theirs.T, atol=0.01)


def test_interior_point_steps_do_not_cycle():
    X, y = generated("row", size=12, noise=0.1, balance=0.15, seed=16141)
    assert not bc.SVM(kernel="poly", C=0.42).fit(X, y).notes_


def test_points_heaped_on_a_few_places_do_not_make_the_system_singular():
    X, y = generated("outliers", size=139, noise=0.3, seed=31112)
    X = X.round()
    assert_kkt(bc.SVM(kernel="poly").fit(X, y), X, y, gram(X, KERNELS["cubic"][1]), 1.0)


def test_a_nu_far_below_the_overlap_gives_no_boundary_and_says_why():
    model = bc.NuSVM(sigma=6.5, nu=0.19).fit(*generated("moons", size=435, noise=1, balance=0.5, seed=34215))
    (note,) = model.notes_
    assert note.startswith("w = 0")
    assert note.remedy.title == "Raise ν"


def overlapping(size, gap):
    y = np.arange(size) % 2
    return np.random.default_rng(0).normal(0, 0.9, (size, 2)) + gap * np.outer(y, [1, 0]), y


@pytest.mark.parametrize(
    ("model", "size", "gap", "verdict"),
    [
        (bc.NuSVM(), 2000, 0.75, "w = 0"),
        (bc.NuSVM(nu=0.2), 4000, 1.5, "w = 0"),
        (bc.SVM(C=np.inf), 2000, 1, "Not separable"),
    ],
)
def test_a_gap_that_is_not_there_is_given_up_before_the_cap(model, size, gap, verdict, monkeypatch):
    rounds, minimise = [], newton._minimise
    monkeypatch.setattr(newton, "_minimise", lambda *arguments: rounds.append(1) or minimise(*arguments))
    (note,) = model.fit(*overlapping(size, gap)).notes_
    assert note.startswith(verdict)
    assert bool(facts_of(model, SupportSet)) == (verdict != "w = 0")
    assert len(rounds) < newton.MOST_ROUNDS  # running to the cap twice would take 200


def test_a_tiny_gap_among_a_few_points_is_still_found():
    X, y = overlapping(600, 3)
    model = bc.NuSVM(nu=0.01).fit(X, y)
    assert not model.notes_
    assert 1 - model.score(X, y) <= 0.01 <= len(model.support_) / 600


def test_a_gap_that_takes_under_a_second_to_find_is_found():
    X, y = overlapping(900, 0.75)
    model = bc.NuSVM().fit(X, y)
    assert not model.notes_
    assert np.mean((2 * y - 1) * model.decision_function(X) < 0.99) <= 0.5 <= len(model.support_) / 900


def test_separation_is_the_squared_half_gap_between_two_points():
    points, beta = np.array([[0.0, 0], [3, 4]]), np.array([-7.0, 7])
    assert separation(beta, np.sum((beta @ points) ** 2)) == pytest.approx(2.5**2)


@pytest.mark.parametrize("share", [None, 3.3])
def test_any_multipliers_can_be_made_feasible(share):
    random = np.random.default_rng(0)
    dual = Dual(np.repeat([1.0, -1.0], [5, 9]), 1.0, share)
    for _ in range(200):
        beta = dual.made_feasible(random.normal(size=14) * random.choice([0.1, 9]))
        assert ((beta * dual.signs >= 0) & (beta * dual.signs <= 1)).all()
        assert_allclose(dual.groups @ beta, [0] if share is None else [share, -share], atol=1e-10)
