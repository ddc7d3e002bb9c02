"""A case of the sweep as files and flags, for the command and for Rust."""

import math
import pickle
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from stopwatch import Rule
from sweep_cases import Case

READERS: dict[str, Callable[[str], Any]] = {
    ".npy": np.load,
    ".svm": load_svmlight_file,
    ".csv": pd.read_csv,
}


def flags(case: Case, x: Any) -> dict[str, Any] | None:
    """The same problem in the command's words. Perceptrons and networks have other defaults."""
    name, given = case.estimator, case.settings
    if "SV" not in name:
        return None
    task = "one-class" if name == "OneClassSVM" else "regress" if "SVR" in name else "classify"
    found: dict[str, Any] = {"task": task, "model": "linear" if "Linear" in name else "svm"}
    if name.startswith(("Nu", "One")):
        found["nu"] = given.get("nu", 0.5)
    else:
        found["cost"] = given.get("C", 1)
        if task == "regress":
            found["epsilon"] = 0.1 if found["model"] == "svm" else 0
    if found["model"] == "svm":
        found["kernel"] = given.get("kernel", "rbf")
        if found["kernel"] not in ("linear", "precomputed"):
            values = x.toarray() if case.form == "sparse" else np.asarray(x)
            found["gamma"] = 1 / (case.columns * float(values.var()))
    return found


def save(case: Case, data: Any, folder: Path) -> tuple[Path, Path]:
    """Writes the training rows and the test rows as users would have them, and `labels.npy`."""
    x, y, test = data
    suffix = {"sparse": ".svm", "frame": ".csv"}.get(case.form, ".npy")
    paths = (folder / f"train{suffix}", folder / f"test{suffix}")
    np.save(folder / "labels.npy", y.astype(np.float64))
    for path, rows, labels in zip(paths, (x, test), (y, np.zeros(test.shape[0])), strict=True):
        if suffix == ".svm":
            dump_svmlight_file(rows, labels, str(path), zero_based=False)
        elif suffix == ".csv":
            rows.assign(target=labels).to_csv(path, index=False)
        else:
            np.save(path, rows)
    return paths


def time_files(model: Any, predictions: Any, rule: Rule) -> dict[str, float]:
    """What a script adds to be a command: saving the model; loading it, and writing predictions."""
    with tempfile.TemporaryDirectory() as folder:
        saved, written = Path(folder, "model"), Path(folder, "predictions")

        def load_and_write() -> None:
            pickle.loads(saved.read_bytes())
            written.write_text("\n".join(map(str, predictions.tolist())))

        fit, _ = rule.best(lambda: saved.write_bytes(pickle.dumps(model)), math.inf)
        predict, _ = rule.best(load_and_write, math.inf)
    return {"fit's files": fit.seconds, "predict's files": predict.seconds}


def time_command(
    command: list[str], settings: dict[str, Any], paths: tuple[Path, Path], rule: Rule
) -> list[tuple[float, float]]:
    """For `train` and `predict`: our time less a process's start, and a peer's to read the file."""

    def seconds(work: Callable[[], Any]) -> float:
        return rule.best(work, math.inf)[0].seconds

    def run(*arguments: object) -> float:
        line = [*command, *map(str, arguments)]
        return seconds(lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL))

    def read(path: Path) -> float:
        return seconds(lambda: READERS[path.suffix](str(path)))

    train, test = paths
    model, start = train.with_name("model"), run("--version")
    options = [f"--{name}={value}" for name, value in settings.items()]
    if train.suffix == ".npy" and settings["task"] != "one-class":
        options.append(f"--labels={train.with_name('labels.npy')}")
    fit = run("train", train, "--scale=none", "-o", model, *options)
    predict = run("predict", model, test, "-o", train.with_name("predictions"))
    return [(fit - start, read(train)), (predict - start, read(test))]
