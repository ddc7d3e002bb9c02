"""What the kernel machines share."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d
from sklearn.utils._param_validation import StrOptions

from . import _mercer
from ._arrays import FORM, Data, Examples, Floats, Matrix
from ._estimator import Estimator
from ._layout import Layout
from ._threads import pool

_BLOCK = 1 << 16


def constraints_of(peer: Any) -> dict[str, Any]:
    """What a scikit-learn estimator accepts, and the kernels that only Mercer has."""
    theirs: dict[str, Any] = peer._parameter_constraints
    return theirs | {"kernel": [*theirs["kernel"], StrOptions({"laplace", "matern"})]}


def scale_gamma(x: Matrix) -> float:
    """1 / (columns × the variance of all entries), in blocks that stay in the cache."""
    (rows, columns), values = x.shape, x.values
    blocks = [values[start : start + _BLOCK] for start in range(0, len(values), _BLOCK)]
    with np.errstate(all="ignore"):
        mean = values.sum(dtype=np.float64) / (rows * columns)
        squares = sum(np.einsum("i,i", it, it) for it in (block - mean for block in blocks))
        squares += (rows * columns - len(values)) * mean**2
    return float(rows / squares) if 0 < squares < np.inf else 1.0


@dataclass(eq=False, repr=False, kw_only=True)
class KernelMachine(Estimator):
    kernel: str | Callable[[Any, Any], Any] = "rbf"
    degree: int = 3
    coef0: float = 0.0
    tol: float = 1e-3
    shrinking: bool = True
    cache_size: float = 200
    verbose: int = False
    max_iter: int = -1

    @property
    def support_(self) -> NDArray[np.int32]:
        """The training rows that are support vectors, one class after another."""
        return self._layout.support

    @property
    def n_support_(self) -> NDArray[np.int32]:
        """How many of them each class has."""
        return self._layout.counts

    @property
    def dual_coef_(self) -> Data:
        """Each support vector's coefficient (a column) against each other class (a row)."""
        return self._layout.coefficients

    @property
    def intercept_(self) -> Floats:
        """Each function's b."""
        return self._layout.biases

    @property
    def support_vectors_(self) -> Data:
        """Their values. There are none under a precomputed or callable kernel."""
        return self._layout.vectors

    @property
    def coef_(self) -> Data:
        """Each function's w, under the linear kernel."""
        if self.kernel != "linear":
            raise AttributeError("coef_ needs the linear kernel")
        return self._layout.weights

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    @property
    def _takes_gram(self) -> bool:
        return callable(self.kernel) or self.kernel == "precomputed"

    @property
    def _layout(self) -> Layout:
        """Worked out when it is first asked for, and left out of pickles."""
        if self._model.layout is None:
            width = None if self._takes_gram else self.n_features_in_
            self._model.layout = Layout(self._model, self.shape_fit_[0], width, self._sparse_type)
        layout: Layout = self._model.layout
        return layout

    def _gram(self, X: Data) -> Data:
        assert callable(self.kernel)
        values = self.kernel(X, self._training_rows)
        return check_array(values.toarray() if sparse.issparse(values) else values, **FORM)

    def _training_data(self, X: Data, y: Data) -> tuple[Data, Data]:
        self._validate_params()
        if self.kernel == "precomputed" and sparse.issparse(X):
            raise TypeError("a precomputed kernel cannot be sparse")
        if callable(self.kernel):
            self._reset()
            check_consistent_length(X, y)
            self._training_rows = X
            x, y = self._gram(X), column_or_1d(y, warn=True)
        else:
            x, y = self._checked(X, y)
        if self._takes_gram:
            self._columns = None
            if x.shape[0] != x.shape[1]:
                assert_all_finite(x)
                raise ValueError(f"a kernel's matrix must be square, and this is {x.shape}")
        self._sparse_type = type(x) if sparse.issparse(x) else None
        self.shape_fit_ = getattr(X, "shape", (len(y),)) if callable(self.kernel) else x.shape
        return x, y

    def _matrix(self, X: Data, **form: Any) -> Matrix:
        if callable(self.kernel):
            return Matrix.of(self._gram(X))
        if self._takes_gram and getattr(X, "shape", ())[1:] != (self.n_features_in_,):
            # As in scikit-learn, a NaN is named before a wrong shape.
            form["ensure_all_finite"] = True
        return super()._matrix(X, **form)

    def _native(self) -> _mercer.Model:
        if callable(self.kernel):
            raise ValueError("a model file cannot hold a Python function: pickle this model")
        return super()._native()

    def _settings(self, x: Matrix, gamma: float | str) -> dict[str, Any]:
        kernel = "precomputed" if self._takes_gram else self.kernel
        if kernel in ("precomputed", "linear"):
            gamma = 1.0
        elif isinstance(gamma, str):
            gamma = scale_gamma(x) if gamma == "scale" else 1 / x.shape[1]
        return {
            "model": "svm",
            "kernel": kernel,
            "gamma": gamma,
            "degree": self.degree,
            "coef0": self.coef0,
            "tolerance": self.tol,
            "shrinking": self.shrinking,
            "memory": int(min(self.cache_size * 2**20, sys.maxsize)),
            "iterations": None if self.max_iter == -1 else self.max_iter,
        }

    def _solve(
        self, examples: Examples, labels: NDArray[Any], gamma: float | str, **own: Any
    ) -> list[int]:
        """Returns the steps of each problem."""
        settings = {**self._settings(examples.x, gamma), **own}
        native = _mercer.fit(pool(), examples, settings)
        self._set_model(native, labels)
        self._gamma, self.fit_status_ = settings["gamma"], int(not self.certificate_.is_success)
        if self.certificate_.status == "infeasible":
            self._warn_if_short("The rows leave no margin, or no tube: raise nu, or lower C.")
        else:
            self._warn_if_short()
        return native.iterations()
