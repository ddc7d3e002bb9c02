"""Times each case of the sweep through Mercer's Python package, its command and its peers."""

import json
import math
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn import linear_model, neural_network, svm

from stopwatch import Rule, in_child
from sweep_cases import CASES, Case
from sweep_files import flags, save, time_command, time_files

# One row is predicted this many times in a run.
REPEATS = 100
Times = dict[str, float]

warnings.simplefilter("ignore")


def imported(module: str, estimator: str, **settings: int) -> Any:
    """Imported only now, since the module's threads would not survive a fork."""
    return getattr(import_module(module), estimator)(**settings)


def peers(case: Case, threads: int) -> dict[str, Callable[[], Any]]:
    """What makes each one's estimator."""
    home = next(it for it in (svm, linear_model, neural_network) if hasattr(it, case.estimator))
    found: dict[str, Callable[[], Any]] = {"scikit-learn": getattr(home, case.estimator)}
    is_accelerated = case.estimator in ("SVC", "NuSVC", "SVR", "NuSVR") and case.form != "gram"
    if is_accelerated and find_spec("sklearnex"):
        onedal = partial(imported, "sklearnex.svm", case.estimator, n_jobs=threads)
        found = {"oneDAL f32": onedal, "oneDAL f64": onedal} | found
    return found


def measure(
    who: str, make: Callable[[], Any], case: Case, data: Any, rule: Rule, limit: float
) -> Iterator[tuple[Times, Any]]:
    """The time of each kind of work, and the predictions."""
    x, y, test = data
    if who.startswith("oneDAL"):
        x, test = (it.astype(np.float32 if who.endswith("32") else np.float64) for it in (x, test))
    # The rows are finite, so a peer is spared its scan for NaN.
    sklearn.set_config(assume_finite=who != "Mercer")
    model = make().set_params(**case.settings)
    generous = {"cache_size": 4096, "random_state": 0}
    model.set_params(**{name: it for name, it in generous.items() if name in model.get_params()})
    few = rule.warm_up_rows
    model.fit(x[:few, :few] if case.form == "gram" else x[:few], y[:few])
    fit, _ = rule.best(lambda: model.fit(x, y), limit)
    predict, predictions = rule.best(lambda: model.predict(test), math.inf)
    row = test[:1]
    one, _ = rule.best(lambda: [model.predict(row) for _ in range(REPEATS)], math.inf)
    times = {"fit": fit.seconds, "predict": predict.seconds, "one row": one.seconds / REPEATS}
    yield times | time_files(model, predictions, rule), predictions


def race(case: Case, data: Any, threads: int, rule: Rule) -> dict[str, Any]:
    def run(who: str, make: Callable[[], Any], limit: float) -> tuple[Times, Any] | None:
        return in_child(partial(measure, who, make, case, data, rule, limit))

    ours = run("Mercer", partial(imported, "mercer", case.estimator), math.inf)
    assert ours is not None
    fastest: dict[str, tuple[float, str]] = {}
    agreement = 0.0
    for who, make in peers(case, threads).items():
        # A peer is cut off once its fit trails the fastest by a half and a second.
        if theirs := run(who, make, 1.5 * fastest.get("fit", (math.inf,))[0] + 1):
            for work, seconds in theirs[0].items():
                fastest[work] = min(fastest.get(work, (math.inf, who)), (seconds, who))
            near = np.isclose(ours[1], theirs[1], rtol=0, atol=0.05)
            agreement = max(agreement, float(near.mean()))
    times = [(ours[0][work], fastest[work][0]) for work in ("fit", "predict", "one row")]
    whole = [fastest[work][0] + fastest[f"{work}'s files"][0] for work in ("fit", "predict")]
    return {"times": times, "peer": fastest["fit"][1], "agreement": agreement, "whole": whole}


def main(request: dict[str, Any] | None) -> Any:
    """With no request, the names of the cases."""
    if request is None:
        return [case.name for case in CASES]
    case = next(case for case in CASES if case.name == request["case"])
    data, threads, rule = case.data(request["seed"]), request["threads"], Rule(**request["rule"])
    found = race(case, data, threads, rule)
    if settings := flags(case, data[0]):
        paths = save(case, data, Path(request["folder"]))
        command = [request["command"], "--quiet", f"--threads={threads}"]
        whole = zip(time_command(command, settings, paths, rule), found["whole"], strict=True)
        found["command"] = [(ours, reading + theirs) for (ours, reading), theirs in whole]
        found["files"] = {"train": str(paths[0]), "test": str(paths[1]), "flags": settings}
    return found


if __name__ == "__main__":
    json.dump(main(json.loads(sys.argv[1]) if sys.argv[1:] else None), sys.stdout)
