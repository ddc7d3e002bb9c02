"""Training a multi-layer perceptron: the passes, the rate, and when to stop."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split
from sklearn.utils import check_random_state

from . import _mercer
from ._arrays import Data, Floats, Matrix, flat
from ._estimator import RandomState
from ._examples import row_weights
from ._layers import Layers
from ._threads import pool
from ._trained import Certificate

Validation: TypeAlias = tuple[Matrix, Data, Floats]

_USUAL_BATCH = 200
_LEAST_RATE = 1e-6


@dataclass(frozen=True)
class Objective:
    x: Matrix
    targets: Floats
    weights: Floats
    penalty: float


@dataclass(eq=False, repr=False, kw_only=True)
class BaseMLP(Layers):
    solver: str = "adam"
    alpha: float = 1e-4
    batch_size: int | str = "auto"
    learning_rate: str = "constant"
    learning_rate_init: float = 1e-3
    power_t: float = 0.5
    max_iter: int = 200
    shuffle: bool = True
    random_state: RandomState = None
    tol: float = 1e-4
    verbose: int = False
    warm_start: bool = False
    momentum: float = 0.9
    nesterovs_momentum: bool = True
    early_stopping: bool = False
    validation_fraction: float = 0.1
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    n_iter_no_change: float = 10
    max_fun: int = 15_000

    def _validation_score(self, outputs: Floats, y: Data, weights: Floats) -> float:
        """The score of held-out rows."""
        raise NotImplementedError

    def _data(self, X: Data, y: Data, *, is_partial: bool) -> tuple[Data, Data]:
        self._validate_params()
        if is_partial and self.early_stopping:
            raise ValueError("partial_fit has no early_stopping")
        goes_on = self.__sklearn_is_fitted__() and (is_partial or self.warm_start)
        return self._checked(X, y, reset=not goes_on, multi_output=True, ensure_all_finite=True)

    def _learn(
        self, x: Data, y: Data, targets: Data, sample_weight: Data, *, is_partial: bool
    ) -> None:
        """`targets` has a column for each output."""
        random, weights = check_random_state(self.random_state), row_weights(sample_weight, x)
        if not self.__sklearn_is_fitted__():
            self._start((x.shape[1], targets.shape[1]), x.dtype, random)
            self._start_records()
        elif targets.shape[1] != self.n_outputs_:
            raise ValueError(f"y has {targets.shape[1]} outputs, not {self.n_outputs_} as before")
        self._training = (x.shape[0], weights is not None)
        weights = np.ones(x.shape[0]) if weights is None else weights
        is_binary = self.out_activation_ == "logistic" and targets.shape[1] == 1
        own = targets.argmax(1) if self.out_activation_ == "softmax" else targets
        objective = Objective(Matrix.of(x), flat(own), weights, self.alpha)
        network = self._network()

        if self.solver == "lbfgs":
            ending = network.minimise(pool(), objective, self.tol, self.max_iter, self.max_fun)
            status, self.loss_, self.n_iter_ = ending
            self._keep(network)
        else:
            rows, validation = np.arange(x.shape[0]), None
            if self.early_stopping:
                share, strata = self.validation_fraction, targets if is_binary else None
                rows, held = train_test_split(
                    rows, test_size=share, stratify=strata, random_state=random
                )
                if len(held) < 2:
                    raise ValueError("early_stopping needs two rows: raise validation_fraction")
                validation = (Matrix.of(x[held]), y[held], weights[held])
            status = self._descend(network, objective, rows, validation, random, is_partial)
        self._set_certificate(Certificate(status))
        if status == "not_finite":
            self._warn_if_short("It kept its best weights. Scale the data, or lower the rate.")
        elif not is_partial:
            self._warn_if_short()

    def _start_records(self) -> None:
        self.t_, self._stalls = 0, 0
        self._state: _mercer.OptimiserState | None = None
        self.loss_curve_: list[float] = []
        self.best_loss_ = None if self.early_stopping else np.inf
        self.validation_scores_: list[float] | None = [] if self.early_stopping else None
        self.best_validation_score_ = -np.inf if self.early_stopping else None
        self._best = (self.coefs_, self.intercepts_) if self.early_stopping else None

    def _descend(
        self,
        network: _mercer.Network,
        objective: Objective,
        rows: NDArray[Any],
        validation: Validation | None,
        random: np.random.RandomState,
        is_partial: bool,
    ) -> str:
        """Makes passes over `rows`, and returns the status."""
        if self._state is None or not is_partial:
            adam = _mercer.OptimiserState.adam((self.beta_1, self.beta_2), self.epsilon)
            sgd = _mercer.OptimiserState.sgd(self.momentum, self.nesterovs_momentum)
            self._state = adam if self.solver == "adam" else sgd
            self._rate = self.learning_rate_init
        schedule = self.learning_rate if self.solver == "sgd" else "constant"
        size = _USUAL_BATCH if isinstance(self.batch_size, str) else self.batch_size
        status, self.n_iter_ = "iteration_limit", 0
        while status != "trained" and self.n_iter_ < (1 if is_partial else self.max_iter):
            rows = rows[random.permutation(len(rows))] if self.shuffle else rows
            order = flat(rows, np.uintp)
            state, rate = self._state, self._rate
            self.loss_ = network.train_epoch(pool(), objective, order, size, state, rate)
            self.n_iter_, self.t_ = self.n_iter_ + 1, self.t_ + len(rows)
            self.loss_curve_.append(self.loss_)
            if self.verbose:
                print(f"Pass {self.n_iter_}: loss {self.loss_:.8f}")
            try:
                self._keep(network)
                outputs = None if validation is None else self._outputs(validation[0])
            except ValueError:
                # The weights or their outputs have overflowed. Early stopping has earlier ones.
                if validation is None:
                    raise
                self.validation_scores_ = [*(self.validation_scores_ or []), np.nan]
                status = "not_finite"
                break
            self._stalls = 0 if self._has_improved(outputs, validation) else self._stalls + 1
            if schedule == "invscaling":
                self._rate = self.learning_rate_init / (self.t_ + 1) ** self.power_t
            if self._stalls > self.n_iter_no_change:
                if schedule == "adaptive" and self._rate > _LEAST_RATE:
                    self._rate, self._stalls = self._rate / 5, 0
                else:
                    status = "trained"
        if validation is not None and self._best is not None:
            self.coefs_, self.intercepts_ = self._best
        return status

    def _has_improved(self, outputs: Floats | None, validation: Validation | None) -> bool:
        if outputs is None or validation is None:
            best = np.inf if self.best_loss_ is None else self.best_loss_
            self.best_loss_ = min(best, self.loss_)
            return self.loss_ <= best - self.tol
        best = -np.inf if self.best_validation_score_ is None else self.best_validation_score_
        with np.errstate(over="ignore", invalid="ignore"):
            score = self._validation_score(outputs, *validation[1:])
        self.validation_scores_ = [*(self.validation_scores_ or []), score]
        if score > best:
            self.best_validation_score_, self._best = score, (self.coefs_, self.intercepts_)
        return score >= best + self.tol

    def _saved(self, network: _mercer.Network, classes: list[str]) -> _mercer.Model:
        status = self.certificate_.status
        return network.to_model(classes, status, *self._training, self.loss_curve_)
