import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

import boundary_classifiers as bc
from boundary_classifiers.parameters import Choice, Number, Switch
from boundary_lab.compute.fitting import Fit
from boundary_lab.compute.plugins import registry
from boundary_lab.compute.plugins.describe import Text, describe
from boundary_lab.compute.plugins.sampling import refined_field
from boundary_lab.compute.plugins.source import Source
from boundary_lab.document import Recipe, edits
from boundary_lab.document.catalogue import PluginError
from boundary_lab.document.generators import generate
from boundary_lab.formats import files, workspace
from samples import clouds, generated, manual_plugin, said


@pytest.fixture
def plug(tmp_path):
    """Load some code, and return its first classifier."""

    def load(code):
        (tmp_path / "mine.py").write_text(code, "utf-8")
        found = describe(Source.read(tmp_path / "mine.py"))
        registry.install(found)
        return bc.CATALOGUE[found[0].id].classifier

    yield load
    registry.install([])


def simple(predict, more=""):
    head = "import numpy as np\nclass Mine:\n  def fit(self, X, y): pass\n"
    return f"{head}  def predict(self, X): return {predict}\n{more}"


def test_the_manuals_example_matches_the_built_in_perceptron_step_by_step(plug):
    X, y = generated("separable", size=40)
    mine, ours = plug(manual_plugin())(epochs=50).fit(X, y), bc.Perceptron(order="given", step_size=0.5).fit(X, y)
    assert len([line for line in manual_plugin().splitlines() if line]) <= 20
    assert mine.trace_.numbers == ours.trace_.numbers[1:]
    for index in range(len(mine.trace_.numbers)):
        assert_allclose(
            mine.at_step(index).decision_function(X), ours.at_step(index + 1).decision_function(X), atol=1e-9
        )
    assert mine.at_step(0).step_text_.startswith("Corrected the point")
    assert_allclose(mine.decision_function(X), ours.decision_function(X))
    assert [fact.name for fact in mine.facts()] == ["w", "b"]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("kind", "settings", "meant"),
    [
        (SVC, {"kernel": "poly", "gamma": "0.3", "C": 3}, {"kernel": "poly", "gamma": 0.3, "C": 3}),
        (
            RandomForestClassifier,
            {"n_estimators": 9, "max_depth": "3"},
            {"n_estimators": 9, "max_depth": 3, "random_state": 0},
        ),
    ],
)
def test_scikit_learns_classes_give_their_own_answers(plug, kind, settings, meant, classes):
    X, y = clouds(classes)
    mine = plug(f"from {kind.__module__} import {kind.__name__}")(**settings).fit(X, y)
    places = np.random.default_rng(0).normal(0, 2, (3000, 2))
    assert_array_equal(mine.predict(places), kind(**meant).fit(X, y).predict(places))
    assert hasattr(mine, "predict_proba") == (kind is RandomForestClassifier)


def test_a_ready_made_model_is_offered_and_its_imports_are_not(plug):
    code = "from sklearn.pipeline import make_pipeline\nfrom sklearn.svm import SVC\nmodel = make_pipeline(SVC(C=5))"
    X, y = clouds()
    assert_allclose(plug(code)().fit(X, y).decision_function(X), SVC(C=5).fit(X, y).decision_function(X))
    assert list(registry.installed) == ["plugin:model"]


