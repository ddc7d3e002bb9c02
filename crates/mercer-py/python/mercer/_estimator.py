"""What the estimators share: checking data, and holding and saving a model."""

import warnings
from collections.abc import Callable
from inspect import currentframe
from itertools import takewhile
from os import PathLike
from traceback import walk_stack
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils import check_random_state, metaestimators
from sklearn.utils.validation import validate_data

from . import _mercer
from ._arrays import FORM, Data, Floats, Matrix, Output, are_whole_numbers, is_in_form
from ._threads import pool
from ._trained import Certificate, Trained

Method = TypeVar("Method", bound=Callable[..., Any])
RandomState: TypeAlias = int | np.random.RandomState | None


def available_if(check: Callable[[Any], bool]) -> Callable[[Method], Method]:
    return cast("Callable[[Method], Method]", metaestimators.available_if(check))


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """At the line that called into this package."""
    frames = (frame for frame, _ in walk_stack(currentframe()))
    own = takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
    warnings.warn(message, category, stacklevel=len(list(own)) + 1)


def seed_of(random_state: RandomState) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))


class Estimator(BaseEstimator):  # type: ignore[misc]
    _parameter_constraints: ClassVar[dict[str, Any]]
    """Those of scikit-learn's own estimator, so that the same values are refused."""
    verbose: int
    n_features_in_: int
    certificate_: Certificate

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a model file, which `mercer.load`, the command and Rust can open.

        A model that was fitted to a data frame finds its columns by name there.
        """
        native = self._native()
        if self._columns is not None:
            native = native.with_columns(*self._columns)
        if any(isinstance(label, str) for label in getattr(self, "classes_", ())):
            native = native.with_text_labels()
        native.save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "certificate_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    @property
    def _model(self) -> Trained:
        self._check_fitted()
        return self._trained

    def _predictor(self) -> _mercer.Model:
        """The model with its decision rule. It alone predicts, and it alone is saved."""
        return self._model.native

    def _native(self) -> _mercer.Model:
        return self._predictor()

    def _reset(self) -> None:
        """So that a fit that fails leaves no mixture of two models."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        self._columns: tuple[list[tuple[str, float]], str | None] | None = None

    def _checked(self, X: Data, y: Data, *, reset: bool = True, **form: Any) -> tuple[Data, Data]:
        if reset:
            self._reset()
            # scikit-learn's checks take longer than a small fit, so the usual input skips them.
            if is_in_form(X) and are_whole_numbers(y) and len(y) == X.shape[0] and not form:
                self.n_features_in_ = X.shape[1]
                return X, y
        x, targets = validate_data(self, X, y, reset=reset, **{**FORM, **form})
        if reset and hasattr(self, "feature_names_in_"):
            with np.errstate(invalid="ignore"):
                means = np.ravel(x.mean(axis=0, dtype=np.float64)).tolist()
            name = getattr(y, "name", None)
            columns = list(zip(self.feature_names_in_, means, strict=True))
            self._columns = (columns, name if isinstance(name, str) else None)
        return x, targets

    def _matrix(self, X: Data, **form: Any) -> Matrix:
        x, names = X, getattr(self, "feature_names_in_", None)
        if names is not None:
            is_same = hasattr(X, "to_numpy") and list(getattr(X, "columns", ())) == names.tolist()
            x = X.to_numpy() if is_same else None
        if is_in_form(x) and x.shape[1] == self.n_features_in_ and not form:
            return Matrix.of(x)
        return Matrix.of(validate_data(self, X, reset=False, **{**FORM, **form}))

    def _predict(self, output: Output, X: Data) -> Floats:
        return self._predictor().predict(pool(), output, self._matrix(X))

    def _set_model(self, native: _mercer.Model, labels: NDArray[Any]) -> None:
        self._trained = Trained(native, labels)
        self._set_certificate(self._trained.certificate)

    def _set_certificate(self, certificate: Certificate) -> None:
        self.certificate_ = certificate
        if self.verbose:
            print(f"{type(self).__name__}: {certificate}")

    def _warn_if_short(self, advice: str = "Scale the features, or raise max_iter or tol.") -> None:
        if not self.certificate_.is_success:
            message = f"{type(self).__name__} stopped short: {self.certificate_}. {advice}"
            warn(message, ConvergenceWarning)


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    classes_: NDArray[Any]


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    def predict(self, X: Data) -> Floats:
        """A number for each row."""
        return self._predict("prediction", X)
