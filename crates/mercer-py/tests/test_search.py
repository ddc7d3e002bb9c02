"""`SVCCV` scores each setting as separate fits by scikit-learn would."""

from typing import Any

import numpy as np
import pytest
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, GroupKFold, TimeSeriesSplit

import mercer
import samples

COSTS, GAMMAS = [1, 5, 30], [0.02, 0.3]


def compare(x: Any, y: Any, own: dict[str, Any], more: dict[str, Any], **shared: Any) -> None:
    grid: dict[str, Any] = {"C": COSTS} if "kernel" in own else {"C": COSTS, "gamma": GAMMAS}
    ours = mercer.SVCCV(Cs=COSTS, gammas=grid.get("gamma"), tol=1e-8, **own, **shared)
    theirs = GridSearchCV(svm.SVC(tol=1e-8, **own), grid, **shared).fit(x, y, **more)
    ours.fit(x, y, **more)
    for key, expected in theirs.cv_results_.items():
        if key.endswith("_score"):
            np.testing.assert_allclose(ours.cv_results_[key], expected, atol=1e-12, err_msg=key)
    assert ours.cv_results_["params"] == theirs.cv_results_["params"]
    assert (ours.best_params_, ours.best_index_) == (theirs.best_params_, theirs.best_index_)
    np.testing.assert_allclose(ours.decision_function(x), theirs.decision_function(x), atol=1e-4)


@pytest.mark.parametrize(("count", "scoring"), [(3, None), (3, "f1_macro"), (2, "roc_auc")])
def test_scores(count: int, scoring: str | None) -> None:
    x, y = samples.classes(count)
    more = {"sample_weight": samples.weights()}
    compare(x, np.array(["b", "10", "9"])[y], {"class_weight": {"b": 2}}, more, scoring=scoring)


def test_splits_by_group_and_by_time() -> None:
    x, y = samples.classes()
    compare(x, y, {"class_weight": "balanced"}, {"groups": np.arange(120) // 7}, cv=GroupKFold(3))
    compare(x, y, {"kernel": "linear"}, {}, cv=TimeSeriesSplit(3))


def test_a_class_of_no_weight_is_as_if_absent() -> None:
    x, y = samples.classes()
    weights = samples.weights() * (y != 1)
    model = mercer.SVCCV(Cs=[1], gammas=[0.1], class_weight="balanced").fit(x, y, weights)
    totals = np.bincount(y, weights)[[0, 2]]
    np.testing.assert_allclose(model.class_weight_, totals.mean() / totals)


def test_a_precomputed_kernel() -> None:
    x, y = samples.classes()
    compare(rbf_kernel(x), y, {"kernel": "precomputed"}, {})


def test_the_adaptive_search_scores_its_winner_in_full() -> None:
    x, y = samples.classes(2, 4000)
    found = mercer.SVCCV(search="adaptive", random_state=0).fit(x, y)
    alone = mercer.SVCCV(Cs=[found.C_], gammas=[found.gamma_ or 0]).fit(x, y)
    assert found.best_score_ == pytest.approx(alone.best_score_, abs=1e-3)
    is_full = found.cv_results_["is_full"]
    assert is_full[found.best_index_] and not is_full.all()


def test_what_a_search_cannot_do_is_said() -> None:
    x, y = samples.classes()
    with pytest.raises(AttributeError, match="predict_proba"):
        mercer.SVCCV(scoring="neg_log_loss").fit(x, y)
    with pytest.raises(ValueError, match="very rows"):
        mercer.SVCCV(scoring=lambda model, x, y: model.score(x + 1, y)).fit(x, y)
    with pytest.raises(ValueError, match="cannot be spread"):
        mercer.SVCCV(search="adaptive", n_jobs=2).fit(x, y)
    with pytest.warns(ConvergenceWarning) as warnings:
        mercer.SVCCV(max_iter=2).fit(x, y)
    assert "settings stopped short" in str(warnings[0].message)
