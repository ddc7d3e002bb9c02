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
from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils import check_random_state, compute_class_weight, metaestimators
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, validate_data

from . import _mercer
from ._arrays import FORM, Data, Examples, Floats, Matrix, Output, class_order, flat
from ._threads import pool
from ._trained import Certificate, Trained

Method = TypeVar("Method", bound=Callable[..., Any])
RandomState: TypeAlias = int | np.random.RandomState | None
ClassWeight: TypeAlias = dict[Any, float] | str | None

NO_LABELS = np.empty(0)


def available_if(check: Callable[[Any], bool]) -> Callable[[Method], Method]:
    return cast("Callable[[Method], Method]", metaestimators.available_if(check))


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """At the line that called into this package."""
    frames = (frame for frame, _ in walk_stack(currentframe()))
    own = takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
    warnings.warn(message, category, stacklevel=len(list(own)) + 1)


def seed_of(random_state: RandomState) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))


def row_weights(sample_weight: Data, x: Data) -> Floats | None:
    if sample_weight is None:
        return None
    return flat(_check_sample_weight(sample_weight, x, dtype=np.float64, ensure_non_negative=True))


def class_weights(given: ClassWeight, classes: Data, y: Data, weights: Data = None) -> Floats:
    """A factor for each of the sorted `classes`. "balanced" goes by `weights`, if there are any."""
    if given is None:
        return np.ones(len(classes))
    return flat(compute_class_weight(given, classes=classes, y=y, sample_weight=weights))


def by_name(classes: Data, factors: Floats) -> list[tuple[str, float]]:
    """Class weights, as the native settings take them."""
    return list(zip(map(str, classes), factors, strict=True))


def classified(
    x: Data, y: Data, weights: Floats | None, classes: Data = None
) -> tuple[Examples, NDArray[Any]]:
    """Also returns the labels in Mercer's order. They are those of `y`, unless `classes` says."""
    check_classification_targets(y)
    labels = np.unique(y) if classes is None else classes
    if len(labels) < 2:
        raise ValueError("classification needs two classes, and the data has one class")
    order = class_order(labels)
    places = np.argsort(order).astype(np.uint32)[np.searchsorted(labels, y)]
    names = [str(label) for label in labels[order]]
    return Examples(Matrix.of(x), (names, places), weights=weights), labels[order]


def stream_classes(given: Data, known: Data) -> Data:
    """The sorted classes of a call to `partial_fit`."""
    if given is None and known is None:
        raise ValueError("the first call to partial_fit must name all the classes")
    if given is not None and known is not None and not np.array_equal(np.unique(given), known):
        raise ValueError(f"the classes {given} are not those of the earlier calls, {known}")
    return np.unique(given) if known is None else known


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
        x, targets = validate_data(self, X, y, reset=reset, **{**FORM, **form})
        if reset and hasattr(self, "feature_names_in_"):
            with np.errstate(invalid="ignore"):
                means = np.ravel(x.mean(axis=0, dtype=np.float64)).tolist()
            name = getattr(y, "name", None)
            columns = list(zip(self.feature_names_in_, means, strict=True))
            self._columns = (columns, name if isinstance(name, str) else None)
        return x, targets

    def _matrix(self, X: Data, **form: Any) -> Matrix:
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
    pass


class Detector(OutlierMixin, Estimator):  # type: ignore[misc]
    pass
