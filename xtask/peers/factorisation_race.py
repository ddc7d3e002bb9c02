"""Times `implicit`'s factorisation, and judges anyone's factors. It prints JSON."""

import json
import math
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from stopwatch import Rule, Time
from svm_problem import Rows

# Its defaults, which set the loss to reach.
SWEEPS, STEPS = 15, 3
OTHER_STEPS = (2, 5)


@dataclass(frozen=True)
class Problem:
    confidences: csr_matrix
    factors: int
    regularisation: float
    threads: int

    def loss(self, users: NDArray[Any], items: NDArray[Any]) -> float:
        """In `f64`: every pair as if nobody took it, and then the difference for those taken."""
        x, y, taken = users.astype("f8"), items.astype("f8"), self.confidences.tocoo()
        total = np.sum((x.T @ x) * (y.T @ y)) + self.regularisation * (np.sum(x**2) + np.sum(y**2))
        for first in range(0, taken.nnz, 2048):
            part = slice(first, first + 2048)
            scores = np.einsum("ij,ij->i", x[taken.row[part]], y[taken.col[part]])
            total += np.sum(taken.data[part] * (1 - scores) ** 2 - scores**2)
        return float(total)

    def model(self, sweeps: int, steps: int) -> Any:
        model = AlternatingLeastSquares(
            factors=self.factors,
            regularization=self.regularisation,
            iterations=sweeps,
            num_threads=self.threads,
            random_state=0,
        )
        model.cg_steps = steps
        return model


@dataclass(frozen=True)
class Run:
    fit: Time
    sweeps: int
    steps: int
    loss: float


def timed(problem: Problem, sweeps: int, steps: int, rule: Rule) -> Run:
    single = problem.confidences.astype("f4")

    def fit() -> Any:
        model = problem.model(sweeps, steps)
        model.fit(single, show_progress=False)
        return model

    time, model = rule.best(fit, math.inf)
    return Run(time, sweeps, steps, problem.loss(model.user_factors, model.item_factors))


def sweeps_to_beat(problem: Problem, steps: int, usual: Run) -> int | None:
    """None unless it seems to reach the usual run's loss sooner."""
    model, single = problem.model(1, steps), problem.confidences.astype("f4")
    times: list[float] = []
    while sum(times) < usual.fit.seconds:
        model.fit(single, show_progress=False, callback=lambda _, time, __: times.append(time))
        if problem.loss(model.user_factors, model.item_factors) <= usual.loss:
            return len(times)
    return None


def race(problem: Problem, rule: Rule) -> Run:
    """The quickest way to the loss that the defaults reach, and that loss."""
    timed(problem, 1, STEPS, Rule(1, 0, 0))
    runs = [usual := timed(problem, SWEEPS, STEPS, rule)]
    for steps in OTHER_STEPS:
        if sweeps := sweeps_to_beat(problem, steps, usual):
            runs.append(timed(problem, sweeps, steps, rule))
    return min(runs, key=lambda run: run.fit.seconds)


def main(task: str, folder: str, settings: str) -> None:
    fields = json.loads(settings)
    matrix = Rows.read(Path(folder), "amounts", fields["items"]).x
    matrix.data = 1 + fields["alpha"] * np.log1p(matrix.data / fields["epsilon"])
    problem = Problem(matrix, fields["factors"], fields["regularisation"], fields["threads"])
    if task == "judge":
        files = (Path(folder) / side for side in ("users", "items"))
        print(problem.loss(*(np.fromfile(it, "f4").reshape(-1, problem.factors) for it in files)))
    else:
        # Its manual asks for one thread in BLAS, since it has its own.
        with threadpool_limits(1, "blas"):
            print(json.dumps(asdict(race(problem, Rule(**fields["rule"])))))


if __name__ == "__main__":
    main(*sys.argv[1:])
