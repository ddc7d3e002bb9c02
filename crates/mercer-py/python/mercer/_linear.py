"""Linear SVMs, which are trained on w itself."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import svm

from . import _mercer
from ._arrays import Data, Examples, Floats, Matrix, flat, read_only
from ._estimator import Classifier, Estimator, RandomState, Regressor, seed_of
from ._examples import NO_LABELS, ClassWeight, by_name, class_weights, classified, row_weights
from ._threads import pool

_NEGLIGIBLE = 1e-30


class Planes(Estimator):
    @property
    def intercept_(self) -> Floats:
        """Each function's b."""
        return self._planes()[1]

    def _planes(self) -> tuple[Floats, Floats]:
        if self._model.layout is None:
            weights, biases = self._model.functions(self.n_features_in_)
            self._model.layout = (read_only(weights.toarray()), read_only(biases))
        planes: tuple[Floats, Floats] = self._model.layout
        return planes


class LinearClassifier(Classifier, Planes):
    _shows_sparse = False

    @property
    def coef_(self) -> Data:
        """A row of weights for each class. Two classes share one."""
        if self._shows_sparse:
            return read_only(self._model.functions(self.n_features_in_)[0])
        return self._planes()[0]

    def decision_function(self, X: Data) -> Floats:
        """With two classes, positive for the later. With more, a column for each."""
        return self._model.decisions(self._predict("scores", X))

    def predict(self, X: Data) -> NDArray[Any]:
        """The class with the highest score."""
        return self._model.predicted_labels(self._predict("prediction", X))

    def sparsify(self) -> Self:
        """Makes `coef_` a sparse matrix."""
        self._check_fitted()
        self._shows_sparse = True
        return self

    def densify(self) -> Self:
        """Makes `coef_` an array again."""
        self._check_fitted()
        self._shows_sparse = False
        return self

    def _predictor(self) -> _mercer.Model:
        return self._model.deciding_by_scores()

    def _set_model(self, native: _mercer.Model, labels: NDArray[Any]) -> None:
        super()._set_model(native, labels)
        self.classes_, self._shows_sparse = self._model.classes, False


@dataclass(eq=False, repr=False, kw_only=True)
class LinearMachine(Planes):
    C: float = 1.0
    tol: float = 1e-4
    dual: bool | str = "auto"
    fit_intercept: bool = True
    intercept_scaling: float = 1.0
    verbose: int = 0
    random_state: RandomState = None
    max_iter: int = 1000

    def _solve(self, examples: Examples, labels: NDArray[Any], **own: Any) -> None:
        settings = {
            "model": "linear",
            "c": self.C,
            "tolerance": self.tol,
            "method": "auto" if self.dual == "auto" else "dual" if self.dual else "newton",
            "intercept": self.intercept_scaling if self.fit_intercept else 0,
            "seed": seed_of(self.random_state),
            "iterations": self.max_iter,
        }
        native = _mercer.fit(pool(), examples, settings | own)
        self._set_model(native, labels)
        self.n_iter_ = max(native.iterations())
        self._warn_if_short()


@dataclass(eq=False, repr=False)
class LinearSVC(LinearClassifier, LinearMachine):
    """A linear SVM, with the parameters and attributes of `sklearn.svm.LinearSVC`.

    `tol` bounds the duality gap, as a share of the objective.
    """

    _parameter_constraints = svm.LinearSVC._parameter_constraints
    penalty: str = "l2"
    loss: str = "squared_hinge"
    _: KW_ONLY
    multi_class: str = "ovr"
    class_weight: ClassWeight = None

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """A row of weight 0 is as if absent, and one of weight 2 as if repeated."""
        self._validate_params()
        x, y = self._checked(X, y)
        weights, is_balanced = row_weights(sample_weight, x), self.class_weight == "balanced"
        if weights is not None and len(np.unique(y[weights > 0])) == 1:
            # As in a bootstrap sample that missed a rare class. The one class then has no rival.
            weights = np.where(weights > 0, weights, _NEGLIGIBLE * weights.max())
            is_balanced = False
        examples, labels = classified(x, y, weights)
        own: dict[str, Any] = {"penalty": self.penalty, "balanced": is_balanced}
        if isinstance(self.class_weight, dict):
            classes = np.sort(labels)
            own["class_weights"] = by_name(classes, class_weights(self.class_weight, classes, y))
        loss = self.loss
        if self.multi_class == "crammer_singer":
            loss, own["method"] = "crammer_singer", "auto"
        self._solve(examples, labels, loss=loss.replace("_", "-"), **own)
        return self


@dataclass(eq=False, repr=False, kw_only=True)
class LinearSVR(Regressor, LinearMachine):
    """Linear regression, with the parameters and attributes of `sklearn.svm.LinearSVR`.

    `tol` bounds the duality gap, as a share of the objective.
    """

    _parameter_constraints = svm.LinearSVR._parameter_constraints
    epsilon: float = 0.0
    loss: str = "epsilon_insensitive"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """A row of weight 0 is as if absent, and one of weight 2 as if repeated."""
        self._validate_params()
        x, y = self._checked(X, y)
        examples = Examples(Matrix.of(x), numbers=flat(y), weights=row_weights(sample_weight, x))
        loss = "absolute" if self.loss == "epsilon_insensitive" else "squared"
        self._solve(examples, NO_LABELS, loss=loss, epsilon=self.epsilon)
        return self

    @property
    def coef_(self) -> Floats:
        """A weight for each feature."""
        return self._planes()[0].ravel()
