"""scikit-learn's own checks of an estimator, and its tools around ours."""

import inspect
import warnings
from typing import Any

import numpy as np
import pytest
from sklearn import linear_model, neural_network, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils._test_common.instance_generator import PER_ESTIMATOR_XFAIL_CHECKS
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import mercer
import samples

SVMS = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR"]
THEIRS = {name: getattr(svm, name) for name in SVMS} | {"Perceptron": linear_model.Perceptron}
THEIRS |= {name: getattr(neural_network, name) for name in ["MLPClassifier", "MLPRegressor"]}


@pytest.mark.parametrize(
    "model",
    [
        *(getattr(mercer, name)() for name in THEIRS if "MLP" not in name),
        mercer.MLPClassifier(max_iter=100),
        mercer.MLPRegressor(max_iter=100),
        mercer.SVC(kernel="precomputed"),
        mercer.SVC(probability=True),
        mercer.SVR(kernel="precomputed"),
        mercer.AutoClassifier(folds=2),
        mercer.AutoRegressor(folds=2),
        mercer.SVCCV(Cs=[1, 10], gammas=[0.1, 1], cv=3),
    ],
    ids=repr,
)
def test_no_check_fails_that_scikit_learns_own_estimator_passes(model: Any) -> None:
    name = type(model).__name__
    excused = PER_ESTIMATOR_XFAIL_CHECKS.get(THEIRS.get(name, svm.SVC), {})
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(model, on_fail=None, on_skip=None)
        # It wants columns in another order refused, and the automatic model finds them by name.
        if getattr(model, "kernel", None) != "precomputed" and "Auto" not in name:
            check_dataframe_column_names_consistency(name, model)
    failed = {it["check_name"]: it["exception"] for it in results if it["status"] == "failed"}
    assert {check: why for check, why in failed.items() if check not in excused} == {}
    assert sum(result["status"] == "passed" for result in results) > 35


@pytest.mark.parametrize("name", THEIRS)
def test_the_parameters_and_defaults_are_scikit_learns(name: str) -> None:
    ours, theirs = getattr(mercer, name), THEIRS[name]
    expected = theirs().get_params()
    if "probability" in expected:
        expected["probability"] = False
    assert ours().get_params() == expected

    def by_position(call: Any) -> list[str]:
        parameters = inspect.signature(call).parameters.values()
        return [it.name for it in parameters if it.kind is it.POSITIONAL_OR_KEYWORD]

    assert by_position(ours) == by_position(theirs)
    for method in {"fit", "partial_fit"} & set(dir(theirs)):
        assert by_position(getattr(ours(), method)) == by_position(getattr(theirs(), method))


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::FutureWarning"
)
@pytest.mark.parametrize("name", THEIRS)
def test_the_fitted_attributes_and_methods_are_scikit_learns(name: str) -> None:
    x, y = samples.classes()
    ours, theirs = getattr(mercer, name)().fit(x, y), THEIRS[name]().fit(x, y)
    fitted = [it for it in dir(theirs) if it.endswith("_") and it[0] != "_" and hasattr(theirs, it)]
    methods = [it for it in dir(theirs) if it[0] != "_" and callable(getattr(theirs, it, None))]
    assert {it for it in fitted + methods if not hasattr(ours, it)} <= {"probA_", "probB_"}


def test_a_grid_search_over_a_pipeline_finds_scikit_learns_scores() -> None:
    x, y = samples.classes()
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), kind(tol=1e-7)), {"svc__C": [0.1, 1, 10]})
        .fit(x, y)
        .cv_results_["mean_test_score"]
        for kind in (mercer.SVC, svm.SVC)
    )
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name", ["SVC", "LinearSVC"])
def test_calibration_gives_scikit_learns_probabilities(name: str) -> None:
    x, y = samples.classes()
    ours, theirs = (
        CalibratedClassifierCV(kind(tol=1e-10)).fit(x, y).predict_proba(x)
        for kind in (getattr(mercer, name), THEIRS[name])
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
