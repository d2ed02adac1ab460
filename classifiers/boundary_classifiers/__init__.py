"""Classical classifiers in plain NumPy, written to be read."""

from .base import Classifier, NotFittedError
from .catalogue import CATALOGUE
from .evaluation import confusion_matrix, cross_predict, expected_cost, hold_out, stratified_folds
from .generative.gaussian import QDA, NaiveBayes
from .generative.kde import KernelBayes
from .generative.mixture import MixtureBayes
from .generative.model import GenerativeClassifier
from .linear.discriminant import LDA, Fisher
from .linear.least_squares import LeastSquares
from .linear.logistic import LogisticRegression
from .linear.perceptron import Perceptron
from .neighbours.model import NearestNeighbours
from .network.model import NeuralNetwork
from .probabilistic import ProbabilisticClassifier
from .svm.variants import SVM, NuSVM
from .trees.boosting import AdaBoost
from .trees.forest import RandomForest
from .trees.tree import DecisionTree

__all__ = [
    "CATALOGUE",
    "LDA",
    "QDA",
    "SVM",
    "AdaBoost",
    "Classifier",
    "DecisionTree",
    "Fisher",
    "GenerativeClassifier",
    "KernelBayes",
    "LeastSquares",
    "LogisticRegression",
    "MixtureBayes",
    "NaiveBayes",
    "NearestNeighbours",
    "NeuralNetwork",
    "NotFittedError",
    "NuSVM",
    "Perceptron",
    "ProbabilisticClassifier",
    "RandomForest",
    "confusion_matrix",
    "cross_predict",
    "expected_cost",
    "hold_out",
    "stratified_folds",
]