def test_arguments_become_settings(plug):
    rate = re.findall(
        r"```python\n(.*?)```", Path(__file__).parents[2].joinpath("docs/plugins.md").read_text("utf-8"), re.S
    )[1]
    arguments = "r: Rate = 0.1, n=3, on=True, how: Literal['a', 'b'] = 'b', depth=None, priors=7, f=len, x: float = 2"
    plug(f"from typing import Literal\n{rate}" + simple("0", f"  def __init__(self, {arguments}): pass"))
    described = registry.installed["plugin:Mine"]
    assert described.defaults == {"r": 0.1, "n": 3, "on": True, "how": "b", "depth": "None", "x": 2.0}
    assert all(map(isinstance, described.parameters.values(), [Number, Number, Switch, Choice, Text, Number]))
    assert [repr(described.parameters["n"].read("n", typed)) for typed in ("4", "0.5")] == ["4", "0.5"]
    assert (described.parameters["r"].label, described.parameters["r"].slider) == ("Rate", (0.01, 1))
    assert (described.parameters["n"].integer, described.parameters["x"].integer) == (True, False)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\ndef f(:\n", r"mine.py, line 2: SyntaxError"),
        ("import nowhere_at_all", r"mine.py, line 1: ModuleNotFoundError.*\nimport nowhere_at_all"),
        ("raise SystemExit(3)", "line 1: SystemExit: 3"),
        ("class Mine:\n  def fit(self, X, y): pass", "no class with both .* Mine lacks predict"),
        (simple("0", "  def __init__(self, k): pass"), "default value for its argument k"),
        (simple("np.linalg.inv(X)"), r"line 4: LinAlgError.*\ndef predict"),
        (simple("None"), r"Mine.predict must return numbers of shape \(\d+,\).*not None"),
        (simple("X"), r"not shape \(\d+, 2\)"),
        (simple("np.sign(X[:, 0])"), r"returned -1, but the labels that fit was given are \[0, 1\]"),
        (simple("X[:, 0] > 0", "  def scores(self, X): return X * np.nan"), "Mine.scores returned NaN"),
    ],
)
def test_a_fault_is_named_with_its_line(plug, code, message):
    with pytest.raises(PluginError, match=message):
        plug(code)().fit(*clouds())


def test_the_boundary_is_that_of_predict_when_the_scores_contradict_it(plug):
    model = plug(simple("X[:, 0] > 0", "  def decision_function(self, X): return X[:, 1]"))().fit(*clouds())
    said(model, "only predict is drawn")
    assert model.predict([[1, -1], [-1, 1]]).tolist() == [1, 0]


def test_unseeded_code_repeats_and_cannot_spoil_the_points(plug):
    kind = plug(simple("X @ self.w > 0").replace("pass", "self.w = np.random.randn(2); X[:] = 0"))
    X, y = clouds()
    first, second = (kind().fit(X, y) for _ in range(2))
    assert_array_equal(first.facts()[-1].value, second.facts()[-1].value)
    assert_array_equal(X, clouds()[0])


@pytest.mark.parametrize("seed", range(4))
def test_the_refined_field_decides_like_the_whole_one_from_few_samples(seed):
    X, y = clouds(3, seed=seed)
    model, asked = bc.KernelBayes(bandwidth=0.25).fit(X, y), []
    xs, ys = np.linspace(-5, 5, 611), np.linspace(4, -4, 483)
    field = refined_field(lambda Z: asked.append(len(Z)) or model.evidence(Z), model.decide, xs, ys, X)
    assert np.mean(field.argmax(axis=0) != model.scores_on_grid(xs, ys).argmax(axis=0)) < 1e-4
    assert sum(asked) < 0.25 * len(xs) * len(ys)


def test_a_speck_around_a_point_is_found():
    def scores(Z):
        return np.array([np.zeros(len(Z)), 1.5 - np.hypot(*(Z - 100).T)])

    axis = np.arange(500.0)
    assert refined_field(scores, lambda s: s, axis, axis, np.array([[100.0, 100]])).argmax(axis=0).sum() == 9


def test_a_workspace_keeps_a_plugins_settings_but_never_loads_it(plug, tmp_path):
    plug(manual_plugin())
    document = edits.change_settings(edits.choose_classifier(generate(Recipe()), "plugin:MyPerceptron"), {"rate": 2})
    text = workspace.encode(edits.pin(document)).decode()
    assert "mine" not in text
    registry.install([])
    opened = workspace.decode(text)
    assert workspace.encode(opened).decode() == text
    with pytest.raises(PluginError, match="MyPerceptron is a plug-in, and is not loaded"):
        Fit.of(opened)
    plug(manual_plugin())
    assert Fit.of(opened).model.rate == 2
    plug(manual_plugin().replace("rate", "pace"))  # the setting has gone from the file
    assert Fit.of(replace(opened)).model.pace == 0.5


def test_the_command_line_takes_a_plugin_that_prints(tmp_path):
    (tmp_path / "mine.py").write_text(
        manual_plugin().replace("list(self.steps(X, y))", "print(list(self.steps(X, y)))")
    )
    files.save(generate(Recipe("separable")), tmp_path / "p.csv")
    line = [sys.executable, "-m", "boundary_lab", "fit", "p.csv", "--plugin", "mine.py", "--set", "epochs=99", "--json"]
    report = json.loads(subprocess.run(line, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert (report["classifier"], report["settings"]["epochs"], report["train_error"]) == ("plugin:MyPerceptron", 99, 0)
