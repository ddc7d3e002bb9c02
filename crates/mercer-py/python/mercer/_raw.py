"""Rows as the user has them, for a model that types, encodes and scales its own columns."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d

from . import _mercer
from ._arrays import FORM, Data, Floats, Matrix, Output
from ._estimator import warn
from ._frame import Column, table
from ._threads import pool

Input: TypeAlias = Matrix | tuple[list[str] | None, list[Column]]


@dataclass(frozen=True)
class RawExamples:
    x: Input
    target: str
    """The name of the labels' column."""
    labels: list[str]
    has_text_labels: bool = False
    weights: Floats | None = None
    groups: NDArray[np.uint32] | None = None
    times: Floats | None = None


def is_frame(X: Data) -> bool:
    return hasattr(X, "columns")


def is_table(X: Data) -> bool:
    """Whether it is a data frame, or an array with text or missing values."""
    if is_frame(X) or sparse.issparse(X):
        return is_frame(X)
    cells = np.asarray(X)
    return cells.dtype.kind in "OUSMm" or (cells.dtype.kind == "f" and bool(np.isnan(cells).any()))


def matrix(X: Data) -> Matrix:
    return Matrix.of(check_array(X, input_name="X", **FORM | {"ensure_all_finite": True}))


def targets(X: Data, y: Data, dtype: Any = None) -> NDArray[Any]:
    """One for each row, and none missing."""
    values = np.asarray(column_or_1d(y, dtype=dtype, warn=True))
    check_consistent_length(X, values)
    if values.dtype.kind == "O" and not all(isinstance(it, str | int | float) for it in values):
        raise ValueError("y has a label that is missing, or is neither text nor a number")
    assert_all_finite(values, input_name="y")
    return values


def outputs_for(native: _mercer.Model, output: Output, X: Data) -> Floats:
    if not native.reads_tables():
        return native.predict(pool(), output, matrix(X))
    outputs, messages = native.predict_table(pool(), output, *table(X))
    for message in messages:
        warn(message)
    return outputs


def write_report(native: _mercer.Model, path: str | PathLike[str], X: Data, y: Data) -> None:
    if (X is None) != (y is None):
        raise ValueError("a report takes both X and y, or neither")
    examples = None
    if X is not None:
        x = table(X) if native.reads_tables() else matrix(X)
        examples = RawExamples(x, "", [str(label) for label in targets(X, y).tolist()])
    Path(path).write_text(native.report(pool(), Path(path).stem, examples), encoding="utf-8")
