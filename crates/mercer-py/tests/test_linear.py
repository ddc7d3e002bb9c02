"""The linear SVMs and the perceptron give scikit-learn's weights."""

from typing import Any

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model, svm
from sklearn.exceptions import ConvergenceWarning

import mercer
import samples


def agree(ours: Any, theirs: Any, x: Any, within: float) -> None:
    method = "decision_function" if hasattr(theirs, "classes_") else "predict"
    np.testing.assert_allclose(ours.coef_, theirs.coef_, rtol=0, atol=within, strict=True)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, rtol=0, atol=within)
    found, expected = getattr(ours, method)(x), getattr(theirs, method)(x)
    np.testing.assert_allclose(found, expected, rtol=0, atol=within, strict=True)


# One tolerance is on the gap, and the other on the gradient.
TIGHT = {mercer: 1e-12, svm: 1e-7}
SHARED = {"max_iter": 200_000, "random_state": 0, "C": 0.1}


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"dual": True, "fit_intercept": False},
        {"loss": "hinge", "intercept_scaling": 5},
        {"penalty": "l1", "class_weight": "balanced"},
        {"class_weight": {0: 4}},
        {"multi_class": "crammer_singer"},
    ],
    ids=str,
)
def test_classifiers(settings: dict[str, Any], count: int) -> None:
    x, y = samples.classes(count)
    weights = None if "multi_class" in settings else samples.weights()
    ours, theirs = (
        it.LinearSVC(tol=tol, **SHARED, **settings).fit(x, y, weights) for it, tol in TIGHT.items()
    )
    agree(ours, theirs, x, 1e-4)


@pytest.mark.parametrize("loss", ["epsilon_insensitive", "squared_epsilon_insensitive"])
def test_regression(loss: str) -> None:
    x, y = samples.numbers()
    ours, theirs = (
        it.LinearSVR(tol=tol, **SHARED, loss=loss, epsilon=0.1).fit(x, y, samples.weights())
        for it, tol in TIGHT.items()
    )
    agree(ours, theirs, x, 1e-4)


def test_stopping_short_is_a_warning() -> None:
    with pytest.warns(ConvergenceWarning, match="iteration_limit"):
        mercer.LinearSVC(loss="hinge", max_iter=1).fit(*samples.classes())
    with pytest.warns(ConvergenceWarning, match="iteration_limit"):
        mercer.Perceptron(max_iter=2).fit(*samples.classes())


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("count", [2, 11])
@pytest.mark.parametrize(
    "settings",
    [{}, {"eta0": 2.5, "fit_intercept": False}, {"class_weight": "balanced", "tol": None}],
    ids=str,
)
def test_a_perceptron_takes_the_same_steps(settings: dict[str, Any], count: int, form: Any) -> None:
    x, y = samples.classes(count)
    ours, theirs = (
        it.Perceptron(shuffle=False, **settings).fit(form(x), y, sample_weight=samples.weights())
        for it in (mercer, linear_model)
    )
    agree(ours, theirs, x, 1e-8)
    assert (ours.n_iter_, ours.t_) == (theirs.n_iter_, theirs.t_)
    assert not ours.certificate_.is_success and ours.certificate_.unseparated_rows > 0


@pytest.mark.parametrize("names", [["10", "9"], ["10", "9", "2"]])
def test_a_perceptron_goes_on_where_it_stopped(names: list[str]) -> None:
    x, y = samples.classes(len(names))
    y = np.array(names)[y]
    both = [it.Perceptron(shuffle=False, warm_start=True) for it in (mercer, linear_model)]
    for model in both:
        for rows in (slice(0, 1), slice(1, 70), slice(70, None)):
            model.partial_fit(x[rows], y[rows], classes=names)
    agree(both[0], both[1], x, 1e-8)
    agree(both[0].fit(x, y), both[1].fit(x, y), x, 1e-8)


def test_rows_that_judge_a_perceptron_do_not_teach_it() -> None:
    # Each row has a feature of its own, whose weight moves only if that row teaches.
    model = mercer.Perceptron(early_stopping=True, validation_fraction=0.25, fit_intercept=False)
    assert np.count_nonzero(model.fit(np.eye(40), [0, 1] * 20).coef_) == 30


def test_what_cannot_be_honoured_is_refused() -> None:
    x, y = samples.classes()
    with pytest.raises(ValueError, match="no penalty"):
        mercer.Perceptron(penalty="l2").fit(x, y)
    with pytest.raises(ValueError, match="L2 penalty"):
        mercer.LinearSVC(penalty="l1", multi_class="crammer_singer").fit(x, y)
    with pytest.raises(ValueError, match="read-only"):
        mercer.LinearSVC().fit(x, y).coef_[0] = 0
