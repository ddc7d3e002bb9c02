"""The native module. Whatever takes a `Pool` runs on its threads, with the GIL released."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from ._arrays import Examples, Floats, Matrix, Output, Rows
from ._frame import Column
from ._network import Objective
from ._perceptron import Steps
from ._qp import Program
from ._raw import RawExamples
from ._search_part import SearchPart

VERSION: str

@final
class Pool:
    def __new__(cls, threads: int) -> Self: ...

@final
class Model:
    @staticmethod
    def from_bytes(pool: Pool, bytes: bytes) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: str | PathLike[str]) -> None: ...
    def with_columns(self, columns: Sequence[tuple[str, float]], target: str | None) -> Model: ...
    def with_text_labels(self) -> Model: ...
    def has_text_labels(self) -> bool: ...
    def deciding_by_scores(self, precedence: Sequence[int], breaks_ties: bool) -> Model:
        """The same classifier with scikit-learn's rule. Ties go to the first of these places."""
    def predict(self, pool: Pool, output: Output, x: Matrix) -> Floats: ...
    def predict_table(
        self, pool: Pool, output: Output, header: list[str] | None, columns: list[Column]
    ) -> tuple[Floats, list[str]]:
        """Also returns any warnings."""
    def with_threshold(self, threshold: float) -> Model: ...
    def intervals(self, predictions: Floats, coverage: float) -> Floats:
        """The lower and the upper end for each."""
    def report(self, pool: Pool, title: str, examples: RawExamples | None) -> str: ...
    def columns(self) -> list[tuple[str, str]]:
        """Each one's name, and what it was taken for."""
    def summary(self) -> str: ...
    def class_names(self) -> list[str]: ...
    def classes(self) -> list[str]: ...
    def reads_tables(self) -> bool: ...
    def scores_pairs(self) -> bool: ...
    def has_probabilities(self) -> bool: ...
    def iterations(self) -> list[int]: ...
    def support(self) -> Rows: ...
    def support_vectors(self) -> tuple[Floats, Rows, Rows]:
        """Compressed rows: values, columns and starts."""
    def functions(self, pool: Pool, is_dual: bool) -> tuple[tuple[Floats, Rows, Rows], list[float]]:
        """Each function's coefficients by training row if `is_dual`, or else its w; and its b."""

@final
class OptimiserState:
    def __new__(cls, bytes: bytes) -> Self: ...
    def __getnewargs__(self) -> tuple[bytes]: ...
    @staticmethod
    def sgd(momentum: float, is_nesterov: bool) -> OptimiserState: ...
    @staticmethod
    def adam(betas: Sequence[float], epsilon: float) -> OptimiserState: ...

@final
class Network:
    def __new__(
        cls, widths: Sequence[int], activation: str, link: str, weights: NDArray[Any]
    ) -> Self: ...
    def weights(self) -> NDArray[Any]: ...
    def outputs(self, pool: Pool, x: Matrix) -> Floats: ...
    def train_epoch(
        self,
        pool: Pool,
        objective: Objective,
        order: Rows,
        batch_size: int,
        state: OptimiserState,
        rate: float,
    ) -> float: ...
    def minimise(
        self, pool: Pool, objective: Objective, tolerance: float, most_steps: int, most_calls: int
    ) -> tuple[str, float, int]:
        """Returns the status, the objective and the number of steps."""
    def to_model(
        self, classes: list[str], status: str, rows: int, is_weighted: bool, losses: list[float]
    ) -> Model: ...

def class_numbers(names: list[str]) -> list[int]:
    """Each name's place in Mercer's order, which takes a name that spells a number as that."""

def fit(
    pool: Pool, examples: Examples, settings: dict[str, Any], steps: Steps | None = None
) -> Model: ...
def fit_raw(
    pool: Pool,
    examples: RawExamples,
    settings: dict[str, Any],
    numeric: list[str],
    categorical: list[str],
    text: list[str],
) -> tuple[Model, str, list[str]]:
    """Also returns the out-of-fold scores as JSON, and any warnings."""

def search(
    pool: Pool,
    examples: Examples,
    settings: dict[str, Any],
    search_part: SearchPart,
    score_trial: Callable[[float, float | None, NDArray[np.uint32], Floats], float],
) -> str:
    """`score_trial` gets the classes and scores that a C and γ gave. Returns the trials as JSON."""

def solve_qp(
    pool: Pool, program: Program, tolerance: float, iterations: int | None, seconds: float | None
) -> dict[str, Any]: ...
