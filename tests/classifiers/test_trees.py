import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import boundary_classifiers as bc
from boundary_classifiers import facts
from boundary_classifiers.trees import ensemble, jury
from samples import XOR, XOR_LABELS, clouds, facts_of, generated

LINE, LINE_LABELS = np.arange(1.0, 9)[:, None], list("AAABBABB")


def single_precision(X):
    """scikit-learn's trees round their input to this."""
    return X.astype(np.float32).astype(float)


def mixing(y, criterion):
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return len(y) * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))


def every_split(X, y, criterion, leaf_size):
    for axis, values in enumerate(X.T):
        distinct = np.unique(values)
        for threshold in (distinct[1:] + distinct[:-1]) / 2:
            left = values <= threshold
            if leaf_size <= left.sum() <= len(y) - leaf_size:
                yield round(mixing(y[left], criterion) + mixing(y[~left], criterion), 9), axis, threshold


def test_a_tree_by_hand():
    """Cutting at 3.5 leaves AAA | BBABB, whose Gini index is 5/8 · 8/25 = 0.2."""
    model = bc.DecisionTree().fit(LINE, LINE_LABELS)
    assert_allclose(model.trace_.values, [1 / 2, 1 / 5, 1 / 6, 0])
    first = model.at_step(1)
    assert first.step_text_ == "Is x₁ ≤ 3.5? Of 8 points, 3 say yes and 5 no. Their Gini index goes from 0.5 to 0.2."
    assert_allclose(first.predict_proba([[3.5], [3.6]]), [[1, 0], [1 / 5, 4 / 5]], atol=1e-12)
    assert dict(first.explain([6]).details)["In the leaf"].tolist() == [1, 4]
    assert {q.name: q.value for q in facts_of(model, facts.Quantity)} == {"Depth": 3, "Leaves": 4, "Gini index": 0}
    assert bc.DecisionTree(criterion="entropy").fit(LINE, LINE_LABELS).trace_.values[0] == 1


def test_a_question_is_in_the_users_units_with_enough_digits():
    model = bc.DecisionTree(standardise=True).fit(LINE + 1e9, LINE_LABELS)
    assert model.at_step(1).step_text_.startswith("Is x₁ ≤ 1000000003.5?")


def test_a_split_that_gains_nothing_is_still_made():
    assert bc.DecisionTree(max_depth=None).fit(XOR, XOR_LABELS).score(XOR, XOR_LABELS) == 1


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(12))
def test_every_split_is_the_first_of_the_best(criterion, seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, [3, 12, 1000][seed % 3], (60, 3)).astype(float)
    y, leaf_size = (X[:, 1] > X[:, 1].mean()) + (random.random(60) < 0.3), [1, 1, 2, 5][seed % 4]
    y = y + 2 * (random.random(60) < 0.2)
    (tree,) = facts_of(bc.DecisionTree(criterion=criterion, leaf_size=leaf_size).fit(X, y), facts.Branching)
    nodes, Z, pending = tree.nodes, tree.frame.inward(X), [(0, np.arange(60))]
    for node, rows in pending:
        assert_array_equal(tree.counts[:, node], (y[rows, None] == np.unique(y)).sum(axis=0))
        best = min(every_split(Z[rows], y[rows], criterion, leaf_size), default=None)
        if best is None or len(set(y[rows])) == 1:
            assert nodes.threshold[node] == np.inf
        else:
            assert (nodes.axis[node], nodes.threshold[node]) == best[1:]
            left = Z[rows, best[1]] <= best[2]
            pending += [(nodes.left[node], rows[left]), (nodes.left[node] + 1, rows[~left])]
    assert len(pending) == len(nodes) > 5


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(("depth", "leaf_size", "dimension"), [(3, 1, 2), (None, 25, 2), (4, 15, 5), (None, 1, 1)])
def test_a_tree_agrees_with_scikit_learn(criterion, depth, leaf_size, dimension):
    X, y = clouds(3, dimension, size=300)
    X, places = single_precision(X), clouds(3, dimension, seed=5)[0]
    ours = bc.DecisionTree(max_depth=depth, leaf_size=leaf_size, criterion=criterion).fit(X, y)
    theirs = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=leaf_size, criterion=criterion)
    # It breaks ties between axes at random, so ours must be one of the trees that it can grow.
    options = (theirs.set_params(random_state=seed).fit(X, y).predict_proba(places) for seed in range(100))
    assert any(np.abs(option - ours.predict_proba(places)).max() < 1e-12 for option in options)


