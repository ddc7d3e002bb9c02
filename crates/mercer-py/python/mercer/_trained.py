"""A native model, with its classes in NumPy's order and its numbers in arrays."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _mercer
from ._arrays import Data, Floats
from ._threads import pool


@dataclass(frozen=True)
class Certificate:
    """Why the solver stopped, and how far from the optimum it is.

    A figure is None if the model has no such thing, or if it is not finite.
    """

    status: str
    """"optimal", "stationary" or "trained" for a success, or else what stopped it short."""
    primal_objective: float | None = None
    """On a convex problem, the optimum is at most this."""
    dual_objective: float | None = None
    """And at least this."""
    duality_gap: float | None = None
    kkt_violation: float | None = None
    """What a kernel SVM's `tol` bounds."""
    relative_gap: float | None = None
    """What a linear SVM's `tol` bounds."""
    unseparated_rows: int | None = None
    """Training rows that a perceptron does not have strictly on their own side."""
    geometric_margin: float | None = None

    @property
    def is_success(self) -> bool:
        return self.status in ("optimal", "stationary", "trained")

    def __repr__(self) -> str:
        known = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"Certificate({', '.join(known)})"


class Trained:
    """`labels` has the user's own value for each of the native model's class names."""

    def __init__(self, native: _mercer.Model, labels: NDArray[Any], file: bytes = b"") -> None:
        self.native, self.labels = native, labels
        self.facts: dict[str, Any] = json.loads(native.summary())
        # Mercer cannot write another program's model, so a pickle needs the file that it came from.
        self._file = b"" if "status" in self.facts else file
        present = labels[np.isin(native.class_names(), native.classes())]
        self.order = np.argsort(present)
        """The native place of each of `classes`."""
        self.classes = present[self.order]
        self.is_reordered = bool((np.diff(self.order) < 0).any())
        self._ruled: dict[bool, _mercer.Model] = {}
        self.layout: Any = None
        """Where an estimator keeps its coefficients, once it has laid them out."""

    def __reduce__(self) -> tuple[Any, ...]:
        # As an array, which joblib shares among its processes.
        file = np.frombuffer(self._file or self.native.to_bytes(), np.uint8)
        return self._restore, (file, self.labels)

    @classmethod
    def _restore(cls, file: NDArray[np.uint8], labels: NDArray[Any]) -> Self:
        contents = file.tobytes()
        return cls(_mercer.Model.from_bytes(pool(), contents), labels, contents)

    @property
    def certificate(self) -> Certificate:
        objective = self.facts.get("objective")
        known = {**self.facts, "dual_objective": None if objective is None else 0 - objective}
        names = [field.name for field in fields(Certificate)]
        return Certificate(**{name: known[name] for name in names if name in known})

    @cached_property
    def places(self) -> tuple[NDArray[np.intp], Floats]:
        """For each function of `classes`, the native one and the sign that it needs."""
        count = len(self.order)
        if count == 0:
            return np.zeros(1, np.intp), np.ones(1)
        if count > 2 and not self.native.scores_pairs():
            return self.order, np.ones(count)
        earlier, later = np.triu_indices(count, 1)
        numbers = np.zeros((count, count), np.intp)
        numbers[earlier, later] = numbers[later, earlier] = np.arange(len(earlier))
        earlier, later = self.order[earlier], self.order[later]
        return numbers[earlier, later], np.where(earlier < later, 1.0, -1.0)

    def scores(self, outputs: Floats) -> Floats:
        """A column for each class, or for each pair of them and positive for its later one."""
        places, signs = self.places
        scores = outputs.reshape(-1, len(places))
        return scores[:, places] * signs if self.is_reordered else scores

    def decisions(self, outputs: Floats) -> Floats:
        """As scikit-learn's `decision_function` has them by default."""
        scores, count = self.scores(outputs), len(self.classes)
        if scores.shape[1] == 1:
            return scores[:, 0]
        if not self.native.scores_pairs():
            return scores
        one = sparse.eye_array(count, format="csr")
        earlier, later = np.triu_indices(count, 1)
        sides = one[later] - one[earlier]
        wins, leads = (scores > 0) @ sides + np.arange(count)[::-1], scores @ sides
        return np.asarray(wins + leads / (3 * (1 + np.abs(leads))))

    def probabilities(self, outputs: Floats) -> Floats:
        return outputs.reshape(-1, len(self.order))[:, self.order]

    def deciding_by_scores(self, *, breaks_ties: bool = False) -> _mercer.Model:
        """With scikit-learn's rule, in which ties go to the first of `classes`."""
        if breaks_ties not in self._ruled:
            ruled = self.native.deciding_by_scores(self.order.tolist(), breaks_ties)
            self._ruled[breaks_ties] = ruled
        return self._ruled[breaks_ties]

    def predicted_labels(self, outputs: Floats) -> NDArray[Any]:
        return self.labels[outputs.astype(np.intp)]

    def functions(self, width: int, *, is_dual: bool = False) -> tuple[Data, Floats]:
        """In the order of `scores`: sparse rows of coefficients or weights, and each one's b."""
        (terms, biases), (places, signs) = self.native.functions(pool(), is_dual), self.places
        rows = compressed(terms, width)[places]
        rows.data *= np.repeat(signs, np.diff(rows.indptr))
        return rows, np.array(biases)[places] * signs


def compressed(parts: tuple[Floats, Data, Data], width: int) -> Data:
    values, columns, starts = parts[0], parts[1].astype(np.intp), parts[2].astype(np.intp)
    return sparse.csr_array((values, columns, starts), (len(starts) - 1, width))
