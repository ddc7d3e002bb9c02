"""Times a fit through Mercer's own Python package, on rows in the form that Rust has them in."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import mercer
import numpy as np

from stopwatch import Rule
from svm_problem import Rows, Settings


def main(folder: Path, form: dict[str, Any]) -> None:
    fields = json.loads((folder / "problem.json").read_text())
    rows, rule = Rows.read(folder, "train", fields.pop("columns")), Rule(**form["rule"])
    settings = Settings(**fields)
    shared = {"C": settings.c, "gamma": settings.gamma, "cache_size": settings.cache_megabytes}
    if settings.is_classification:
        model = mercer.SVC(**shared)
    else:
        model = mercer.SVR(epsilon=settings.epsilon, **shared)
    outside = []

    def fit(x: Any, y: Any) -> None:
        start = time.perf_counter()
        model.fit(x, y)
        outside.append(time.perf_counter() - start - model._model.facts["fit_seconds"])

    def formed(rows: Rows) -> tuple[Any, Any]:
        x = rows.x.astype(np.float32 if form["is_f32"] else np.float64)
        return (x if form["is_sparse"] else x.toarray()), rows.y

    model.fit(*formed(rows.sample(rule.warm_up_rows)))
    data = formed(rows)
    best, _ = rule.best(lambda: fit(*data), math.inf)
    objective = model.certificate_.dual_objective
    json.dump(
        {"seconds": best.seconds, "outside": min(outside), "objective": objective}, sys.stdout
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.loads(sys.argv[2]))
