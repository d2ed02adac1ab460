"""The settings, and the scikit-learn counterpart of each."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, NuSVC
from sklearn.tree import DecisionTreeClassifier


class DensityBayes(ClassifierMixin, BaseEstimator):
    """Bayes's rule over one scikit-learn density a class."""

    def __init__(self, density):
        self.density = density

    def fit(self, X, y):
        self.classes_, self.counts_ = np.unique(y, return_counts=True)
        self.densities_ = [clone(self.density).fit(X[y == k]) for k in self.classes_]
        return self

    def decision_function(self, X):
        scores = np.column_stack([density.score_samples(X) for density in self.densities_]) + np.log(self.counts_)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X):
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]


@dataclass(frozen=True)
class Case:
    classifier: str
    theirs: Callable  # given our fitted model
    settings: dict = field(default_factory=dict)
    kernel: bool = False
    # The share of the mesh on which the two must agree. Methods with local optima start from different places.
    agreement: float = 0.995
    parity_above: float = math.inf  # with more points than this, the target is only to be as fast

    def target(self, size):
        if size > self.parity_above:
            return 1
        return 40 if self.kernel else 2


def _svm(**settings):
    def theirs(model):
        common = {"kernel": model.kernel, "degree": model.degree, "coef0": 1, "decision_function_shape": "ovo"}
        common["gamma"] = 0.5 / model.chosen_["sigma"] ** 2 if model.kernel == "rbf" else 1
        return NuSVC(nu=model.nu, **common) if "nu" in settings else SVC(C=model.C, **common)

    return Case("nu-svm" if "nu" in settings else "svm", theirs, settings, kernel=True, agreement=0.98)


def _kde(bandwidth):
    return Case(
        "kde", lambda _: DensityBayes(KernelDensity(bandwidth=bandwidth)), {"bandwidth": bandwidth}, kernel=True
    )


def _network(model):
    """With as many iterations as ours took."""
    iterations = model.trace_.numbers[-1]
    return MLPClassifier(
        model.hidden, "tanh", solver="lbfgs", alpha=model.weight_decay, max_iter=iterations, random_state=0
    )


def _knn(**settings):
    def theirs(model):
        return KNeighborsClassifier(model.k, weights=model.weighting, metric=model.metric)

    return Case("knn", theirs, settings, parity_above=2000)


def _tree_settings(model):
    depth = None if model.max_depth == math.inf else model.max_depth
    leaf_size = getattr(model, "leaf_size", 1)
    return {"max_depth": depth, "min_samples_leaf": leaf_size, "criterion": model.criterion, "random_state": 0}


def _tree(agreement, **settings):
    return Case("tree", lambda m: DecisionTreeClassifier(**_tree_settings(m)), settings, False, agreement, 2000)


def _forest(**settings):
    return Case("forest", lambda m: RandomForestClassifier(m.trees, **_tree_settings(m)), settings, False, 0.85, 2000)


def _adaboost(agreement, **settings):
    def theirs(model):
        return AdaBoostClassifier(
            DecisionTreeClassifier(**_tree_settings(model)), n_estimators=model.rounds, random_state=0
        )

    return Case("adaboost", theirs, settings, False, agreement, 2000)


CASES = {
    "Naive Bayes": Case("naive-bayes", lambda _: GaussianNB()),
    "LDA": Case("lda", lambda _: LinearDiscriminantAnalysis()),
    "QDA": Case("qda", lambda _: QuadraticDiscriminantAnalysis()),
    "Fisher": Case(
        "fisher", lambda m: LinearDiscriminantAnalysis(priors=np.full(len(m.classes_), 1 / len(m.classes_)))
    ),
    "Mixture": Case(
        "mixture", lambda _: DensityBayes(GaussianMixture(3, tol=1e-4, max_iter=200, random_state=0)), agreement=0.7
    ),
    "Least squares": Case("least-squares", lambda _: RidgeClassifier(alpha=1), {"penalty": 1}),
    "Logistic": Case("logistic", lambda _: LogisticRegression(C=1), {"penalty": 1}),
    "Perceptron": Case(
        "perceptron", lambda _: Perceptron(max_iter=50, tol=None, shuffle=False), {"order": "given"}, parity_above=200
    ),
    "Network": Case("network", _network, agreement=0.7),
    "KDE": _kde(0.4),
    "KDE, narrow": _kde(0.08),
    "SVM linear": _svm(kernel="linear"),
    "SVM linear, C = 100": _svm(kernel="linear", C=100),
    "SVM cubic": _svm(kernel="poly"),
    "SVM RBF": _svm(),
    "SVM RBF, C = 100": _svm(C=100),
    "SVM RBF, narrow": _svm(sigma=0.2),
    "ν-SVM RBF": _svm(nu=0.6),
    "k-NN": _knn(),
    "k-NN, k = 1": _knn(k=1),
    "k-NN, k = 50, weighted": _knn(k=50, weighting="distance"),
    "k-NN, Manhattan": _knn(k=15, metric="manhattan"),
    # In a small node two axes often split equally well, and scikit-learn picks between them at random.
    "Tree": _tree(0.85),
    "Tree, depth 3": _tree(0.9, max_depth=3),
    "Tree, entropy, leaves of 5": _tree(0.9, criterion="entropy", leaf_size=5),
    "Forest": _forest(),
    "Forest, 200 of depth 4": _forest(trees=200, max_depth=4),
    "AdaBoost": _adaboost(0.995),
    "AdaBoost, 100 of depth 3": _adaboost(0.85, rounds=100, max_depth=3),
}
