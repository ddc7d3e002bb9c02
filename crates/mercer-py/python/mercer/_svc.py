"""Classification by a kernel SVM."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import svm
from sklearn.exceptions import NotFittedError

from . import _mercer
from ._arrays import Data, Floats
from ._estimator import Classifier, RandomState, available_if, seed_of
from ._examples import ClassWeight, by_name, class_weights, classified, row_weights
from ._kernel import KernelMachine, constraints_of


def _wants_probabilities(model: "KernelClassifier") -> bool:
    # That word is the default in scikit-learn, from whose `get_params` it may come.
    if model.probability in (False, "deprecated"):
        raise AttributeError("predict_proba needs probability=True")
    return True


@dataclass(eq=False, repr=False, kw_only=True)
class KernelClassifier(Classifier, KernelMachine):
    probability: bool | str = False
    class_weight: ClassWeight = None
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    random_state: RandomState = None

    def decision_function(self, X: Data) -> Floats:
        """With two classes, positive for the later. With more, a column for each class or pair."""
        outputs, model = self._predict("scores", X), self._model
        if self.decision_function_shape == "ovo" and len(model.classes) > 2:
            return -model.scores(outputs)
        return model.decisions(outputs)

    def predict(self, X: Data) -> NDArray[Any]:
        """The class that wins the most pairs, even where another is more probable."""
        model = self._model
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties needs decision_function_shape='ovr'")
        return model.predicted_labels(self._predict("prediction", X))

    @available_if(_wants_probabilities)
    def predict_proba(self, X: Data) -> Floats:
        """A column for each of `classes_`."""
        if not self._model.native.has_probabilities():
            raise NotFittedError("this model was fitted with probability=False")
        return self._model.probabilities(self._predict("probabilities", X))

    @available_if(_wants_probabilities)
    def predict_log_proba(self, X: Data) -> Floats:
        """The logarithm of `predict_proba`."""
        return np.log(self.predict_proba(X))

    def _predictor(self) -> _mercer.Model:
        return self._model.deciding_by_scores(breaks_ties=bool(self.break_ties))

    def _classify(
        self,
        x: Data,
        y: Data,
        weights: Floats | None,
        gamma: float | str,
        *,
        balance_by: Floats | None = None,
        **own: Any,
    ) -> Self:
        examples, labels = classified(x, y, weights)
        classes = np.sort(labels)
        if balance_by is not None:
            y, balance_by = y[balance_by > 0], balance_by[balance_by > 0]
            classes = np.unique(y)
        factors = class_weights(self.class_weight, classes, y, balance_by)
        if self.class_weight is not None:
            own["class_weights"] = by_name(classes, factors)
        if hasattr(self, "predict_proba"):
            own |= {"probability": True, "seed": seed_of(self.random_state)}
        steps = self._solve(examples, labels, gamma, **own)
        self.classes_ = self._model.classes
        self.class_weight_ = factors[np.isin(classes, self.classes_)]
        self.n_iter_ = np.array(steps)[self._model.places[0]]
        return self


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(KernelClassifier):
    """A support vector classifier, with the parameters and attributes of `sklearn.svm.SVC`.

    After `fit`, `certificate_` says how near the optimum it is.
    """

    _parameter_constraints = constraints_of(svm.SVC)
    C: float = 1.0
    gamma: float | str = "scale"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """A row of weight 0 is as if absent, and one of weight 2 as if repeated."""
        x, y = self._training_data(X, y)
        return self._classify(x, y, row_weights(sample_weight, x), self.gamma, c=self.C)


@dataclass(eq=False, repr=False, kw_only=True)
class NuSVC(KernelClassifier):
    """The same with `nu`, the share of margin errors, in place of C, as `sklearn.svm.NuSVC`."""

    _parameter_constraints = constraints_of(svm.NuSVC)
    nu: float = 0.5
    gamma: float | str = "scale"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """The share `nu` goes by the weights of rows and classes."""
        x, y = self._training_data(X, y)
        return self._classify(x, y, row_weights(sample_weight, x), self.gamma, nu=self.nu)
