"""Rosenblatt's perceptron."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy import sparse
from sklearn import linear_model
from sklearn.model_selection import StratifiedShuffleSplit

from . import _mercer, _threads
from ._arrays import Data, Floats, Rows, flat
from ._estimator import RandomState, seed_of
from ._examples import ClassWeight, class_weights, classified, row_weights, stream_classes
from ._linear import LinearClassifier

# scikit-learn slows b on sparse data, where every mistake moves it and few move any one weight.
_SPARSE_BIAS_RATE = 0.01


@dataclass(frozen=True)
class Steps:
    class_weights: list[float]
    bias_rate: float
    start: Floats | None
    patience: tuple[int, float] | None
    held_out: Rows


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(LinearClassifier):
    """A perceptron, with the parameters and attributes of `sklearn.linear_model.Perceptron`.

    It has no `penalty`. `certificate_` says whether it separates the training rows.
    """

    _parameter_constraints = linear_model.Perceptron._parameter_constraints
    penalty: str | None = None
    alpha: float = 1e-4
    l1_ratio: float = 0.15
    fit_intercept: bool = True
    max_iter: int = 1000
    tol: float | None = 1e-3
    shuffle: bool = True
    verbose: int = 0
    eta0: float = 1.0
    n_jobs: int | None = None
    random_state: RandomState = 0
    early_stopping: bool = False
    validation_fraction: float = 0.1
    n_iter_no_change: int = 5
    class_weight: ClassWeight = None
    warm_start: bool = False

    def fit(
        self,
        X: Data,
        y: Data,
        coef_init: Data = None,
        intercept_init: Data = None,
        sample_weight: Data = None,
    ) -> Self:
        """Makes passes until one has no mistake, or until the loss stops falling."""
        self._check_settings()
        if self.warm_start and self.__sklearn_is_fitted__():
            coef_init = self._planes()[0] if coef_init is None else coef_init
            intercept_init = self.intercept_ if intercept_init is None else intercept_init
        x, y = self._checked(X, y)
        self.t_ = 1.0
        self._learn(x, y, None, sample_weight, (coef_init, intercept_init), is_partial=False)
        if self.tol is not None and self.n_iter_ == self.max_iter:
            self._warn_if_short("It was still improving: raise max_iter.")
        return self

    def partial_fit(
        self, X: Data, y: Data, classes: Data = None, sample_weight: Data = None
    ) -> Self:
        """Makes one more pass, over these rows. The first call must name all the `classes`."""
        self._check_settings()
        if self.early_stopping or self.class_weight == "balanced":
            raise ValueError("partial_fit has neither early_stopping nor class_weight='balanced'")
        is_first = not self.__sklearn_is_fitted__()
        classes = stream_classes(classes, None if is_first else self.classes_)
        x, y = self._checked(X, y, reset=is_first)
        if not np.isin(y, classes).all():
            raise ValueError(f"y has labels that are not among the classes {classes}")
        self.t_ = 1.0 if is_first else self.t_
        start = (None, None) if is_first else self._planes()
        self._learn(x, y, classes, sample_weight, start, is_partial=True)
        return self

    def _check_settings(self) -> None:
        self._validate_params()
        if self.penalty is not None:
            raise ValueError("Mercer's perceptron has no penalty: LinearSVC has 'l1' and 'l2'")

    def _learn(
        self,
        x: Data,
        y: Data,
        classes: Data,
        sample_weight: Data,
        start: tuple[Data, Data],
        *,
        is_partial: bool,
    ) -> None:
        examples, labels = classified(x, y, row_weights(sample_weight, x), classes)
        order = np.searchsorted(np.sort(labels), labels)
        factors = class_weights(self.class_weight, np.sort(labels), y)
        seed, held_out = seed_of(self.random_state), np.empty(0)
        if self.early_stopping:
            split = StratifiedShuffleSplit(1, test_size=self.validation_fraction, random_state=seed)
            held_out = np.sort(next(split.split(y, y))[1])
        steps = Steps(
            class_weights=factors[order].tolist(),
            bias_rate=self.fit_intercept * (_SPARSE_BIAS_RATE if sparse.issparse(x) else 1.0),
            start=_start(*start, order, x.shape[1]),
            patience=None if self.tol is None else (self.n_iter_no_change, self.tol),
            held_out=flat(held_out, np.uintp),
        )
        passes = 1 if is_partial else self.max_iter
        settings: dict[str, Any] = {"model": "perceptron", "learning_rate": self.eta0}
        settings |= {"epochs": passes, "shuffle": self.shuffle, "seed": seed}
        pool = _threads.pool(None if self.n_jobs is None else effective_n_jobs(self.n_jobs))
        self._set_model(_mercer.fit(pool, examples, settings, steps), labels)
        self.n_iter_: int = self._model.facts["passes"]
        self.t_ += self.n_iter_ * len(y)


def _start(weights: Data, biases: Data, order: Data, width: int) -> Floats | None:
    """Each machine's w and b, for the classes in Mercer's `order`."""
    if weights is None and biases is None:
        return None
    planes = np.zeros((len(order) if len(order) > 2 else 1, width + 1))
    for part, given in ((planes[:, :-1], weights), (planes[:, -1], biases)):
        if given is not None:
            if np.squeeze(given).shape != part.squeeze().shape:
                raise ValueError(f"the start has the shape {np.shape(given)}, not {part.shape}")
            part[...] = np.reshape(given, part.shape)
    return flat(planes[order] if len(order) > 2 else planes * (1 if order[0] == 0 else -1))
