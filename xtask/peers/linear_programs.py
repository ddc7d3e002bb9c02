"""The current LIBLINEAR, whose package has no executables: its two programs, and a stopwatch."""

import json
import math
import sys
import time
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from liblinear import liblinearutil as liblinear

from stopwatch import Rule, Time
from svm_problem import Rows


@dataclass(frozen=True)
class Run:
    fit: Time
    saving_seconds: float


def train(*args: str) -> None:
    *flags, data, model = args
    labels, rows = liblinear.svm_read_problem(data)
    liblinear.save_model(model, liblinear.train(labels, rows, " ".join(flags)))


def predict(data: str, model: str, output: str) -> None:
    labels, rows = liblinear.svm_read_problem(data)
    answers, _, _ = liblinear.predict(labels, rows, liblinear.load_model(model), "-q")
    Path(output).write_text("".join(f"{answer:.17g}\n" for answer in answers))


def race(folder: str, job: str) -> None:
    """Times each solver at its defaults on rows already in its own format, and saves its model."""
    fields = json.loads(job)
    rows, rule = Rows.read(Path(folder), "train", fields["columns"]), Rule(**fields["rule"])
    # It counts columns from 0 and indices from 1.
    problem = liblinear.problem(rows.y, rows.x[:, 1:])
    runs = []
    for solver in fields["solvers"]:
        settings = liblinear.parameter(f"-q -s {solver}")
        fit, model = rule.best(partial(liblinear.train, problem, settings), math.inf)
        start = time.perf_counter()
        liblinear.save_model(f"{folder}/theirs-{solver}", model)
        runs.append(asdict(Run(fit, time.perf_counter() - start)))
    print(json.dumps(runs))


def main(program: str, *args: str) -> None:
    if program == "liblinear-train":
        train(*args)
    elif program == "liblinear-predict":
        predict(*args)
    else:
        race(*args)


if __name__ == "__main__":
    main(*sys.argv[1:])
