"""What every classifier in the catalogue promises."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import boundary_classifiers as bc
from boundary_classifiers import progress
from boundary_classifiers.parameters import Choice, Number, Switch, declared
from samples import clouds, generated, said


def variants():
    """Each classifier with its defaults, and with each other option of each choice and switch."""
    for name, entry in bc.CATALOGUE.items():
        yield pytest.param(entry.classifier, {}, id=name)
        defaults = entry.classifier().get_params()
        for key, parameter in declared(entry.classifier).items():
            options = []
            if isinstance(parameter, Choice | Number):
                options = parameter.options if isinstance(parameter, Choice) else [*parameter.named]
            if isinstance(parameter, Switch):
                options = [True]
            for option in [2] if key == "degree" else options:
                if option != defaults[key]:
                    needs = {other: values[0] for other, values in parameter.when.items()}
                    yield pytest.param(entry.classifier, needs | {key: option}, id=f"{name}-{key}={option}")


every_variant = pytest.mark.parametrize(("kind", "settings"), list(variants()))
every_classifier = pytest.mark.parametrize("kind", [e.classifier for e in bc.CATALOGUE.values()], ids=bc.CATALOGUE)


def relative(scores):
    return scores - scores[:, :1]


@every_variant
@pytest.mark.parametrize("classes", [2, 3])
def test_the_grid_equals_the_scores_near_and_far(kind, settings, classes):
    model = kind(**settings).fit(*clouds(classes, size=15))
    for reach in (3, 300):
        xs, ys = np.linspace(-reach, 1.1 * reach, 41), np.linspace(reach, -0.9 * reach, 37)
        expected = model.scores(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).T.reshape(classes, 37, 41)
        assert np.isfinite(expected).all()
        assert_allclose(model.scores_on_grid(xs, ys), expected, rtol=1e-9, atol=1e-9 * np.abs(expected).max())


@every_classifier
@pytest.mark.parametrize(("classes", "dimension"), [(2, 1), (2, 2), (3, 2), (4, 5)])
def test_shapes_and_accuracy_in_any_dimension(kind, classes, dimension):
    X, y = clouds(classes, dimension, apart=4)
    labels = np.array(["pear", "fig", "plum", "date"])[y]
    model = kind().fit(X.tolist(), labels.tolist())
    assert_array_equal(model.classes_, sorted(set(labels)))
    assert model.scores(X).shape == (len(X), classes)
    assert_array_equal(model.predict(X), model.classes_[model.scores(X).argmax(axis=1)])
    assert model.score(X, labels) > 0.9
    assert model.predict(np.empty((0, dimension))).shape == (0,)
    if classes == 2:
        assert_array_equal(model.decision_function(X) > 0, model.predict(X) == model.classes_[1])
    if isinstance(model, bc.ProbabilisticClassifier):
        assert_allclose(model.predict_proba(X).sum(axis=1), 1)
        assert_array_equal(model.predict_proba(X).argmax(axis=1), model.scores(X).argmax(axis=1))
    assert model.facts()


@every_classifier
@pytest.mark.parametrize("seed", range(3))
def test_row_order_does_not_matter(kind, seed):
    X, y = clouds(3, seed=seed)
    order = np.random.default_rng(seed).permutation(len(y))
    assert_allclose(kind().fit(X[order], y[order]).scores(X), kind().fit(X, y).scores(X), atol=1e-7)


@every_classifier
@pytest.mark.parametrize("seed", range(3))
def test_relabelling_only_reorders_the_scores(kind, seed):
    X, y = clouds(3, seed=seed)
    # A seeded start or a tie treats the classes by position, so for these only an order-keeping renaming holds.
    renaming = np.array([-1, 99, 100] if kind in (bc.Perceptron, bc.NeuralNetwork) else [100, -1, 99])
    renamed = kind().fit(X, renaming[y]).scores(X)[:, renaming.argsort().argsort()]
    assert_allclose(relative(renamed), relative(kind().fit(X, y).scores(X)), atol=5e-3)


@every_classifier
@pytest.mark.parametrize("shift", [1e3, 1e9])
def test_translation_moves_the_boundary_with_the_data(kind, shift):
    X, y = clouds(3)
    X = np.round(X * 64) / 64  # so that the shifted coordinates are exact
    settings = {"standardise": kind is bc.Perceptron}  # its rule depends on the origin
    moved = kind(**settings).fit(X + shift, y)
    assert_allclose(relative(moved.scores(X + shift)), relative(kind(**settings).fit(X, y).scores(X)), atol=1e-4)


@every_classifier
def test_with_standardise_the_units_do_not_matter(kind):
    X, y = clouds(3)
    units = np.array([2.0**20, 2.0**-4])
    scaled = kind(standardise=True).fit(X * units, y)
    assert_allclose(relative(scaled.scores(X * units)), relative(kind(standardise=True).fit(X, y).scores(X)), atol=1e-6)


@pytest.mark.parametrize(
    "kind", [bc.NaiveBayes, bc.LDA, bc.QDA, bc.Fisher, bc.MixtureBayes, bc.LeastSquares, bc.LogisticRegression]
)
@pytest.mark.parametrize("units", [(0.01, 0.01), (1e6, 0.1)])
def test_methods_without_a_length_ignore_the_units(kind, units):
    X, y = clouds(3)
    assert_allclose(
        relative(kind().fit(X * units, y).scores(X * units)), relative(kind().fit(X, y).scores(X)), atol=1e-5
    )


@pytest.mark.parametrize("kind", [bc.KernelBayes, bc.SVM, bc.NuSVM])
def test_automatic_widths_follow_a_common_scale(kind):
    X, y = clouds(2)
    assert_allclose(
        kind().fit(X * 1e-3, y).decision_function(X * 1e-3), kind().fit(X, y).decision_function(X), atol=5e-3
    )


@every_variant
def test_a_few_clicks_on_a_lattice_never_break_a_fit(kind, settings):
    """Lattices are full of duplicates, ties and collinear classes."""
    random = np.random.default_rng(1)
    for _ in range(12):
        n = random.integers(1, 9)
        X = random.integers(0, 3, (n, 2)) * random.choice([1e-6, 1, 1e6]) + random.choice([0, 0, 1e3])
        model = kind(**settings).fit(X, random.integers(0, 3, n))
        assert np.isfinite(model.scores(X)).all()
        assert np.isfinite(model.scores_on_grid(X[:, 0] - 1, X[:, 1] + 2)).all()
        model.facts()


@every_variant
def test_the_last_step_is_the_fit(kind, settings):
    X, y = clouds(2, size=15)
    model = kind(**settings).fit(X, y)
    fitted = model.scores(X)
    if (trace := model.trace_) is None:
        with pytest.raises(ValueError, match="no steps"):
            model.at_step(0)
        return
    assert trace.numbers[0] == 0
    assert len(trace.values) == len(trace.numbers) <= 700
    assert np.isfinite(trace.values).all()
    for index in (0, len(trace.numbers) // 2):
        assert model.at_step(index).step_text_
        model.at_step(index).facts()
    last = trace.values.argmin() if settings.get("pocket") else -1
    assert_allclose(model.at_step(last).scores(X), fitted)
    assert_array_equal(model.scores(X), fitted)  # looking back changed nothing


@every_variant
@pytest.mark.parametrize("classes", [2, 3])
def test_the_terms_add_up_to_the_score(kind, settings, classes):
    X, y = clouds(classes, size=12)
    model = kind(**settings).fit(X * [3, 0.5] + 2, y)
    for point in ([2.5, 1.5], [-4, 3]):
        total = model.explain(point).total
        assert_allclose(
            total, model.decision_function([point]) if len(total) == 1 else model.scores([point])[0], atol=1e-8
        )


@every_variant
def test_it_pickles(kind, settings):
    X, y = clouds(2, size=10)
    model = kind(**settings).fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    assert_array_equal(copy.scores(X), model.scores(X))
    assert [(note, note.remedy) for note in copy.notes_] == [(note, note.remedy) for note in model.notes_]


@every_classifier
def test_it_works_inside_scikit_learn(kind):
    X, y = clouds(3, apart=4)
    assert is_classifier(kind())
    assert clone(kind(standardise=True)).standardise
    assert cross_val_score(make_pipeline(StandardScaler(), kind()), X, y, cv=3).mean() > 0.85
    search = GridSearchCV(kind(), {"standardise": [False, True]}, cv=2, error_score="raise").fit(X, y)
    assert search.score(X, y) > 0.85


@every_classifier
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0, 1], [np.nan, 2]], [0, 1], r"X\[1, 0\] is NaN"),
        ([[0, 1], [2, -np.inf]], [0, 1], r"X\[1, 1\] is infinite"),
        ([[0, 1], [2, 1e200]], [0, 1], "within ±1e15"),
        ([0, 1], [0, 1], "shape"),
        ([[0, 1], [2]], [0, 1], "rectangular"),
        ([["a", "b"]], [0], "real numbers"),
        ([[1j, 0]], [0], "complex"),
        ([[0, 1], [2, 3]], [0], "one label a point"),
        ([[0, 1], [2, 3]], [0, np.nan], "NaN"),
        ([[0, 1], [2, 3]], ["a", None], "cannot be sorted"),
        (np.empty((0, 2)), [], "no points"),
    ],
)
def test_bad_input_names_its_fault(kind, X, y, message):
    with pytest.raises(ValueError, match=message):
        kind().fit(X, y)


@every_classifier
def test_misuse_is_explained(kind):
    with pytest.raises(bc.NotFittedError):
        kind().predict([[0, 0]])
    with pytest.raises(ValueError, match="3 features, but the model was fitted with 2"):
        kind().fit(*clouds()).predict([[0, 0, 0]])
    with pytest.raises(ValueError, match="has no setting 'colour'"):
        kind().set_params(colour=1)
    for name in declared(kind):
        for bad in (-1, float("nan"), "nonsense", object()):
            with pytest.raises(ValueError, match=f"^{name} must be"):
                kind(**{name: bad}).fit(*clouds())


@every_classifier
def test_one_class_wins_everywhere(kind):
    model = kind().fit([[0, 0], [1, 2]], ["only", "only"])
    assert model.predict([[50, -50]]).tolist() == ["only"]
    said(model, "only one class")


TREES = [bc.DecisionTree, bc.RandomForest, bc.AdaBoost]


@pytest.mark.parametrize(
    "kind", [bc.MixtureBayes, bc.LogisticRegression, bc.Perceptron, bc.SVM, bc.NeuralNetwork, *TREES]
)
def test_a_watcher_can_stop_a_fit(kind):
    def stop(fraction):
        raise InterruptedError

    model = kind()
    with pytest.raises(InterruptedError), progress.watching(stop):
        model.fit(*clouds())
    with pytest.raises(bc.NotFittedError):
        model.predict([[0, 0]])


STRAIGHT = ["blobs", "separable"]
CONIC = [*STRAIGHT, "unequal", "row", "outliers", "rings"]
ANY = [*CONIC, "xor", "moons", "spirals"]
CAN_REPRESENT = {
    "naive-bayes": CONIC,
    "lda": [*STRAIGHT, "row"],
    "qda": [*CONIC, "xor"],
    "fisher": [*STRAIGHT, "row"],
    "least-squares": STRAIGHT,
    "logistic": [*STRAIGHT, "row", "outliers"],
    "perceptron": ["separable", "row", "outliers"],
    "adaboost": [*CONIC, "moons", "spirals"],  # a sum of stumps is f(x₁) + g(x₂), which XOR is not
}


@pytest.mark.parametrize(("name", "shape"), [(n, s) for n in bc.CATALOGUE for s in CAN_REPRESENT.get(n, ANY)])
def test_the_defaults_do_well_on_each_generator(name, shape):
    model = bc.CATALOGUE[name].classifier().fit(*generated(shape))
    assert model.score(*generated(shape, size=2000, seed=1)) > 0.9


@given(st.floats(1e-6, 1e6), st.integers(1, 99))
def test_settings_read_back_from_their_text(value, seed):
    assert declared(bc.SVM)["C"].read("C", repr(value)) == value
    assert declared(bc.Perceptron)["seed"].read("seed", f" {seed} ") == seed


def test_the_package_loads_nothing_but_numpy():
    script = (
        "import sys, numpy.random; before = set(sys.modules); import boundary_classifiers as bc\n"
        "for entry in bc.CATALOGUE.values(): entry.classifier().fit([[0, 0], [1, 1], [2, 0]], [0, 1, 0]).facts()\n"
        "print(*sorted({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()) - {"numpy"} == {"boundary_classifiers"}
