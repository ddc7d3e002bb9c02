"""The model that `mercer tune` makes of a table: a blend of the families that suit it."""

import json
from dataclasses import dataclass, replace
from numbers import Integral, Real
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _mercer
from ._arrays import Data, Floats, Matrix, Output, class_order, flat
from ._estimator import Classifier, Estimator, RandomState, Regressor, seed_of, warn
from ._examples import NO_LABELS, row_weights
from ._frame import table
from ._raw import RawExamples, is_table, matrix, outputs_for, targets, write_report
from ._threads import pool


@dataclass(eq=False, repr=False, kw_only=True)
class Auto(Estimator):
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "metric": [str, None],
        "folds": [Interval(Integral, 2, None, closed="left"), None],
        "time_limit": [Interval(Real, 0, None, closed="neither"), None],
        "categorical": [list, tuple],
        "numeric": [list, tuple],
        "text": [list, tuple],
        "random_state": ["random_state"],
        "verbose": ["verbose"],
    }
    metric: str | None = None
    folds: int | None = None
    time_limit: float | None = None
    categorical: list[str] | tuple[str, ...] = ()
    numeric: list[str] | tuple[str, ...] = ()
    text: list[str] | tuple[str, ...] = ()
    random_state: RandomState = 0
    verbose: int = 0

    @property
    def leaderboard_(self) -> list[dict[str, Any]]:
        """Each family's out-of-fold score and its weight in the blend."""
        return [dict(entry) for entry in self._model.facts["leaderboard"]]

    @property
    def columns_(self) -> dict[str, str]:
        """What each column of a table was taken for."""
        return dict(self._model.native.columns())

    def write_report(self, path: str | PathLike[str], X: Data = None, y: Data = None) -> None:
        """Writes the HTML report. Given rows, it also scores them and ranks the columns."""
        write_report(self._predictor(), path, X, y)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _start(self, X: Data, y: Data) -> None:
        self._validate_params()
        self._reset()
        validate_data(self, X, y, skip_check_array=True)

    def _examples(
        self, X: Data, y: Data, values: NDArray[Any], weights: Data, groups: Data, times: Data
    ) -> RawExamples:
        if len(values) < 2:
            raise ValueError(f"cross-validation needs two rows, and n_samples={len(values)}")
        if not is_table(X):
            X = check_array(X, input_name="X", accept_sparse=True)
        name = getattr(y, "name", None)
        return RawExamples(
            # A dense array is a table too, since its later rows may have missing values.
            matrix(X) if sparse.issparse(X) else table(X),
            name if isinstance(name, str) and name else "target",
            [str(value) for value in values.tolist()],
            weights=row_weights(weights, values),
            groups=None if groups is None else _ranks(groups, "groups", np.uint32),
            times=None if times is None else _ranks(times, "times", np.float64),
        )

    def _fit(self, examples: RawExamples, labels: NDArray[Any], **more: Any) -> Self:
        seed = self.random_state
        settings = {
            "model": "auto",
            "metric": self.metric,
            "folds": self.folds,
            "seconds": self.time_limit,
            "seed": seed if isinstance(seed, Integral) else seed_of(seed),
            **more,
        }
        hints = list(self.numeric), list(self.categorical), list(self.text)
        native, scores, messages = _mercer.fit_raw(pool(), examples, settings, *hints)
        self.cv_scores_: dict[str, Any] = json.loads(scores)
        """The out-of-fold scores, and under "baseline" those of ignoring the features."""
        self._set_model(native, labels)
        for message in messages:
            warn(message)
        self._warn_if_short("Raise time_limit.")
        return self

    def _matrix(self, X: Data, **form: Any) -> Matrix:
        return super()._matrix(X, ensure_all_finite=True)

    def _predict(self, output: Output, X: Data) -> Floats:
        native = self._predictor()
        if not native.reads_tables():
            return super()._predict(output, X)
        if not is_table(X):
            X = validate_data(self, X, reset=False)
        return outputs_for(native, output, X)


@dataclass(eq=False, repr=False, kw_only=True)
class AutoClassifier(Classifier, Auto):
    """Classes from a raw table or an array, with calibrated probabilities.

    The parameters are `mercer tune`'s flags, and `threshold` is `mercer predict`'s.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = Auto._parameter_constraints | {
        "positive": "no_validation",
        "threshold": [Interval(Real, 0, 1, closed="both"), None],
    }
    positive: Any = None
    threshold: float | None = None

    def fit(
        self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None, times: Data = None
    ) -> Self:
        """Folds keep each of the `groups` whole, or predict later `times` from earlier ones."""
        self._start(X, y)
        values = targets(X, y)
        check_classification_targets(values)
        labels = np.unique(values)
        if len(labels) < 2:
            raise ValueError(f"classification needs two classes, and y has {len(labels)} class")
        if self.threshold is not None and len(labels) > 2:
            raise ValueError(f"a threshold needs two classes, and y has {len(labels)}")
        examples = self._examples(X, y, values, sample_weight, groups, times)
        examples = replace(examples, has_text_labels=isinstance(labels[0], str))
        positive = None if self.positive is None else str(self.positive)
        self._fit(examples, labels[class_order(labels)], task="classify", positive=positive)
        self.classes_ = self._model.classes
        return self

    @property
    def positive_(self) -> Any:
        """Of two classes, the one of interest. None if there are more."""
        name, model = self._model.facts.get("positive_class"), self._model
        return None if name is None else model.labels[model.native.class_names().index(name)]

    @property
    def threshold_(self) -> float | None:
        """The probability of `positive_` above which it is predicted."""
        chosen = self._model.facts.get("threshold", None if self.positive_ is None else 0.5)
        return chosen if self.threshold is None else self.threshold

    def predict(self, X: Data) -> NDArray[Any]:
        """The likeliest class, unless `metric` or `threshold` asks for another rule."""
        return self._model.predicted_labels(self._predict("prediction", X))

    def predict_proba(self, X: Data) -> Floats:
        """A column for each of `classes_`."""
        return self._model.probabilities(self._predict("probabilities", X))

    def _predictor(self) -> _mercer.Model:
        native = self._model.native
        return native if self.threshold is None else native.with_threshold(self.threshold)


@dataclass(eq=False, repr=False, kw_only=True)
class AutoRegressor(Regressor, Auto):
    """Numbers from a raw table or an array, with prediction intervals.

    The parameters are `mercer tune`'s flags.
    """

    def fit(
        self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None, times: Data = None
    ) -> Self:
        """Folds keep each of the `groups` whole, or predict later `times` from earlier ones."""
        self._start(X, y)
        examples = self._examples(X, y, targets(X, y, np.float64), sample_weight, groups, times)
        return self._fit(examples, NO_LABELS, task="regress")

    def predict_interval(self, X: Data, coverage: float = 0.9) -> Floats:
        """Each row's lower and upper end. That share of rows like the training rows lie between."""
        return self._predictor().intervals(self.predict(X), coverage).reshape(-1, 2)


def _ranks(values: Data, name: str, dtype: Any) -> NDArray[Any]:
    """Only their order, and which are equal, matter to the folds."""
    cells = np.asarray(values)
    if any(cell is None or cell != cell for cell in cells):
        raise ValueError(f"{name} has a missing value")
    return flat(np.unique(cells, return_inverse=True)[1], dtype)
