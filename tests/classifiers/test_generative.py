import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity

import boundary_classifiers as bc
from boundary_classifiers.facts import Gaussian, Quantity, Responsibilities
from boundary_classifiers.generative import bandwidth
from boundary_classifiers.generative.gaussian import conic_name
from boundary_classifiers.numerics.kernel_sums import log_sum, log_sum_on_grid
from boundary_classifiers.numerics.lattice import worth_a_lattice
from samples import clouds, facts_of, generated, said


@pytest.mark.parametrize(("classes", "dimension"), [(2, 2), (4, 3)])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (bc.NaiveBayes(), GaussianNB(var_smoothing=0)),
        (bc.LDA(), LinearDiscriminantAnalysis(solver="lsqr")),
        (bc.LDA(shrinkage=0.4), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.4)),
        (bc.QDA(shrinkage=0.4), QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.4)),
    ],
)
def test_posteriors_agree_with_scikit_learn(ours, theirs, classes, dimension):
    X, y = clouds(classes, dimension)
    assert_allclose(ours.fit(X, y).predict_proba(X), theirs.fit(X, y).predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("standardise", [False, True])
def test_qda_is_bayes_rule_on_maximum_likelihood_gaussians(standardise):
    X, y = clouds(3)
    priors = [0.7, 0.1, 0.2]
    model = bc.QDA(priors=priors, standardise=standardise).fit(X, y)
    fitted = [multivariate_normal(X[y == k].mean(axis=0), np.cov(X[y == k].T, bias=True)) for k in range(3)]
    joint = np.column_stack([prior * density.pdf(X) for prior, density in zip(priors, fitted, strict=True)])
    assert_allclose(model.predict_proba(X), joint / joint.sum(axis=1, keepdims=True), atol=1e-10)
    for fact, density in zip(facts_of(model, Gaussian), fitted, strict=True):
        assert_allclose(fact.mean, density.mean)
        assert_allclose(fact.covariance, density.cov)


def test_lda_log_odds_by_the_textbook_formula():
    X, y = clouds()
    m0, m1 = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
    w = np.linalg.solve(np.cov((X - np.array([m0, m1])[y]).T, bias=True), m1 - m0)
    model = bc.LDA(priors=[0.9, 0.1]).fit(X, y)
    assert_allclose(model.coef_, [w])
    assert_allclose(model.intercept_, [np.log(0.1 / 0.9) - (m0 + m1) @ w / 2])


def test_a_tight_class_far_from_the_others_is_not_widened():
    X, y = clouds()
    X[y == 0] = X[y == 0] * 1e-5 + 1e3
    model = bc.QDA().fit(X, y)
    assert_allclose(model.covariances_[0], np.cov(X[y == 0].T, bias=True), rtol=1e-5)
    assert not model.notes_


@pytest.mark.parametrize(
    ("A", "b", "c", "name"),
    [
        ([[1, 0], [0, 2]], [0, 0], -1, "ellipse"),
        ([[1, 0], [0, -1]], [0, 0], -1, "hyperbola"),
        ([[0, 1], [1, 0]], [0, 0], 0, "two crossing lines"),
        ([[1, 0], [0, 0]], [0, -1], 0, "parabola"),
        ([[1, 0], [0, 0]], [0, 0], -1, "two parallel lines"),
        ([[0, 0], [0, 0]], [1, 1], 3, "line"),
        ([[1, 0], [0, 1]], [0, 0], 1, "none: one class wins everywhere"),
    ],
)
def test_conic_names(A, b, c, name):
    assert conic_name(np.array(A, float), np.array(b, float), c) == name


@pytest.mark.parametrize(("shape", "name"), [("rings", "ellipse"), ("xor", "hyperbola")])
def test_qda_names_its_boundary(shape, name):
    assert Quantity("Boundary", name) in facts_of(bc.QDA().fit(*generated(shape)), Quantity)[:1]


PROBABILISTIC = [e.classifier for e in bc.CATALOGUE.values() if issubclass(e.classifier, bc.ProbabilisticClassifier)]


@pytest.mark.parametrize("kind", PROBABILISTIC)
def test_priors_reweigh_the_posterior(kind):
    X, y = clouds(3)
    priors = np.array([0.1, 0.6, 0.3])
    reweighed = kind().fit(X, y).predict_proba(X) * priors / np.bincount(y)
    expected = reweighed / reweighed.sum(axis=1, keepdims=True)
    assert_allclose(kind(priors=priors).fit(X, y).predict_proba(X), expected, atol=1e-9)


@pytest.mark.parametrize("kind", PROBABILISTIC)
@pytest.mark.parametrize("costs", [[[0, 1, 8], [5, 0, 1], [1, 3, 0.5]], [[0, 1, 0], [1, 0, 0], [1, 1, 0]]])
def test_costs_pick_the_least_risk_and_leave_the_posterior_alone(kind, costs):
    X, y = clouds(3)
    settings = {"leaf_size": 5} if kind is bc.DecisionTree else {}  # no cost can outweigh a pure leaf
    plain, costed = kind(**settings).fit(X, y), kind(costs=costs, **settings).fit(X, y)
    assert_allclose(costed.predict_proba(X), plain.predict_proba(X))
    risks = plain.predict_proba(X) @ costs
    tied = risks <= risks.min(axis=1, keepdims=True) * (1 + 1e-13)  # votes can tie exactly: the first class wins
    assert_array_equal(costed.predict(X), tied.argmax(axis=1))
    assert (costed.predict(X) != plain.predict(X)).any()


def test_priors_and_costs_must_match_the_classes():
    with pytest.raises(ValueError, match="3 entries, but there are 2 classes"):
        bc.LDA(priors=[1, 1, 1]).fit(*clouds())
    with pytest.raises(ValueError, match="2 rows, but there are 3 classes"):
        bc.LDA(costs=[[0, 1], [1, 0]]).fit(*clouds(3))


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
@pytest.mark.parametrize("seed", range(6))
def test_em_never_lowers_the_likelihood(covariance, seed):
    X, y = generated("moons", size=12 + 30 * seed, seed=seed)  # the small ones collapse onto the floor
    values = bc.MixtureBayes(components=4, covariance=covariance, seed=seed).fit(X.round(1), y).trace_.values
    assert len(values) > 1
    assert np.diff(values).min() > -1e-9


@pytest.mark.parametrize(("ours", "theirs"), [("full", "full"), ("diagonal", "diag"), ("spherical", "spherical")])
def test_a_mixture_agrees_with_scikit_learn_on_clear_clusters(ours, theirs):
    X, y = generated("xor", size=300, noise=0.2)
    model = bc.MixtureBayes(components=2, covariance=ours).fit(X, y)
    oracles = [GaussianMixture(2, covariance_type=theirs, reg_covar=0, random_state=0).fit(X[y == k]) for k in (0, 1)]
    assert_allclose(model.scores(X), np.column_stack([o.score_samples(X) for o in oracles]) + np.log(0.5), atol=1e-3)
    assert_allclose(model.trace_.values[-1], sum(o.score_samples(X[y == k]).sum() for k, o in enumerate(oracles)))
    assert_allclose(facts_of(model, Responsibilities)[0].shares.sum(axis=0), 1)


def test_bic_finds_the_number_of_clusters():
    model = bc.MixtureBayes(components="bic").fit(*generated("xor", size=400))
    assert [fact.label for fact in facts_of(model, Gaussian)] == [0, 0, 1, 1]


def test_more_starts_never_do_worse():
    X, y = generated("spirals")
    one, many = (bc.MixtureBayes(components=4, restarts=r).fit(X, y).trace_.values[-1] for r in (1, 8))
    assert many >= one


@pytest.mark.parametrize("dimension", [1, 2, 4])
def test_kernel_density_agrees_with_scikit_learn(dimension):
    X, y = clouds(3, dimension)
    densities = [KernelDensity(bandwidth=0.7, leaf_size=500).fit(X[y == k]).score_samples(X) for k in range(3)]
    expected = np.column_stack(densities) + np.log(np.bincount(y) / len(y))
    assert_allclose(bc.KernelBayes(bandwidth=0.7).fit(X, y).scores(X), expected, atol=1e-9)


@pytest.mark.parametrize("sigma", [1e-4, 0.01, 0.1, 2])
@pytest.mark.parametrize("reach", [0.05, 4, 1e3])
def test_the_density_grid_is_exact_where_a_plain_product_underflows(sigma, reach):
    centres = generated("spirals", size=150)[0]
    xs, ys = np.linspace(-reach, reach, 90), np.linspace(reach, -reach / 2, 70)
    exponents = -((xs[:, None] - centres[:, 0]) ** 2 + (ys[:, None, None] - centres[:, 1]) ** 2) / (2 * sigma**2)
    assert_allclose(log_sum_on_grid(centres, sigma, xs, ys), logsumexp(exponents, axis=2), rtol=1e-11, atol=1e-9)


def test_leave_one_out_choices_match_refitting_without_each_point():
    X, y = generated("moons", size=30, noise=0.5)
    candidates = bc.KernelBayes().fit(X, y).bandwidth_ * bandwidth.MULTIPLES
    likelihoods, mistakes = [], []
    for h in candidates:
        model = bc.KernelBayes(bandwidth=h, priors=[0.5, 0.5])
        scores = np.vstack([model.fit(np.delete(X, i, 0), np.delete(y, i)).scores(X[[i]]) for i in range(30)])
        likelihoods.append(scores[np.arange(30), y].sum())
        mistakes.append((scores.argmax(axis=1) != y).sum())
    assert bc.KernelBayes(bandwidth="loo-likelihood").fit(X, y).bandwidth_ == candidates[np.argmax(likelihoods)]
    assert mistakes[candidates.tolist().index(bc.KernelBayes(bandwidth="loo-error").fit(X, y).bandwidth_)] == min(
        mistakes
    )


def test_the_rule_of_thumb_by_hand():
    square = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])  # standard deviation 1, four points a class
    assert bc.KernelBayes().fit(np.vstack([square, square + 9]), [0] * 4 + [1] * 4).bandwidth_ == pytest.approx(
        4 ** (-1 / 6)
    )


