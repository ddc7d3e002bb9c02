"""Arrays as the native module borrows them."""

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _mercer

Data: TypeAlias = Any
"""An array, a list of rows, a sparse matrix or a data frame."""
Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.uintp]
Output: TypeAlias = Literal["prediction", "scores", "probabilities"]

# For scikit-learn's checks. The native code finds a NaN itself, which saves a pass over the data.
FORM: dict[str, Any] = {
    "accept_sparse": "csr",
    "dtype": [np.float64, np.float32],
    "order": "C",
    "ensure_all_finite": False,
}


_PLAIN = (np.ndarray, sparse.csr_array, sparse.csr_matrix)
_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


def is_in_form(x: Data) -> bool:
    """Whether it is a matrix of floats that is not empty, which `Matrix.of` takes as it is."""
    return type(x) in _PLAIN and x.ndim == 2 and x.dtype in _FLOATS and 0 not in x.shape


def are_whole_numbers(y: Data) -> bool:
    """Whether it is a plain vector of them."""
    return type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iub"


def flat(values: Data, dtype: Any = np.float64) -> NDArray[Any]:
    """Copied only if it is not contiguous, aligned and of this type already."""
    if type(values) is np.ndarray and values.dtype == dtype and values.flags.carray:
        return values.ravel()
    return np.require(values, dtype, ["C", "A", "E"]).reshape(-1)


@dataclass(frozen=True)
class Matrix:
    values: NDArray[Any]
    shape: tuple[int, int]
    pattern: tuple[Rows, NDArray[np.uint32]] | None = None
    """Where each row starts, and each value's column, if it is sparse."""

    @classmethod
    def of(cls, x: Data) -> Self:
        """Of a matrix that is in `FORM`."""
        if isinstance(x, np.ndarray):
            return cls(flat(x, x.dtype), x.shape)
        if x.shape[1] >= 2**32:
            raise ValueError(f"a matrix may have at most 2³² − 1 columns, not {x.shape[1]}")
        if not x.has_canonical_format:
            x = x.copy()
            x.sum_duplicates()
        columns = x.indices.view(np.uint32) if x.indices.dtype == np.int32 else x.indices
        pattern = (flat(x.indptr, np.uintp), flat(columns[: x.nnz], np.uint32))
        return cls(flat(x.data[: x.nnz], x.dtype), x.shape, pattern)


@dataclass(frozen=True)
class Examples:
    x: Matrix
    classes: tuple[list[str], NDArray[np.uint32]] | None = None
    """Their names in Mercer's order, and each row's place among those."""
    numbers: Floats | None = None
    weights: Floats | None = None


def class_order(labels: NDArray[Any]) -> NDArray[np.intp]:
    """What sorts distinct labels as Mercer does. It differs from NumPy on text such as "10"."""
    numbers = _mercer.class_numbers([str(label) for label in labels])
    if len(set(numbers)) < len(numbers):
        alike = labels[np.equal(numbers, np.bincount(numbers).argmax())].tolist()
        raise ValueError(f"the labels {alike} spell one number: merge them, or rename them")
    return np.argsort(numbers)


def read_only(values: Data) -> Data:
    """The model would not notice a change."""
    (values.data if sparse.issparse(values) else values).flags.writeable = False
    return values
