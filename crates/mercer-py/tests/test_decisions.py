"""Saving never changes a prediction, and what scikit-learn fits is fitted."""

import pickle
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import clone, datasets, svm
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_score

import mercer

WEIGHTS = [None, "balanced"]
ESTIMATORS = [
    *(
        clone(svc).set_params(class_weight=weights, probability=probability, break_ties=breaks_ties)
        for svc in (mercer.SVC(), mercer.NuSVC(nu=0.1))
        for weights in WEIGHTS
        for probability in (False, True)
        for breaks_ties in (False, True)
    ),
    mercer.SVCCV(Cs=[1, 4], gammas=[1], class_weight="balanced", probability=True),
    *(mercer.LinearSVC(class_weight=weights) for weights in WEIGHTS),
    *(mercer.Perceptron(class_weight=weights, fit_intercept=False) for weights in WEIGHTS),
    mercer.MLPClassifier(max_iter=5, random_state=0),
    mercer.MLPRegressor(max_iter=5, random_state=0),
    mercer.SVR(),
    mercer.NuSVR(),
    mercer.LinearSVR(),
    mercer.OneClassSVM(nu=0.1),
]


def noisy(classes: int) -> tuple[Any, Any, Any]:
    """Imbalanced classes that overlap, on which votes often tie; and other rows, one of them 0."""
    random = np.random.default_rng(0)
    x = random.normal(size=(700, 3))
    y = np.searchsorted([-1, 0.3, 0.8][: classes - 1], x[:, 0] / 3 + random.normal(size=700))
    x[-1] = 0
    return x[:200], y[:200], 2 * x[200:]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("classes", [2, 4])
def test_a_model_predicts_the_same_after_saving(
    estimator: Any, classes: int, tmp_path: Path
) -> None:
    x, y, new = noisy(classes)
    # NumPy sorts these labels as text, and Mercer as numbers.
    spelt = np.array(["10", "9", "100", "8"])[y] if hasattr(estimator, "decision_function") else y
    frames = [pd.DataFrame(rows, columns=["a", "b", "c"]) for rows in (x, new)]
    for (known, asked), labels, weights in [
        ((x, new), y, None),
        ((x, new), spelt, 1 + np.arange(len(y)) % 3),
        (frames, y, None),
    ]:
        model = clone(estimator).fit(known, labels, sample_weight=weights)
        model.save(tmp_path / "model")
        before, loaded = model.predict(asked), mercer.load(tmp_path / "model")
        for after in (loaded, pickle.loads(pickle.dumps(loaded))):
            assert_array_equal(after.predict(asked).astype(before.dtype), before)


@pytest.mark.parametrize("labels", [[0, 1, 2, 3], ["10", "9", "100", "8"]])
def test_tied_votes_go_as_in_scikit_learn(labels: list[Any]) -> None:
    x, y, new = noisy(4)
    y, answers = np.array(labels)[y], []
    for breaks_ties in (False, True):
        own: dict[str, Any] = dict(C=10, tol=1e-8, class_weight="balanced", break_ties=breaks_ties)
        answers.append(mercer.SVC(probability=True, **own).fit(x, y).predict(new))
        assert_array_equal(answers[-1], svm.SVC(**own).fit(x, y).predict(new))
    assert (answers[0] != answers[1]).any()


@pytest.mark.parametrize("breaks_ties", [False, True])
def test_a_search_scores_the_rule_that_its_winner_uses(breaks_ties: bool) -> None:
    x, y, _ = noisy(4)
    own: dict[str, Any] = {"tol": 1e-8, "break_ties": breaks_ties}
    search = mercer.SVCCV(Cs=[100], gammas=[0.5], **own).fit(x, y)
    plain = cross_val_score(svm.SVC(C=100, gamma=0.5, **own), x, y)
    assert search.best_score_ == pytest.approx(plain.mean())


