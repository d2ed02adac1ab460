"""Every classifier on offer. Adding one takes a module and a line here."""

from dataclasses import dataclass

from .base import Classifier
from .generative.gaussian import QDA, NaiveBayes
from .generative.kde import KernelBayes
from .generative.mixture import MixtureBayes
from .linear.discriminant import LDA, Fisher
from .linear.least_squares import LeastSquares
from .linear.logistic import LogisticRegression
from .linear.perceptron import Perceptron
from .neighbours.model import NearestNeighbours
from .network.model import NeuralNetwork
from .svm.variants import SVM, NuSVM
from .trees.boosting import AdaBoost
from .trees.forest import RandomForest
from .trees.tree import DecisionTree


@dataclass(frozen=True)
class Entry:
    family: str
    title: str
    classifier: type[Classifier]

    @property
    def summary(self) -> str:
        return (self.classifier.__doc__ or "").split("\n")[0]


CATALOGUE = {
    "naive-bayes": Entry("Class densities", "Naive Bayes", NaiveBayes),
    "lda": Entry("Class densities", "LDA", LDA),
    "qda": Entry("Class densities", "QDA", QDA),
    "mixture": Entry("Class densities", "Gaussian mixture", MixtureBayes),
    "kde": Entry("Class densities", "Kernel density", KernelBayes),
    "fisher": Entry("Linear", "Fisher's discriminant", Fisher),
    "least-squares": Entry("Linear", "Least squares", LeastSquares),
    "logistic": Entry("Linear", "Logistic regression", LogisticRegression),
    "perceptron": Entry("Linear", "Perceptron", Perceptron),
    "svm": Entry("Margins", "SVM", SVM),
    "nu-svm": Entry("Margins", "ν-SVM", NuSVM),
    "network": Entry("Networks", "Neural network", NeuralNetwork),
    "knn": Entry("Neighbours and trees", "Nearest neighbours", NearestNeighbours),
    "tree": Entry("Neighbours and trees", "Decision tree", DecisionTree),
    "forest": Entry("Neighbours and trees", "Random forest", RandomForest),
    "adaboost": Entry("Neighbours and trees", "AdaBoost", AdaBoost),
}
