"""LIBSVM's own build. As a script: solves each folder's problem and prints the solutions."""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from libsvm import svm

from svm_problem import Floats, Problem, Rows, Settings, Solution


class Libsvm:
    """Calls the C library directly: its Python helpers convert rows as they predict."""

    def __init__(self, settings: Settings) -> None:
        self.has_classes = settings.is_classification
        kind = 2 if settings.is_one_class else (0 if self.has_classes else 3) + bool(settings.nu)
        kernel = ["linear", "poly", "rbf", "sigmoid"].index(settings.kernel)
        flags = [
            "-q",
            f"-s {kind} -p {settings.epsilon or 0} -n {settings.nu or 0.5}",
            f"-b {settings.has_probabilities:d}",
            f"-t {kernel} -d {settings.degree} -g {settings.gamma} -r {settings.coef0}",
            f"-c {settings.c} -e {settings.tolerance} -m {settings.cache_megabytes}",
            *(f"-w{label:.0f} {weight}" for label, weight in settings.class_weights),
        ]
        self.parameters = svm.svm_parameter(" ".join(flags))

    def convert(self, rows: Rows) -> Any:
        return svm.svm_problem(rows.y, rows.x)

    def fit(self, rows: Any) -> None:
        # The model points into the training rows.
        self.train = rows
        self.model = svm.toPyModel(svm.libsvm.svm_train(rows, self.parameters))

    def predict(self, rows: Any) -> Floats:
        return np.array([svm.libsvm.svm_predict(self.model, row) for row in rows.x[: rows.l]])

    def probabilities(self, rows: Any) -> Floats:
        """A row for each row, and a column for each class in rising order."""
        estimates = (ctypes.c_double * self.model.nr_class)()
        table = []
        for row in rows.x[: rows.l]:
            svm.libsvm.svm_predict_probability(self.model, row, estimates)
            table.append(list(estimates))
        return np.array(table)[:, np.argsort(self.model.get_labels())]

    def solution(self) -> Solution:
        model = self.model
        return Solution(
            classes=np.array(model.get_labels() if self.has_classes else [], dtype=float),
            support=np.array(model.get_sv_indices(), dtype=np.intp) - 1,
            coefficients=np.array([row[: model.l] for row in model.sv_coef[: model.nr_class - 1]]),
        )


def machines(problem: Problem, solution: Solution) -> list[dict[str, Any]]:
    """One for each pair of classes, in rising order, with the later class positive."""
    if problem.settings.epsilon is not None:
        terms = zip(solution.support.tolist(), solution.coefficients[0].tolist(), strict=True)
        return [{"classes": None, "terms": list(terms)}]
    order, labels = solution.classes.tolist(), problem.train.y[solution.support]

    def side(own: float, other: float, sign: float) -> list[tuple[int, float]]:
        against = [label for label in order if label != own].index(other)
        alphas = np.abs(solution.coefficients[against, labels == own])
        rows = solution.support[labels == own]
        return list(zip(rows.tolist(), (sign * alphas).tolist(), strict=True))

    return [
        {"classes": (low, high), "terms": side(low, high, -1) + side(high, low, 1)}
        for low in sorted(order)
        for high in sorted(order)
        if low < high
    ]


def solve(problem: Problem) -> dict[str, Any]:
    libsvm = Libsvm(problem.settings)
    libsvm.fit(libsvm.convert(problem.train))
    test, has_probabilities = libsvm.convert(problem.test), problem.settings.has_probabilities
    return {
        "probabilities": libsvm.probabilities(test).ravel().tolist() if has_probabilities else [],
        "machines": machines(problem, libsvm.solution()),
        "predictions": [] if has_probabilities else libsvm.predict(test).tolist(),
    }


if __name__ == "__main__":
    print(json.dumps(solve(Problem.read(Path(sys.argv[1])))))
