"""Convex quadratic and linear programs."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array

from . import _mercer
from ._arrays import FORM, Data, Floats, Matrix, flat
from ._threads import pool


@dataclass(frozen=True)
class Program:
    quadratic: Matrix
    linear: Floats
    rows: Matrix
    bounds: list[Floats]


@dataclass(frozen=True)
class Solution:
    """What `solve_qp` found. At the optimum, Px + q + Aᵀy + z = 0."""

    status: str
    """"optimal", "stationary", "infeasible", "unbounded", or the limit that stopped it."""
    x: Floats
    y: Floats
    """The rows' multipliers: positive at an upper bound, and negative at a lower one."""
    z: Floats
    """Those of the bounds on x."""
    objective: float
    primal_residual: float
    dual_residual: float
    duality_gap: float
    iterations: int
    proof: dict[str, Any] | None
    """Why there is no optimum: Farkas's `y` and `z`, a `direction`, or which bounds `crossed`."""


def solve_qp(
    P: Data,
    q: Data,
    *,
    A: Data = None,
    lower: Data = -np.inf,
    upper: Data = np.inf,
    bounds: Data = (-np.inf, np.inf),
    tol: float = 1e-8,
    max_iter: int | None = None,
    time_limit: float | None = None,
) -> Solution:
    """Minimises ½xᵀPx + qᵀx subject to lower ≤ Ax ≤ upper and bounds[0] ≤ x ≤ bounds[1].

    P is positive semi-definite, and given whole, as one triangle, or as None for a linear program.
    Matrices are dense or sparse. A bound is one number for all, or one for each, and None is no
    bound. `bounds` may also be SciPy's list of (low, high) pairs, or its `Bounds`. `time_limit` is
    in seconds. Any status but "optimal" comes with a `ConvergenceWarning`.
    """
    q = check_array(q, ensure_2d=False, input_name="q")
    if q.size != max(q.shape):
        raise ValueError(f"q must be a vector, and has the shape {q.shape}")
    size = q.size
    if A is None and (np.isfinite(_sides((lower, upper), 1)).any()):
        raise ValueError("lower and upper bound Ax, so they need A; `bounds` are for x itself")
    quadratic, rows = _matrix(P, (size, size)), _matrix(A, (0, size))
    sides = _sides((lower, upper), rows.shape[0]) + _sides(_as_sides(bounds, size), size)
    program = Program(quadratic, flat(q), rows, sides)
    solution = Solution(**_mercer.solve_qp(pool(), program, tol, max_iter, time_limit))
    if solution.status != "optimal":
        message = f"solve_qp found no optimum: its status is {solution.status!r}"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return solution


def _matrix(given: Data, if_none: tuple[int, int]) -> Matrix:
    given = sparse.csr_array(if_none) if given is None else given
    return Matrix.of(check_array(given, ensure_min_samples=0, **FORM))


def _as_sides(bounds: Data, size: int) -> tuple[Data, Data]:
    """The lower and the upper bounds, from those two or from a pair for each variable."""
    if hasattr(bounds, "lb"):
        return np.squeeze(bounds.lb), np.squeeze(bounds.ub)
    parts = list(bounds) if np.iterable(bounds) else []
    are_pairs = len(parts) == size and all(np.shape(part) == (2,) for part in parts)
    are_sides = len(parts) == 2
    if are_pairs and are_sides:
        # With two variables the shapes agree, and only the types tell the forms apart.
        kinds = {type(part) for part in parts}
        are_pairs = isinstance(bounds, list) and kinds == {tuple}
        are_sides = (isinstance(bounds, tuple) and tuple not in kinds) or (
            isinstance(bounds, list) and kinds == {np.ndarray}
        )
    if are_pairs:
        return [low for low, _ in parts], [high for _, high in parts]
    if are_sides:
        return parts[0], parts[1]
    raise ValueError(
        "bounds is ambiguous or of the wrong shape: give a tuple of two lists, ([lows], [highs]),"
        " or a list with a tuple for each variable, [(low, high), …]"
    )


def _sides(given: tuple[Data, Data], count: int) -> list[Floats]:
    def side(bound: Data, none: float) -> Floats:
        values = np.asarray(bound)
        values = np.where(np.equal(values, np.array(None)), none, values).astype(np.float64)
        return np.full(count, values) if values.ndim == 0 else flat(values)

    return [side(bound, none) for bound, none in zip(given, (-np.inf, np.inf), strict=True)]
