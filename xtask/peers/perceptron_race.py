"""Times scikit-learn's perceptron in each layout and precision, and prints the quickest as JSON."""

import json
import math
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import Perceptron

from stopwatch import Rule, Time
from svm_problem import Rows, fits_dense


@dataclass(frozen=True)
class Run:
    layout: str
    fit: Time
    accuracy: float


def run(model: Any, train: Rows, test: Rows, rule: Rule, layout: str, bits: int) -> Run:
    def convert(rows: Rows) -> Any:
        x = rows.x.astype(f"float{bits}")
        return x.toarray() if layout == "dense" else x

    warm_up, x = train.sample(rule.warm_up_rows), convert(train)
    model.fit(convert(warm_up), warm_up.y)
    fit, _ = rule.best(lambda: model.fit(x, train.y), math.inf)
    return Run(f"{layout} f{bits}", fit, float(np.mean(model.predict(convert(test)) == test.y)))


def main(folder: str, race: str) -> None:
    fields = json.loads(race)
    train, test = (Rows.read(Path(folder), name, fields["columns"]) for name in ("train", "test"))
    # The peer is spared the columns that training leaves empty, and its scan for NaN.
    used = np.unique(train.x.indices)
    train, test = (Rows(rows.x[:, used].sorted_indices(), rows.y) for rows in (train, test))
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)

    model = Perceptron(max_iter=fields["passes"], tol=None, shuffle=False, n_jobs=fields["threads"])
    layouts = ["dense", "sparse"] if fits_dense(train) else ["sparse"]
    rule = Rule(**fields["rule"])
    runs = [run(model, train, test, rule, layout, bits) for layout in layouts for bits in (32, 64)]
    print(json.dumps(asdict(min(runs, key=lambda done: done.fit.seconds))))


if __name__ == "__main__":
    main(*sys.argv[1:])
