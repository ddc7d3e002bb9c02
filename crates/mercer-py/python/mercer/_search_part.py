"""One worker's part of a search: some values of γ on some splits, each with every C."""

import json
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _mercer
from ._arrays import Data, Examples, Floats, Matrix, Rows
from ._estimator import Classifier
from ._threads import pool


@dataclass(frozen=True)
class Problem:
    """What every part needs."""

    x: Data
    classes: NDArray[Any]
    places: NDArray[np.uint32]
    """Each row's place among the classes."""
    weights: Floats | None
    splits: list[tuple[Rows, Rows]]
    """Their rows rise, and none has weight 0."""
    settings: dict[str, Any]
    scorer: Any
    """None for accuracy."""
    is_grid: bool
    costs: list[float] | None
    breaks_ties: bool


@dataclass(frozen=True)
class SearchPart:
    is_grid: bool
    costs: list[float] | None
    gammas: list[float] | None
    splits: list[tuple[Rows, Rows]]


@dataclass(frozen=True)
class Trial:
    c: float
    gamma: float | None
    scores: dict[int, float]
    """By the number of the split."""
    auc: float
    """Over all its splits together."""
    share: float
    status: str


class _Recorded(Classifier):
    """Stands in for one split's model, of which a search keeps only what it predicted."""

    def __init__(self, classes_: Data, rows: Data, predicted: Data, scores: Floats) -> None:
        self.classes_, self.rows, self.predicted, self.scores = classes_, rows, predicted, scores

    def predict(self, X: Data) -> Data:
        return self._of(X, self.classes_[self.predicted])

    def decision_function(self, X: Data) -> Data:
        return self._of(X, self.scores[:, 0] if len(self.classes_) == 2 else self.scores)

    def _of(self, X: Data, output: Data) -> Data:
        if X is not self.rows:
            raise ValueError("a scorer in SVCCV can ask only about the very rows that it is given")
        return output


def run(problem: Problem, part: tuple[list[float] | None, list[int]]) -> list[Trial]:
    """The trials of these values of γ, on the splits with these numbers."""
    (gammas, numbers), scorer = part, problem.scorer
    tests = {number: problem.splits[number][1].astype(np.intp) for number in numbers}
    features = {number: problem.x[rows] for number, rows in tests.items() if scorer}
    found: dict[tuple[float, float | None, int], dict[int, float]] = {}

    def score(number: int, predicted: Data, scores: Floats) -> float:
        rows, classes = tests[number], problem.classes
        weights = None if problem.weights is None else problem.weights[rows]
        if scorer is None:
            return float(np.average(predicted == problem.places[rows], weights=weights))
        model = _Recorded(classes, features[number], predicted, scores)
        more = {} if weights is None else {"sample_weight": weights}
        return float(scorer(model, features[number], classes[problem.places[rows]], **more))

    def score_trial(c: float, gamma: float | None, predicted: Data, scores: Floats) -> float:
        # A trial that is not full has only the last splits, so they are counted from the end.
        by_split, scores = {}, scores.reshape(len(predicted), -1)
        if problem.breaks_ties and len(problem.classes) > 2:
            predicted = scores.argmax(1)
        sizes = [len(tests[number]) for number in reversed(numbers)]
        for number, size, taken in zip(reversed(numbers), sizes, accumulate(sizes), strict=True):
            if (start := len(predicted) - taken) >= 0:
                own = slice(start, start + size)
                by_split[number] = score(number, predicted[own], scores[own])
        found[c, gamma, len(by_split)] = by_split
        return float(np.mean(list(by_split.values())))

    names = [str(place) for place in range(len(problem.classes))]
    examples = Examples(Matrix.of(problem.x), (names, problem.places), weights=problem.weights)
    own = SearchPart(problem.is_grid, problem.costs, gammas, [problem.splits[it] for it in numbers])
    trials, text = [], _mercer.search(pool(), examples, problem.settings, own, score_trial)
    for trial in json.loads(text)["all"]:
        c, gamma = trial["setting"]["c"], trial["setting"]["gamma"]
        scores = found[c, gamma, trial["splits"]]
        trials.append(Trial(c, gamma, scores, trial["tie_break"], trial["share"], trial["status"]))
    return trials