def test_at_most_a_share_nu_of_the_training_rows_are_outliers() -> None:
    x = np.random.default_rng(0).normal(size=(200, 10))
    for rows, nu in [(x, 0.02), (x, 1e-6), (np.ones((5, 2)), 0.5)]:
        assert np.mean(mercer.OneClassSVM(nu=nu).fit_predict(rows) == -1) <= nu


def test_a_linear_kernel_on_timestamps_is_as_when_centred(tmp_path: Path) -> None:
    random = np.random.default_rng(0)
    near = np.c_[random.integers(-5000, 5000, 200), random.normal(size=200)]
    y, far = near @ [1e-3, 1] + random.normal(size=200) / 3, near + np.array([1.7e9, 0])
    for kind, target in [(mercer.SVR, y), (mercer.NuSVR, y), (mercer.SVC, y > 0)]:
        model, centred = (kind(kernel="linear").fit(x, target) for x in (far, near))
        assert model.score(far, target) == pytest.approx(centred.score(near, target), abs=0.01)
        assert_array_equal(model.support_vectors_, far[model.support_])
        scores = getattr(model, "decision_function", model.predict)(far)
        assert_allclose(far @ model.coef_[0] + model.intercept_, scores, atol=1e-4)
        model.save(tmp_path / "model")
        assert_array_equal(mercer.load(tmp_path / "model").predict(far), model.predict(far))


def test_crammer_and_singer_learn_raw_wine() -> None:
    x, y = datasets.load_wine(return_X_y=True)
    for seed in range(3):
        model = mercer.LinearSVC(multi_class="crammer_singer", random_state=seed).fit(x, y)
        assert model.score(x, y) > 0.98


def test_an_infinite_c_and_a_boundless_cache_fit_as_in_scikit_learn() -> None:
    x = np.linspace(0, 6, 30)[:, None]
    y = np.sin(x[:, 0])
    own: dict[str, Any] = {"C": np.inf, "tol": 1e-7}
    found = mercer.SVR(cache_size=1e15, **own).fit(x, y).predict(x)
    assert_allclose(found, svm.SVR(**own).fit(x, y).predict(x), atol=1e-4)


def test_a_kernel_that_is_nearly_symmetric_is_taken_and_any_other_refused() -> None:
    x, y, _ = noisy(2)
    kernel = rbf_kernel(x)
    rough = kernel + 1e-5 * np.random.default_rng(0).normal(size=kernel.shape)
    model, exact = (mercer.SVC(kernel="precomputed").fit(it, y) for it in (rough, kernel))
    assert_allclose(model.decision_function(kernel), exact.decision_function(kernel), atol=1e-2)
    mercer.SVCCV(kernel="precomputed", Cs=[1, 2]).fit(rough, y)
    with pytest.raises(ValueError, match="symmetric"):
        mercer.SVC(kernel="precomputed").fit(kernel[::-1], y)


@pytest.mark.parametrize("class_weight", WEIGHTS)
def test_a_bootstrap_sample_may_miss_a_class(class_weight: str | None) -> None:
    x, y = np.random.default_rng(0).normal(size=(150, 3)), np.arange(150) < 2
    x[y] += 6
    linear = mercer.LinearSVC(class_weight=class_weight)
    assert BaggingClassifier(linear, 40, random_state=0).fit(x, y).score(x, y) == 1
    lone = linear.fit(x, y, sample_weight=~y)
    assert list(lone.classes_) == [False, True] and not lone.predict(x).any()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_early_stopping_keeps_the_best_weights_of_a_network_that_diverges(dtype: Any) -> None:
    x, y = datasets.load_iris(return_X_y=True)
    own: dict[str, Any] = dict(activation="identity", solver="sgd", learning_rate_init=1)
    model = mercer.MLPRegressor(early_stopping=True, random_state=0, **own)
    with pytest.warns(ConvergenceWarning, match="not_finite"):
        model.fit(x.astype(dtype), y)
    assert np.isfinite(model.predict(x)).all()
    with warnings.catch_warnings(action="ignore"), pytest.raises(ValueError, match="finite"):
        mercer.MLPRegressor(random_state=0, **own).fit(x.astype(dtype), y)
