"""Opening a model file."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags

from . import _mercer
from ._arrays import Data, Floats, Output
from ._estimator import available_if, warn
from ._raw import outputs_for, write_report
from ._threads import pool
from ._trained import Certificate, Trained

# A leading zero, or digits past those that a number holds, would be lost.
_WHOLE = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})")
_FRACTION = re.compile(r"[+-]?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


def load(path: str | PathLike[str]) -> "Model":
    """Opens a model that Python, Rust, the `mercer` command, LIBSVM or LIBLINEAR saved."""
    file = Path(path).read_bytes()
    try:
        native = _mercer.Model.from_bytes(pool(), file)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    names = native.class_names()
    labels = np.array(names, object) if native.has_text_labels() else _labels(names)
    model = Model()
    model._model = Trained(native, labels, file)
    return model


class Model(BaseEstimator):  # type: ignore[misc]
    """A model from a file, with any scaling and encoding of columns that it was trained with.

    One that was trained on a table takes a data frame, and finds its columns by name. To
    scikit-learn it is a fitted estimator with no parameters, as a `FrozenEstimator` is.
    """

    _model: Trained

    def fit(self, X: Data, y: Data = None) -> Self:
        """Changes nothing, since a file's model cannot be fitted again."""
        warn("a loaded model is not fitted again: scores on rows that it was trained on flatter it")
        return self

    @property
    def facts(self) -> dict[str, Any]:
        """Its kind, task and settings, and how training went, as `mercer inspect` tells them."""
        return dict(self._model.facts)

    @property
    def classes_(self) -> NDArray[Any]:
        """Sorted. Those of a text file are numbers or booleans if they all spell those."""
        return self._model.classes

    @property
    def certificate_(self) -> Certificate | None:
        """LIBSVM's and LIBLINEAR's files have none."""
        return self._model.certificate if "status" in self.facts else None

    def predict(self, X: Data) -> NDArray[Any]:
        """Classes, by the rule that it was trained with, or numbers in the target's own units."""
        outputs = self._predict("prediction", X)
        return outputs if self.facts["task"] == "regress" else self._model.predicted_labels(outputs)

    @available_if(lambda model: model.facts["task"] != "regress")
    def decision_function(self, X: Data) -> Floats:
        """With two classes, positive for the later. With more, a column for each."""
        return self._model.decisions(self._predict("scores", X))

    @available_if(lambda model: model._model.native.has_probabilities())
    def predict_proba(self, X: Data) -> Floats:
        """A column for each of `classes_`."""
        return self._model.probabilities(self._predict("probabilities", X))

    @available_if(lambda model: model.facts["task"] == "regress")
    def predict_interval(self, X: Data, coverage: float = 0.9) -> Floats:
        """Each row's lower and upper end, if it is the automatic model."""
        return self._model.native.intervals(self.predict(X), coverage).reshape(-1, 2)

    def write_report(self, path: str | PathLike[str], X: Data = None, y: Data = None) -> None:
        """Writes the HTML report. Given rows, it scores them and ranks the columns."""
        write_report(self._model.native, path, X, y)

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """Accuracy, or a regression's R²."""
        metric = r2_score if self.facts["task"] == "regress" else accuracy_score
        return float(metric(y, self.predict(X), sample_weight=sample_weight))

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file again."""
        self._model.native.save(path)

    def __repr__(self) -> str:
        return f"<mercer.Model: {self.facts['model']}, {self.facts['task']}>"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self

    def __sklearn_tags__(self) -> Any:
        tags, task = super().__sklearn_tags__(), self.facts["task"]
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = tags.input_tags.string = self._model.native.reads_tables()
        if task == "classify":
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        elif task == "regress":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type = "outlier_detector"
        return tags

    def _predict(self, output: Output, X: Data) -> Floats:
        return outputs_for(self._model.native, output, X)


def _labels(names: list[str]) -> NDArray[Any]:
    if all(map(_WHOLE.fullmatch, names)):
        return np.array([int(name) for name in names], np.int64)
    # 1.1 and 1.10 are two classes.
    if all(map(_FRACTION.fullmatch, names)) and len(set(map(float, names))) == len(names):
        return np.array([float(name) for name in names])
    if [name.lower() for name in names] == ["false", "true"]:
        return np.array([False, True])
    return np.array(names, object)