@pytest.mark.parametrize("model", [bc.DecisionTree(), bc.RandomForest(leaf_size=3), bc.AdaBoost(max_depth=3)])
def test_the_grid_is_exact_on_the_thresholds_and_in_any_order(model):
    X, y = clouds(3, size=400)
    model.fit((X * 30).round(), y)
    xs, ys = np.random.default_rng(0).permutation(np.arange(-90, 90, 0.5)), np.array([3, 0.5, 0.5, -1e6, 20.5])
    for step in (model, model.at_step(0), model.at_step(4)):
        expected = step.scores(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
        assert_array_equal(step.scores_on_grid(xs, ys).reshape(3, -1).T, expected)


def test_a_large_tree_keeps_a_bounded_timeline():
    random = np.random.default_rng(0)
    model = bc.DecisionTree().fit(random.random((4000, 2)), random.integers(0, 3, 4000))
    trace = model.trace_
    assert len(trace.numbers) < 700 < trace.numbers[-1]
    assert (np.diff(trace.values) <= 0).all()
    (tree,) = facts_of(model.at_step(-2), facts.Branching)
    assert len(tree.nodes.parents) == trace.numbers[-2]


def members(forest):
    for index in range(1, forest.trees + 1):
        step = forest.at_step(index)
        yield facts_of(step, facts.Member)[0], facts_of(step, facts.PointWeights)[0].weights


def test_each_bagged_tree_is_scikit_learns_on_the_same_sample():
    X, y = clouds(3, size=300)
    X = single_precision(X)
    forest = bc.RandomForest(trees=6, axes="all", max_depth=2).fit(X, y)
    shares = []
    for _, draws in members(forest):
        assert draws.sum() == len(X)
        assert 0.32 < np.mean(draws == 0) < 0.42  # 1/e
        shares.append(DecisionTreeClassifier(max_depth=2).fit(X, y, sample_weight=draws).predict_proba(X))
    assert_allclose(forest.predict_proba(X), np.mean(shares, axis=0), atol=1e-12)


@pytest.mark.parametrize("costs", [None, [[0, 1, 1], [3.3, 0, 3.3], [1, 1, 0]]])
def test_the_out_of_bag_error_asks_only_trees_that_never_saw_the_point(costs):
    X, y = clouds(3)
    forest, votes = bc.RandomForest(trees=7, costs=costs).fit(X, y), np.zeros((3, len(X)))
    for index, (member, draws) in enumerate(members(forest), 1):
        votes += member.voters.total(member.frame.inward(X)) * (draws == 0)
        risks = (votes.T @ (costs or 1 - np.eye(3))).round(9)
        assert_allclose(forest.trace_.values[index], np.mean((risks.argmin(axis=1) != y)[votes.any(axis=0)]))
    assert forest.out_of_bag_error_ == forest.trace_.values[-1] > 0
    assert math.isnan(bc.RandomForest().fit([[0, 0]] * 3, list("AAB")).out_of_bag_error_)


@pytest.mark.parametrize("dimension", [2, 9])
def test_a_forest_agrees_with_scikit_learn_as_well_as_two_of_theirs_do(dimension):
    X, y = clouds(3, dimension, size=80, apart=0.7)
    places = np.random.default_rng(0).normal(size=(500, dimension))
    ours = bc.RandomForest(trees=150).fit(X, y)
    one, other = (RandomForestClassifier(150, random_state=seed, oob_score=True).fit(X, y) for seed in (0, 1))
    gap = np.abs(other.predict_proba(places) - one.predict_proba(places)).mean()
    assert np.abs(ours.predict_proba(places) - one.predict_proba(places)).mean() < 1.2 * gap
    assert abs(ours.out_of_bag_error_ - (1 - one.oob_score_)) < 0.04


def test_a_forest_looks_past_an_axis_that_cannot_split():
    X = np.column_stack([np.zeros(40), np.arange(40) // 20])
    assert_allclose(bc.RandomForest().fit(X, X[:, 1]).predict_proba([[0, 0], [0, 1]]), np.eye(2), atol=1e-40)


def test_the_seed_fixes_a_forest():
    X, y = clouds()
    first, again, other = (bc.RandomForest(seed=seed).fit(X, y).scores(X) for seed in (3, 3, 4))
    assert_array_equal(first, again)
    assert (first != other).any()


def test_boosting_by_hand():
    """The stump at 3.5 misses only x = 6, which then holds half the weight. The stump at 6.5 misses 4 and 5."""
    model = bc.AdaBoost(rounds=2).fit(LINE, LINE_LABELS)
    assert_allclose(model.errors_, [1 / 8, 2 / 14])
    assert_allclose(model.alphas_, np.log([7, 6]))
    assert_allclose(model.at_step(0).weights_, 1 / 8)
    assert_allclose(model.at_step(1).weights_ * 14, [1, 1, 1, 1, 1, 7, 1, 1])
    assert_allclose(model.predict_proba([[0], [5]])[:, 0], [42 / 43, 6 / 13])
    assert_allclose(model.trace_.values, [1 / 2, 1 / 8, 1 / 8])
    assert "12.5% of the weight wrong" in model.at_step(1).step_text_


@pytest.mark.parametrize(("classes", "depth", "rate"), [(2, 1, 1), (2, 2, 0.3), (4, 1, 0.5), (4, 2, 1)])
def test_boosting_agrees_with_scikit_learn(classes, depth, rate):
    X, y = clouds(classes, size=200, apart=1)
    X = single_precision(X)
    ours = bc.AdaBoost(rounds=25, max_depth=depth, learning_rate=rate).fit(X, y)
    tree = DecisionTreeClassifier(max_depth=depth)
    theirs = AdaBoostClassifier(tree, n_estimators=25, learning_rate=rate, random_state=0).fit(X, y)
    assert_allclose(ours.alphas_, theirs.estimator_weights_)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.trace_.values[1:], 1 - np.array(list(theirs.staged_score(X, y))))


def test_boosting_stops_at_a_perfect_tree():
    model = bc.AdaBoost().fit(LINE, list("AAAABBBB"))
    assert model.trace_.numbers == (0, 1)
    assert "no mistakes" in model.trace_.reason


def test_deeper_trees_let_boosting_learn_xor():
    assert bc.AdaBoost(max_depth=2).fit(*generated("xor")).score(*generated("xor", size=2000, seed=1)) > 0.9


def test_thousands_of_rounds_stay_finite():
    X, y = generated("moons", size=40)
    model = bc.AdaBoost(rounds=1500, max_depth=2).fit(X, y)
    assert model.score(X, y) == 1
    assert_allclose(model.weights_.sum(), 1)


ENSEMBLES = {
    "forest": lambda count: bc.RandomForest(trees=count, leaf_size=3),
    "boosting": lambda count: bc.AdaBoost(rounds=count, max_depth=7),
}


@pytest.mark.parametrize("make", ENSEMBLES.values(), ids=ENSEMBLES)
def test_an_ensemble_kept_in_groups_gives_the_same_answers(monkeypatch, make):
    X, y = clouds(3, size=8000)
    xs, ys = np.linspace(-4, 4, 50), np.linspace(3, -3, 40)
    whole = make(30).fit(X, y)
    monkeypatch.setattr(jury, "GROUP_NODES", 1000)
    grouped = make(30).fit(X, y)
    assert (len(whole._members.groups), len(grouped._members.groups) > 3) == (1, True)
    assert_array_equal(grouped.trace_.values, whole.trace_.values)
    for step in (0, 1, 8, 9, 17, -1):
        one, many = whole.at_step(step), grouped.at_step(step)
        assert_array_equal(many.scores_on_grid(xs, ys), one.scores_on_grid(xs, ys))
        assert_array_equal(many.scores(X[:50]), one.scores(X[:50]))
        assert many.step_text_ == one.step_text_
    assert_array_equal(*(np.hstack(facts_of(model, facts.Stepped)[0].cuts) for model in (whole, grouped)))


@pytest.mark.parametrize("make", ENSEMBLES.values(), ids=ENSEMBLES)
def test_an_ensemble_that_fills_its_memory_says_so_and_equals_a_smaller_one(monkeypatch, make):
    X, y = clouds(3, size=8000)
    with monkeypatch.context() as patch:
        patch.setattr(ensemble, "MOST_BYTES", 50_000)
        stopped = make(100).fit(X, y)
    count = stopped.trace_.numbers[-1]
    assert 1 < count < 30
    assert stopped.notes_[0].startswith(f"Stopped after {count} trees of 100, at the limit")
    smaller = make(count).fit(X, y)
    assert not smaller.notes_
    assert_allclose(stopped.predict_proba(X[:99]), smaller.predict_proba(X[:99]), atol=1e-12)
    assert_allclose(stopped.trace_.values, smaller.trace_.values)


@pytest.mark.parametrize("make", ENSEMBLES.values(), ids=ENSEMBLES)
def test_the_training_points_score_the_same_once_the_trace_has_counted_their_votes(make):
    X, y = clouds(3, size=90)
    model = make(12).fit(X, y)
    before, early = model.scores(X), model.at_step(3)  # which needs the trace
    assert_array_equal(model.scores(X), before)
    assert_array_equal(early.scores(X), early.scores(X[::-1])[::-1])
    assert not np.array_equal(early.scores(X), before)
