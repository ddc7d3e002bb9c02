"""Times PIQP on each problem of a file, and prints each time and answer as JSON."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import piqp
from scipy import sparse

from stopwatch import Rule, in_child


def matrix(rows: list[list[tuple[int, float]]], columns: int) -> Any:
    starts = np.cumsum([0, *map(len, rows)])
    indices = [column for row in rows for column, _ in row]
    values = np.array([value for row in rows for _, value in row], dtype=float)
    return sparse.csr_matrix((values, indices, starts), shape=(len(rows), columns))


def bounds(sides: list[list[float | None]]) -> tuple[Any, Any]:
    lower, upper = (np.array(side, dtype=float) for side in sides)
    return np.nan_to_num(lower, nan=-np.inf), np.nan_to_num(upper, nan=np.inf)


def race(line: str, rule: Rule, limit: float) -> Iterator[Any]:
    problem = json.loads(line)
    q = np.array(problem["q"], dtype=float)
    p, a = matrix(problem["p"], len(q)).T.tocsc(), matrix(problem["a"], len(q))
    lower, upper = bounds(problem["rows"])
    is_equation = lower == upper
    equations = (a[is_equation].tocsc(), lower[is_equation])
    inequalities = (a[~is_equation].tocsc(), lower[~is_equation], upper[~is_equation])
    box = bounds(problem["columns"])

    def solve() -> Any:
        solver = piqp.SparseSolver()
        solver.setup(p, q, *equations, *inequalities, *box)
        solver.solve()
        return solver

    time, solver = rule.best(solve, limit)
    result, y = solver.result, np.zeros(len(lower))
    y[is_equation], y[~is_equation] = result.y, result.z_u - result.z_l
    status = result.info.status
    vectors = {"x": result.x, "y": y, "z": result.z_bu - result.z_bl}
    answer = {name: np.nan_to_num(vector).tolist() for name, vector in vectors.items()}
    answer["status"] = "optimal" if status == piqp.PIQP_SOLVED else status.name
    answer["iterations"] = result.info.iter
    yield [asdict(time), answer]


def main(path: str, settings: str) -> None:
    fields = json.loads(settings)
    rule, limit = Rule(**fields["rule"]), fields["limit"]
    lines = Path(path).read_text().splitlines()
    print(json.dumps([in_child(partial(race, line, rule, limit)) for line in lines]))


if __name__ == "__main__":
    main(*sys.argv[1:])
