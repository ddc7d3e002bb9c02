"""Opening a model file."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import check_array

from . import _mercer
from ._arrays import FORM, Data, Floats, Matrix, Output
from ._estimator import available_if, warn
from ._frame import table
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
    return Model(Trained(native, labels, file))


class Model:
    """A model from a file, with any scaling and encoding of columns that it was trained with.

    One that was trained on a table takes a data frame, and finds its columns by name.
    """

    def __init__(self, model: Trained) -> None:
        self._model = model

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

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """Accuracy, or a regression's R²."""
        metric = r2_score if self.facts["task"] == "regress" else accuracy_score
        return float(metric(y, self.predict(X), sample_weight=sample_weight))

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file again."""
        self._model.native.save(path)

    def __repr__(self) -> str:
        return f"<mercer.Model: {self.facts['model']}, {self.facts['task']}>"

    def _predict(self, output: Output, X: Data) -> Floats:
        native = self._model.native
        if not native.reads_tables():
            x = check_array(X, **FORM | {"ensure_all_finite": True})
            return native.predict(pool(), output, Matrix.of(x))
        outputs, messages = native.predict_table(pool(), output, *table(X))
        for message in messages:
            warn(message)
        return outputs


def _labels(names: list[str]) -> NDArray[Any]:
    if all(map(_WHOLE.fullmatch, names)):
        return np.array([int(name) for name in names], np.int64)
    # 1.1 and 1.10 are two classes.
    if all(map(_FRACTION.fullmatch, names)) and len(set(map(float, names))) == len(names):
        return np.array([float(name) for name in names])
    if [name.lower() for name in names] == ["false", "true"]:
        return np.array([False, True])
    return np.array(names, object)
