"""A kernel machine's coefficients, laid out as LIBSVM and so scikit-learn have them."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._arrays import Data, Floats, read_only
from ._trained import Trained, compressed


class Layout:
    """`width` is None for a precomputed kernel, and `sparse_type` for dense training data."""

    def __init__(self, model: Trained, rows: int, width: int | None, sparse_type: Any) -> None:
        self._model, self._width, self._sparse_type = model, width, sparse_type
        count = len(model.classes) if model.facts["task"] == "classify" else 1
        # A score favours the later of two classes, but the earlier of a pair among more.
        sign = self._sign = -1 if count > 2 else 1
        support = model.native.support().astype(np.intp)
        terms, biases = model.functions(rows, is_dual=True)
        terms = terms[:, support].tocoo()

        classes, lines = np.zeros(len(support), np.intp), np.zeros(terms.nnz, np.intp)
        if count > 1:
            earlier, later = (side[terms.row] for side in np.triu_indices(count, 1))
            is_later = terms.data > 0
            classes[terms.col] = np.where(is_later, later, earlier)
            # A vector has a line for each class but its own.
            lines = np.where(is_later, earlier, later - 1)
        coefficients = np.zeros((max(count - 1, 1), len(support)))
        coefficients[lines, terms.col] = sign * terms.data

        self._order = np.argsort(classes, kind="stable")
        counts = np.bincount(classes, minlength=count)
        self.support: NDArray[np.int32] = read_only(support[self._order].astype(np.int32))
        self.counts: NDArray[np.int32] = read_only(counts.astype(np.int32))
        self.coefficients = self._like_data(coefficients[:, self._order])
        self.biases: Floats = read_only(sign * biases)

    @cached_property
    def vectors(self) -> Data:
        if self._width is None:
            return self._like_data(np.empty((0, 0)))
        by_row = compressed(self._model.native.support_vectors(), self._width)
        return self._like_data(by_row[self._order])

    @cached_property
    def weights(self) -> Data:
        return self._like_data(self._sign * self._model.functions(self._width or 0)[0])

    def _like_data(self, values: Data) -> Data:
        if self._sparse_type is not None:
            return read_only(self._sparse_type(values))
        return read_only(values.toarray() if sparse.issparse(values) else values)
