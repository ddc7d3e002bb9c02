"""Multi-layer perceptrons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import neural_network
from sklearn.metrics import accuracy_score, r2_score
from sklearn.preprocessing import LabelBinarizer
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import unique_labels

from . import _mercer
from ._arrays import Data, Floats, class_order
from ._estimator import Classifier, Regressor, available_if
from ._examples import stream_classes
from ._network import BaseMLP


def _is_stochastic(model: BaseMLP) -> bool:
    if model.solver == "lbfgs":
        raise AttributeError("partial_fit needs the solver 'sgd' or 'adam'")
    return True


def _unless_column(y: Data) -> Data:
    y = y.toarray() if sparse.issparse(y) else y
    return column_or_1d(y, warn=True) if y.shape[1:] == (1,) else y


@dataclass(eq=False, repr=False)
class MLPClassifier(Classifier, BaseMLP):
    """A network, with the parameters and attributes of `sklearn.neural_network.MLPClassifier`."""

    _parameter_constraints = neural_network.MLPClassifier._parameter_constraints
    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str = "relu"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """`y` has each row's class, or a column of 0 and 1 for each label that a row may have."""
        return self._fit(X, y, sample_weight, None, is_partial=False)

    @available_if(_is_stochastic)
    def partial_fit(
        self, X: Data, y: Data, sample_weight: Data = None, classes: Data = None
    ) -> Self:
        """Makes one more pass, over these rows. The first call must name all the `classes`."""
        classes = stream_classes(classes, self.classes_ if self.__sklearn_is_fitted__() else None)
        return self._fit(X, y, sample_weight, classes, is_partial=True)

    def predict(self, X: Data) -> NDArray[Any]:
        """The most probable class, or every label that is more probable than not."""
        self._check_fitted()
        return self._labels(self._outputs(self._matrix(X)))

    def predict_proba(self, X: Data) -> Floats:
        """A column for each of `classes_`."""
        self._check_fitted()
        outputs = self._outputs(self._matrix(X))
        return np.hstack([1 - outputs, outputs]) if self.n_outputs_ == 1 else outputs

    def predict_log_proba(self, X: Data) -> Floats:
        """The logarithm of `predict_proba`."""
        return np.log(self.predict_proba(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _fit(self, X: Data, y: Data, weights: Data, classes: Data, *, is_partial: bool) -> Self:
        x, y = self._data(X, y, is_partial=is_partial)
        y = _unless_column(y)
        if not self.__sklearn_is_fitted__():
            self._binarizer = LabelBinarizer().fit(y if classes is None or y.ndim > 1 else classes)
            self.classes_ = self._binarizer.classes_
            is_choice = self._binarizer.y_type_ == "multiclass"
            self.out_activation_ = "softmax" if is_choice else "logistic"
        found = unique_labels(y)
        is_whole = is_partial or len(found) == len(self.classes_)
        if not (is_whole and np.isin(found, self.classes_).all()):
            raise ValueError(f"y has the classes {found}, and the network has {self.classes_}")
        self._learn(x, y, self._binarizer.transform(y), weights, is_partial=is_partial)
        return self

    def _labels(self, outputs: Floats) -> NDArray[Any]:
        if self.out_activation_ == "softmax":
            return self.classes_.take(np.asarray(outputs.argmax(axis=1)))
        if self._binarizer.y_type_ == "binary" and len(self.classes_) == 2:
            return self.classes_[(outputs[:, 0] > 0.5).astype(np.intp)]
        return np.asarray(self._binarizer.inverse_transform(outputs))

    def _validation_score(self, outputs: Floats, y: Data, weights: Floats) -> float:
        return float(accuracy_score(y, self._labels(outputs), sample_weight=weights))

    def _native(self) -> _mercer.Model:
        self._check_fitted()
        order, last = class_order(self.classes_), (self.coefs_[-1], self.intercepts_[-1])
        if self.n_outputs_ > 1:
            last = (last[0][:, order], last[1][order])
        elif order[0] == 1:
            last = (-last[0], -last[1])
        return self._saved(self._network(last), [str(label) for label in self.classes_[order]])


@dataclass(eq=False, repr=False)
class MLPRegressor(Regressor, BaseMLP):
    """A network, with the parameters and attributes of `sklearn.neural_network.MLPRegressor`."""

    _parameter_constraints = neural_network.MLPRegressor._parameter_constraints
    loss: str = "squared_error"
    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str = "relu"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """`y` has one number for each row, or several."""
        return self._fit(X, y, sample_weight, is_partial=False)

    @available_if(_is_stochastic)
    def partial_fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Makes one more pass, over these rows."""
        return self._fit(X, y, sample_weight, is_partial=True)

    def predict(self, X: Data) -> Floats:
        """In the shape of the training targets."""
        self._check_fitted()
        outputs = self._outputs(self._matrix(X))
        return outputs[:, 0] if self.n_outputs_ == 1 else outputs

    def _fit(self, X: Data, y: Data, weights: Data, *, is_partial: bool) -> Self:
        x, y = self._data(X, y, is_partial=is_partial)
        y = np.asarray(_unless_column(y), np.float64)
        if self.loss == "poisson" and (y < 0).any():
            raise ValueError("the Poisson loss needs targets of at least 0")
        self.out_activation_ = "exp" if self.loss == "poisson" else "identity"
        self._learn(x, y, y.reshape(len(y), -1), weights, is_partial=is_partial)
        return self

    def _validation_score(self, outputs: Floats, y: Data, weights: Floats) -> float:
        return float(r2_score(y, outputs, sample_weight=weights))

    def _native(self) -> _mercer.Model:
        self._check_fitted()
        return self._saved(self._network(), [])
