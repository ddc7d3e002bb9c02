"""A support vector classifier that chooses its own C and γ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.stats import rankdata
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.multiclass import check_classification_targets

from ._arrays import Data, Floats, Matrix, flat
from ._cluster import spread
from ._estimator import seed_of, warn
from ._examples import by_name, class_weights, row_weights
from ._kernel import constraints_of
from ._search_part import Problem, Trial, run
from ._svc import KernelClassifier
from ._trained import Certificate

_CONSTRAINTS = constraints_of(svm.SVC) | {
    "Cs": ["array-like", None],
    "gammas": ["array-like", None],
    "search": [StrOptions({"grid", "adaptive"})],
    "cv": ["cv_object"],
    "scoring": [str, callable, None],
    "n_jobs": [int, np.integer, None],
}


@dataclass(eq=False, repr=False, kw_only=True)
class SVCCV(KernelClassifier):
    """An `SVC` whose C and γ are chosen by cross-validation, with the kernel's values shared.

    Parameters
    ----------
    Cs, gammas
        The values to choose from. A grid's are by default 4⁻² to 4⁵, and 4⁻⁴ to 4³ times the γ
        that "scale" means (to 4¹ times under a polynomial or sigmoid kernel).
    search
        "grid" tries every setting on every split. "adaptive" tries most on part of the data, which
        is far quicker on large sets, but cannot be spread over workers.
    cv, scoring, n_jobs
        As in `GridSearchCV`, but the score cannot need probabilities.

    The rest are those of `SVC`.

    Attributes
    ----------
    C_, gamma_, best_params_, best_score_, best_index_, cv_results_
        What it found. The rest are those of the `SVC` that is then fitted to all the rows.
    """

    _parameter_constraints = _CONSTRAINTS
    Cs: Sequence[float] | Floats | None = None
    gammas: Sequence[float] | Floats | None = None
    search: str = "grid"
    cv: Any = 5
    scoring: Any = None
    n_jobs: int | None = None
    cache_size: float = 1024

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """The weights count in the fits and in the scores. `groups` are for `cv`."""
        x, y = self._training_data(X, y)
        check_classification_targets(y)
        weights = row_weights(sample_weight, x)
        problem = self._problem(x, y, weights, groups)
        gammas = self._gammas(problem.settings["gamma"])
        if problem.is_grid:
            parts = _parts(gammas, len(problem.splits), effective_n_jobs(self.n_jobs))
            trials = [trial for some in spread(run, problem, parts, self.n_jobs) for trial in some]
        elif self.n_jobs in (None, 1):
            trials = run(problem, (gammas, list(range(len(problem.splits)))))
        else:
            raise ValueError("the adaptive search cannot be spread over jobs: use search='grid'")
        self._choose(trials, len(problem.splits))
        # As in the splits, "balanced" goes by the rows' weights.
        return self._classify(x, y, weights, self.gamma_ or 1.0, balance_by=weights, c=self.C_)

    def _problem(self, x: Data, y: Data, weights: Floats | None, groups: Data) -> Problem:
        counts = np.ones(len(y), bool) if weights is None else weights > 0
        classes = np.unique(y[counts])
        if len(classes) < 2:
            raise ValueError("classification needs two classes, and the data has one class")
        splits = [
            (_counted(train, counts), _counted(test, counts))
            for train, test in check_cv(self.cv, y, classifier=True).split(x, y, groups)
        ]
        settings = self._settings(Matrix.of(x), "scale")
        settings["balanced"] = self.class_weight == "balanced"
        if isinstance(self.class_weight, dict):
            factors = class_weights(self.class_weight, classes, y[counts])
            settings["class_weights"] = by_name(range(len(classes)), factors)
        is_grid, costs = self.search == "grid", _values(self.Cs)
        if is_grid:
            costs = _powers(1.0, -2, 5) if costs is None else costs
        else:
            settings["seed"] = seed_of(self.random_state)
        places = np.searchsorted(classes, y).clip(max=len(classes) - 1).astype(np.uint32)
        scorer = None if self.scoring is None else get_scorer(self.scoring)
        return Problem(
            x, classes, places, weights, splits, settings, scorer, is_grid, costs, self.break_ties
        )

    def _gammas(self, scale: float) -> list[float] | None:
        if self._takes_gram or self.kernel == "linear":
            if self.gammas is not None:
                raise ValueError("this kernel has no gamma, so gammas must be None")
            return None
        if self.gammas is None and self.search == "grid":
            return _powers(scale, -4, 3 if self.kernel in ("rbf", "laplace", "matern") else 1)
        return _values(self.gammas)

    def _choose(self, trials: list[Trial], splits: int) -> None:
        """The best of the full trials. Ties go by the AUC, and then to the smaller C and γ."""
        trials.sort(key=_setting)
        cells = [list(parts) for _, parts in groupby(trials, _setting)]
        scores = np.full((len(cells), splits), np.nan)
        for row, cell in zip(scores, cells, strict=True):
            for part in cell:
                row[list(part.scores)] = list(part.scores.values())
        tried = [[score for part in cell for score in part.scores.values()] for cell in cells]
        is_full = [cell[0].share == 1 for cell in cells] & ~np.isnan(scores).any(1)
        if not is_full.any():
            raise ValueError("every setting's score is NaN on some split")
        means = np.where(is_full, scores.mean(1), [np.mean(some) for some in tried])
        ranked = np.where(is_full, means, -np.inf)
        statuses = [_worst(cell) for cell in cells]
        params = [{"C": cell[0].c, "gamma": cell[0].gamma} for cell in cells]
        params = [{name: it for name, it in own.items() if it is not None} for own in params]
        self.cv_results_: dict[str, Any] = {
            **{f"param_{name}": np.array([own[name] for own in params]) for name in params[0]},
            "params": params,
            **{f"split{number}_test_score": scores[:, number] for number in range(splits)},
            "mean_test_score": means,
            "std_test_score": np.array([np.std(some) for some in tried]),
            "rank_test_score": rankdata(-ranked, method="min").astype(np.int32),
            "is_full": is_full,
            "status": np.array(statuses),
        }
        aucs = np.array([np.mean([part.auc for part in cell]) for cell in cells])
        is_tied = np.isclose(ranked, ranked.max(), rtol=1e-12, atol=0)
        best = self.best_index_ = int(np.where(is_tied, aucs, -np.inf).argmax())
        self.best_params_, self.best_score_ = params[best], float(means[best])
        self.C_, self.gamma_ = cells[best][0].c, cells[best][0].gamma
        if short := sum(not Certificate(status).is_success for status in statuses):
            message = f"{short} of {len(cells)} settings stopped short: see cv_results_['status']"
            warn(message, ConvergenceWarning)


def _parts(
    gammas: list[float] | None, splits: int, workers: int
) -> list[tuple[list[float] | None, list[int]]]:
    """About two for each worker. The values of C stay together, since each solution starts the
    next, and so as far as they can do the splits, which share a table of distances."""
    wanted = 1 if workers == 1 else 2 * workers
    count = min(len(gammas or [0]), wanted)
    shares = np.array_split(np.arange(splits), max(1, min(splits, -(-wanted // count))))
    lines = [gammas and gammas[first::count] for first in range(count)]
    return [(line, share.tolist()) for line in lines for share in shares]


def _counted(rows: Data, counts: Data) -> Data:
    rows = np.sort(np.arange(len(counts))[rows])
    return flat(rows[counts[rows]], np.uintp)


def _values(given: Data) -> list[float] | None:
    return None if given is None else np.unique(flat(given)).tolist()


def _powers(unit: float, least: int, most: int) -> list[float]:
    return [unit * 4.0**power for power in range(least, most + 1)]


def _setting(trial: Trial) -> tuple[float, float]:
    return trial.c, trial.gamma or 0.0


def _worst(parts: list[Trial]) -> str:
    return min((part.status for part in parts), key=lambda status: Certificate(status).is_success)
