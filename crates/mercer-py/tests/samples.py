"""Small sets whose classes overlap, so that every kind of support vector occurs."""

from typing import Any

import numpy as np
from sklearn.datasets import make_classification


def classes(count: int = 3, rows: int = 120, columns: int = 6) -> tuple[Any, Any]:
    x, y = make_classification(
        rows, columns, n_informative=5, n_redundant=0, n_classes=count, flip_y=0.05, random_state=0
    )
    return x, y


def numbers(rows: int = 120) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 4))
    return x, np.sin(x[:, 0]) + x[:, 1] / 2 + random.normal(0, 0.2, rows)


def weights(rows: int = 120) -> Any:
    return np.random.default_rng(1).uniform(0.3, 3, rows)