def test_leaving_out_only_some_points_is_never_silent():
    said(bc.KernelBayes(bandwidth="loo-error").fit(*generated("blobs", size=2100)), "2000 of the points")


@pytest.mark.parametrize("kind", [bc.NaiveBayes, bc.LDA, bc.QDA, bc.MixtureBayes, bc.KernelBayes])
def test_densities_integrate_to_the_priors_and_samples_follow_them(kind):
    X, y = clouds()
    model = kind(standardise=True, priors=[0.3, 0.7]).fit(X * [10, 1], y)
    xs, ys = np.linspace(-150, 150, 151), np.linspace(-15, 15, 151)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    mass = np.exp(model.log_joint(grid)) * 2 * 0.2
    assert_allclose(mass.sum(axis=0), [0.3, 0.7], rtol=0.02)
    points, labels = model.sample(40_000)
    assert np.bincount(labels).tolist() == [12_000, 28_000]
    for k in (0, 1):
        assert_allclose(
            np.cov(points[labels == k].T / [[10], [1]]), np.cov(grid.T / [[10], [1]], aweights=mass[:, k]), atol=0.08
        )


def test_large_kernel_sums_are_exact_near_and_far():
    centres = generated("moons", size=3000)[0]
    Z = np.vstack([centres[:2000] * 1.2, [[9, 9], [14, -3]]])
    exact = logsumexp(-((Z[:, None] - centres) ** 2).sum(axis=2) / (2 * 0.5**2), axis=1)
    assert worth_a_lattice(0.5, centres, Z) is not None
    assert_allclose(log_sum(centres, 0.5, Z), exact, rtol=1e-12, atol=1e-10)
