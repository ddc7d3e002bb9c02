"""An SVM problem, read from the folder that xtask wrote (see src/svm/handover.rs)."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Rows:
    x: csr_matrix
    y: Floats

    @classmethod
    def read(cls, folder: Path, name: str, columns: int) -> Self:
        def array(part: str, dtype: str) -> NDArray[Any]:
            return np.fromfile(folder / f"{name}.{part}", dtype=dtype)

        y = array("labels", "f8")
        parts = (array("values", "f8"), array("columns", "i4"), array("starts", "i8"))
        return cls(csr_matrix(parts, shape=(len(y), columns)), y)

    def select(self, rows: Indices) -> Self:
        return type(self)(self.x[rows], self.y[rows])

    def sample(self, count: int) -> Self:
        """At most `count` rows, the same ones every time."""
        return self.select(np.sort(np.random.default_rng(0).permutation(len(self.y))[:count]))


@dataclass(frozen=True)
class Settings:
    kernel: Literal["linear", "poly", "rbf", "sigmoid"]
    degree: int
    gamma: float
    coef0: float
    c: float
    epsilon: float | None
    """None for classification."""
    nu: float | None
    is_one_class: bool
    has_probabilities: bool
    class_weights: list[tuple[float, float]]
    tolerance: float
    cache_megabytes: int

    @property
    def is_classification(self) -> bool:
        return self.epsilon is None and not self.is_one_class


@dataclass(frozen=True)
class Problem:
    settings: Settings
    train: Rows
    test: Rows

    @classmethod
    def read(cls, folder: Path) -> Self:
        fields = json.loads((folder / "problem.json").read_text())
        columns = fields.pop("columns")
        train, test = (Rows.read(folder, name, columns) for name in ("train", "test"))
        # Files that count from 1 leave column 0 empty, and a dense peer should not pay for it.
        used = np.union1d(np.unique(train.x.indices), test.x.indices)
        train, test = (Rows(rows.x[:, used].sorted_indices(), rows.y) for rows in (train, test))
        return cls(Settings(**fields), train, test)


@dataclass(frozen=True)
class Solution:
    """A dual solution in LIBSVM's layout, which all the peers share."""

    classes: Floats
    """Empty for regression."""
    support: Indices
    coefficients: Floats
    """αy of each support vector (a column) against each class but its own (a row)."""


def dual_objective(problem: Problem, solution: Solution) -> float:
    """The dual objective for an RBF or linear kernel, summed over pairs and signed as by LIBSVM."""
    settings, vectors = problem.settings, problem.train.select(solution.support)
    if settings.is_classification:
        classes = np.argmax(vectors.y[:, None] == solution.classes, axis=1)
        # One column for every class, with zero against the vector's own.
        against = np.zeros((len(classes), len(solution.classes)))
        others = classes[:, None] != np.arange(len(solution.classes))
        against[others] = np.abs(solution.coefficients).T.ravel()
        linear = -against.sum() if settings.nu is None else 0.0
    else:
        classes, against = np.zeros(len(vectors.y), dtype=np.intp), solution.coefficients.T
        gain = 0.0 if settings.is_one_class else vectors.y @ against[:, 0]
        linear = (settings.epsilon or 0.0) * np.abs(against).sum() - gain

    x = vectors.x.toarray() if fits_dense(vectors) else vectors.x
    norms = np.asarray(vectors.x.power(2).sum(axis=1)).ravel()
    quadratic, block_rows = 0.0, 256
    for start in range(0, len(classes), block_rows):
        block, rest = slice(start, start + block_rows), slice(start, None)
        dots = x[block] @ x[rest].T
        dots = dots if isinstance(dots, np.ndarray) else dots.toarray()
        kernel = dots
        if settings.kernel == "rbf":
            kernel = np.exp(-settings.gamma * (norms[block, None] + norms[rest] - 2 * dots))
        kernel *= np.where(
            classes[block, None] == classes[rest],
            against[block] @ against[rest].T,
            -against[block][:, classes[rest]] * against[rest][:, classes[block]].T,
        )
        quadratic += 2 * kernel.sum() - kernel[:, :block_rows].sum()
    return float(quadratic / 2 + linear)


def fits_dense(rows: Rows) -> bool:
    """Under 1% of non-zeros, a dense copy takes gigabytes and cannot be the faster."""
    return bool(100 * rows.x.nnz >= rows.x.shape[0] * rows.x.shape[1])
