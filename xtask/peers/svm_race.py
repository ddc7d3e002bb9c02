"""Times every peer on one folder's problem, and prints the results as JSON.

Only the fastest peer sets a ratio, so one that is clearly behind is cut off and reported as a
lower bound. docs/speed.md gives the rules.
"""

import json
import math
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from stopwatch import Rule, Time, in_child
from svm_peers import Entrant, entrants
from svm_problem import Floats, Problem, Rows, Solution, dual_objective

PILOT_LIMIT_SECONDS = 10.0
HOPELESS = 1.5
"""A layout this many times slower than its peer's other, to fit and to predict, is dropped."""


@dataclass(frozen=True)
class Run:
    fit: Time
    predict: Time
    solution: Solution | None = None
    predictions: Floats | None = None


def run(
    entrant: Entrant, train: Rows, test: Rows, rule: Rule, fit_limit: float, predict_limit: float
) -> Run:
    def steps() -> Iterator[Run]:
        solver = entrant.solver()
        warm_up = solver.convert(train.sample(rule.warm_up_rows))
        solver.fit(warm_up)
        solver.predict(warm_up)
        train_rows, test_rows = solver.convert(train), solver.convert(test)
        fit, _ = rule.best(lambda: solver.fit(train_rows), fit_limit)
        yield Run(fit, Time(predict_limit, is_lower_bound=True), solver.solution())
        predict, predictions = rule.best(lambda: solver.predict(test_rows), predict_limit)
        yield Run(fit, predict, solver.solution(), predictions)

    return in_child(steps) or Run(Time(fit_limit, True), Time(0.0, True))


def shortlist(problem: Problem, everyone: list[Entrant], rule: Rule) -> list[Entrant]:
    """From a pilot on a sample: drops hopeless layouts, and puts slow starters last."""
    train, test = problem.train.sample(2000), problem.test.sample(1000)
    brief = replace(rule, most_runs=2, enough_seconds=0.3)
    pilots = {
        entrant: run(entrant, train, test, brief, PILOT_LIMIT_SECONDS, PILOT_LIMIT_SECONDS)
        for entrant in everyone
    }

    def is_hopeless(entrant: Entrant) -> bool:
        own = pilots[entrant]
        return any(
            HOPELESS * pilot.fit.seconds < own.fit.seconds
            and (own.predictions is None or HOPELESS * pilot.predict.seconds < own.predict.seconds)
            for other, pilot in pilots.items()
            if other.peer == entrant.peer
        )

    quickest = min(pilot.fit.seconds for pilot in pilots.values())
    kept = [entrant for entrant in everyone if not is_hopeless(entrant)]
    return sorted(kept, key=lambda entrant: pilots[entrant].fit.seconds > 3 * quickest)


def fastest(times: list[Time]) -> float:
    return min((time.seconds for time in times if not time.is_lower_bound), default=math.inf)


def cut_off(times: list[Time]) -> float:
    """Clearly behind the fastest: by a quarter, and by a second where noise could explain that."""
    return max(1.25 * fastest(times), fastest(times) + 1.0)


def time_prediction_alone(
    entrant: Entrant, support: Rows, test: Rows, rule: Rule, rivals: list[Time]
) -> Time:
    """For a peer whose fit was cut off, since it may still be the fastest to predict.

    A fit to some of the support vectors predicts no slower than the real model, so its time is a
    lower bound. If that leaves the peer in the running, a fit to all of them is the real model.
    """
    for count in (len(support.y) // 8, len(support.y) // 2):
        bound = run(entrant, support.sample(count), test, rule, math.inf, cut_off(rivals)).predict
        if bound.seconds > fastest(rivals):
            return Time(bound.seconds, is_lower_bound=True)
    return run(entrant, support, test, rule, math.inf, cut_off(rivals)).predict


def race(
    problem: Problem, threads: int, rule: Rule, times_prediction: bool, has_onedal: bool
) -> dict[Entrant, Run]:
    if not times_prediction:
        problem = replace(problem, test=problem.test.sample(1))
    runs: dict[Entrant, Run] = {}
    for entrant in shortlist(problem, entrants(problem, threads, has_onedal), rule):
        fit_limit = cut_off([done.fit for done in runs.values()])
        predict_limit = cut_off([done.predict for done in runs.values()])
        runs[entrant] = run(entrant, problem.train, problem.test, rule, fit_limit, predict_limit)

    solution = next(done.solution for done in runs.values() if done.solution)
    support = problem.train.select(np.unique(solution.support))
    for entrant, unfinished in runs.items():
        if times_prediction and unfinished.fit.is_lower_bound:
            rivals = [done.predict for done in runs.values()]
            predict = time_prediction_alone(entrant, support, problem.test, rule, rivals)
            runs[entrant] = replace(unfinished, predict=predict)
    return runs


def score(problem: Problem, predictions: Floats | None) -> float | None:
    """Accuracy, or R² for regression, if all the test rows were predicted."""
    truth = problem.test.y
    if predictions is None or len(predictions) < len(truth):
        return None
    if problem.settings.epsilon is None:
        return float(np.mean(predictions == truth))
    return float(1 - np.mean((predictions - truth) ** 2) / np.var(truth))


def main(folder: str, threads: str, rule: str, terms: str) -> None:
    problem = Problem.read(Path(folder))
    runs = race(problem, int(threads), Rule(**json.loads(rule)), **json.loads(terms))
    results = [
        {
            "solver": entrant.peer,
            "layout": entrant.layout,
            "fit": asdict(done.fit),
            "predict": asdict(done.predict),
            "score": score(problem, done.predictions),
            "objective": done.solution and dual_objective(problem, done.solution),
            "support_vectors": done.solution and len(np.unique(done.solution.support)),
        }
        for entrant, done in runs.items()
    ]
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
