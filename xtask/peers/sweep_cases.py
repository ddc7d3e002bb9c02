"""The sweep's rows: an estimator, and data of some shape and form that a seed generates."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import rbf_kernel

TEST_ROWS = 2000


@dataclass(frozen=True)
class Case:
    estimator: str
    rows: int
    columns: int
    classes: int = 2
    form: str = "f64"
    """f64, f32, unit (f32 rows of length 1), sparse, frame or gram."""
    settings: dict[str, Any] = field(default_factory=dict)
    test_rows: int = TEST_ROWS

    @property
    def name(self) -> str:
        shape = f"{self.rows}×{self.columns} {self.form}"
        classes = [f"{self.classes} classes"] * (self.classes > 2)
        settings = (f"{name}={value}" for name, value in self.settings.items())
        return ", ".join([f"{self.estimator} {shape}", *classes, *settings])

    def data(self, seed: int) -> tuple[Any, Any, Any]:
        """Training rows, their targets, and test rows."""
        informative = min(self.columns, 20)
        x, y = make_classification(
            self.rows + self.test_rows,
            self.columns,
            n_informative=informative,
            n_redundant=0,
            n_classes=self.classes,
            n_clusters_per_class=min(3, 2**informative // self.classes),
            flip_y=0.03,
            random_state=seed,
        )
        x = (x - x.mean(axis=0)) / x.std(axis=0)
        if self.estimator.endswith(("SVR", "Regressor")):
            y = y + np.sin(x[:, 0])
        x = self._formed(x)
        return x[: self.rows], y[: self.rows], x[self.rows :]

    def _formed(self, x: Any) -> Any:
        match self.form:
            case "f32":
                return x.astype(np.float32)
            case "unit":
                return (x / np.linalg.norm(x, axis=1, keepdims=True)).astype(np.float32)
            case "sparse":
                return sparse.csr_matrix(np.where(x > 2, x, 0))
            case "frame":
                return pd.DataFrame(x).add_prefix("x")
            case "gram":
                return rbf_kernel(x, x[: self.rows])
        return x


def _kernels() -> list[Case]:
    return [
        Case("SVC", 150, 4, 3),
        Case("SVC", 1000, 20, form="frame"),
        Case("SVC", 20_000, 2),
        Case("SVC", 8000, 10, settings={"C": 100}),
        Case("SVC", 10_000, 50, 5, "f32"),
        Case("SVC", 3000, 768, form="unit", settings={"C": 10}),
        Case("SVC", 8000, 384, 10, "unit", {"C": 10}),
        Case("SVC", 15_000, 300),
        Case("SVC", 200, 20_000, test_rows=200),
        Case("SVC", 4000, 2000, 4, "sparse"),
        Case("SVC", 6000, 50, form="gram", settings={"kernel": "precomputed"}),
        Case("SVC", 3000, 200, settings={"kernel": "linear", "C": 0.01}),
        Case("SVC", 5000, 100, settings={"kernel": "poly"}),
        Case("SVC", 5000, 100, settings={"kernel": "sigmoid"}),
        Case("NuSVC", 5000, 200, 3, "f32"),
        Case("SVR", 6000, 256, form="unit"),
        Case("NuSVR", 5000, 12),
        Case("OneClassSVM", 6000, 128, form="f32", settings={"nu": 0.1}),
    ]


def _others() -> list[Case]:
    return [
        Case("LinearSVC", 150, 4, 3),
        Case("LinearSVC", 260_000, 20, form="frame"),
        Case("LinearSVC", 20_000, 100, test_rows=100_000),
        Case("LinearSVC", 8000, 384, 10, "unit", test_rows=20_000),
        Case("LinearSVC", 5000, 2000, form="sparse"),
        Case("LinearSVC", 200, 20_000, test_rows=200),
        Case("LinearSVR", 5000, 50, settings={"loss": "squared_epsilon_insensitive"}),
        Case("Perceptron", 20_000, 100, 4, "f32", test_rows=100_000),
        Case("Perceptron", 5000, 2000, form="sparse"),
        Case("MLPClassifier", 3000, 50, 3, settings={"max_iter": 20}),
        Case("MLPRegressor", 3000, 50, form="f32", settings={"max_iter": 20}),
    ]


CASES = _kernels() + _others()
