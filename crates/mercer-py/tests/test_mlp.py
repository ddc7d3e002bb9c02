"""From one seed, a network takes scikit-learn's steps."""

import pickle
from typing import Any

import numpy as np
import pytest
from scipy import sparse
from sklearn import neural_network

import mercer
import samples

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

# Adam's ε comes before its correction there and after it here, which a tiny one hides.
SMALL = {"hidden_layer_sizes": (8, 5), "max_iter": 30, "batch_size": 32, "epsilon": 1e-30}


def both(name: str, **settings: Any) -> list[Any]:
    kinds = [getattr(source, name) for source in (mercer, neural_network)]
    return [kind(**{**SMALL, "random_state": 0, **settings}) for kind in kinds]


def agree(ours: Any, theirs: Any, x: Any, within: float = 1e-7) -> None:
    method = "predict_proba" if hasattr(theirs, "classes_") else "predict"
    found, expected = getattr(ours, method)(x), getattr(theirs, method)(x)
    np.testing.assert_allclose(found, expected, rtol=0, atol=within, strict=True)
    if hasattr(theirs, "classes_"):
        np.testing.assert_array_equal(ours.predict(x), theirs.predict(x))


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0.3},
        {"activation": "tanh", "solver": "sgd", "shuffle": False},
        {"activation": "logistic", "tol": 0.01, "n_iter_no_change": 2},
        {"activation": "identity", "early_stopping": True, "validation_fraction": 0.3},
        {"solver": "sgd", "momentum": 0, "learning_rate": "invscaling"},
        {"solver": "sgd", "momentum": 0, "learning_rate": "adaptive", "tol": 1},
    ],
    ids=str,
)
def test_classifiers(settings: dict[str, Any], count: int) -> None:
    x, y = samples.classes(count)
    ours, theirs = (it.fit(x, y, samples.weights()) for it in both("MLPClassifier", **settings))
    agree(ours, theirs, x)
    np.testing.assert_allclose(ours.loss_curve_, theirs.loss_curve_, rtol=1e-7)
    assert (ours.t_, ours.validation_scores_) == (theirs.t_, theirs.validation_scores_)


def test_several_labels_on_sparse_rows() -> None:
    x, y = samples.classes(4)
    x, y = sparse.csr_array(x * (x > 0)), np.column_stack([y % 2, y // 2, y == 1])
    ours, theirs = (it.fit(x, y) for it in both("MLPClassifier"))
    agree(ours, theirs, x)


@pytest.mark.parametrize("loss", ["squared_error", "poisson"])
@pytest.mark.parametrize("outputs", [1, 2])
def test_regression(outputs: int, loss: str) -> None:
    x, y = samples.numbers()
    y = np.abs(y if outputs == 1 else np.column_stack([y, x[:, 0]]))
    ours, theirs = (it.fit(x, y) for it in both("MLPRegressor", loss=loss))
    agree(ours, theirs, x)
    terms = outputs if loss == "squared_error" else 1
    assert ours.loss_ == pytest.approx(terms * theirs.loss_, rel=1e-4)


def test_lbfgs_finds_the_optimum_of_a_network_with_no_hidden_layer() -> None:
    x, y = samples.classes()
    settings = {"hidden_layer_sizes": (), "solver": "lbfgs", "tol": 1e-7, "max_iter": 500}
    ours, theirs = (it.fit(x, y) for it in both("MLPClassifier", alpha=1, **settings))
    agree(ours, theirs, x, 1e-4)
    assert ours.certificate_.status == "stationary"
    assert ours.set_params(max_fun=3).fit(x, y).certificate_.status == "iteration_limit"


def test_partial_fit_keeps_its_moments_through_a_pickle() -> None:
    x, y = samples.classes()
    ours, theirs = both("MLPClassifier", batch_size="auto")
    for rows in (slice(0, 2), slice(2, 60), slice(60, None)):
        ours = pickle.loads(pickle.dumps(ours.partial_fit(x[rows], y[rows], classes=[0, 1, 2])))
        theirs.partial_fit(x[rows], y[rows], classes=[0, 1, 2])
    agree(ours, theirs, x)


def test_a_warm_start_takes_up_weights_that_were_set_by_hand() -> None:
    x, y = samples.numbers()
    models = [it.fit(x, y) for it in both("MLPRegressor", warm_start=True)]
    for model in models:
        model.coefs_ = [matrix / 2 for matrix in model.coefs_]
    agree(models[0].fit(x, y), models[1].fit(x, y), x)


def test_single_precision_stays_single() -> None:
    x, y = samples.numbers()
    ours, theirs = (it.fit(x.astype(np.float32), y) for it in both("MLPRegressor"))
    assert ours.coefs_[0].dtype == np.float32
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x), atol=1e-4)
