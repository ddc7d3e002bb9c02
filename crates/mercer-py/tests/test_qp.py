"""Quadratic programs with known answers."""

from typing import Any

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import Bounds, linprog
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning

import samples
from mercer import solve_qp


@pytest.mark.parametrize("form", [np.array, sparse.csc_array])
def test_a_corner_whose_multiplier_is_zero(form: Any) -> None:
    P, A = form([[2, 0], [0, 4]]), form([[1, 1]])
    found = solve_qp(P, [-2, 0], A=A, lower=1, upper=1, bounds=(0, None))
    assert (found.status, found.proof) == ("optimal", None) and found.objective == pytest.approx(-1)
    np.testing.assert_allclose(found.x, [1, 0], atol=1e-9)


def test_an_svms_dual_has_its_coefficients_and_its_b() -> None:
    x, y = samples.classes(2)
    y = 2 * y - 1
    P = np.triu(x @ x.T * np.outer(y, y))
    found = solve_qp(P, -np.ones(120), A=[y], lower=0, upper=0, bounds=(0, 1))
    model = svm.SVC(kernel="linear", tol=1e-9).fit(x, y)
    np.testing.assert_allclose((found.x * y) @ x, model.coef_[0], atol=1e-4)
    np.testing.assert_allclose(found.y, model.intercept_, atol=1e-4)


def test_a_linear_program() -> None:
    A, q, bounds = [[1, 2], [3, 1]], [-1, -1], ([0, None], [1, 5])
    found = solve_qp(None, q, A=A, upper=[4, 6], bounds=bounds)
    np.testing.assert_allclose(found.x, linprog(q, A, [4, 6], bounds=[(0, 1), (None, 5)]).x)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_bounds_come_as_two_sides_or_as_scipys_pairs(size: int) -> None:
    pairs = [(low, None) for low in range(size)]
    lows = np.arange(size)
    for bounds in [pairs, (list(lows), [None] * size), [lows, lows + 9], Bounds(lows, np.inf)]:
        np.testing.assert_allclose(solve_qp(np.eye(size), [10] * size, bounds=bounds).x, lows)


@pytest.mark.parametrize("form", [np.array, list, lambda rows: tuple(map(tuple, rows))])
def test_two_by_two_bounds_that_could_be_either_are_refused(form: Any) -> None:
    with pytest.raises(ValueError, match="ambiguous"):
        solve_qp(np.eye(2), [10, 10], bounds=form([[0, 5], [1, 9]]))


def test_no_optimum_comes_with_a_warning_and_a_proof() -> None:
    with pytest.warns(ConvergenceWarning, match="infeasible"):
        proof = solve_qp([[1]], [0], A=[[1]], upper=0, bounds=(1e-4, None)).proof
    assert proof and proof["y"][0] == pytest.approx(-proof["z"][0]) and proof["y"][0] > 0
    with pytest.warns(ConvergenceWarning, match="unbounded"):
        proof = solve_qp(None, [-2], bounds=(0, None)).proof
    assert proof and proof["direction"] == pytest.approx([0.5])


def test_bad_programs_are_refused() -> None:
    with pytest.raises(ValueError, match="semi-definite"):
        solve_qp([[1, 0], [0, -1]], [0, 0])
    with pytest.raises(ValueError, match="need A"):
        solve_qp([[1]], [0], lower=[1])
    with pytest.raises(ValueError, match="bounds of x"):
        solve_qp([[1]], [0], bounds=([0, 0], 1))
