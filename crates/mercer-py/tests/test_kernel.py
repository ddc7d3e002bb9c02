"""The kernel machines give scikit-learn's numbers, with its signs and shapes."""

import warnings
from typing import Any

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process.kernels import Matern
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

import mercer
import samples


def compare(name: str, x: Any, y: Any, weights: Any = None, /, **settings: Any) -> None:
    ours, theirs = (
        getattr(source, name)(tol=1e-8, **settings).fit(x, y, sample_weight=weights)
        for source in (mercer, svm)
    )
    new = x[:40] * 0.9
    for method in ("decision_function", "score_samples"):
        if hasattr(theirs, method):
            agree(getattr(ours, method)(new), getattr(theirs, method)(new))
    if name.endswith("SVR"):
        agree(ours.predict(new), theirs.predict(new))
    else:
        np.testing.assert_array_equal(ours.predict(new), theirs.predict(new))
    for exact in ("support_", "n_support_"):
        np.testing.assert_array_equal(getattr(ours, exact), getattr(theirs, exact), strict=True)
    assert np.shape(ours.n_iter_) == np.shape(theirs.n_iter_)
    for attribute in ("intercept_", "support_vectors_", "coef_", "class_weight_", "offset_"):
        assert hasattr(ours, attribute) == hasattr(theirs, attribute)
        if hasattr(theirs, attribute):
            agree(getattr(ours, attribute), getattr(theirs, attribute))
    # LIBSVM rounds the kernel to `f32`, which moves α further than it moves f.
    agree(ours.dual_coef_, theirs.dual_coef_, 1e-3)


def agree(ours: Any, theirs: Any, within: float = 1e-4) -> None:
    assert sparse.issparse(ours) == sparse.issparse(theirs)
    if sparse.issparse(ours):
        ours, theirs = ours.toarray(), theirs.toarray()
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=within, strict=True)


KERNELS = [{}, {"kernel": "linear"}, {"kernel": "poly", "coef0": 1, "degree": 2, "gamma": "auto"}]


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_classifiers(name: str, count: int, kernel: dict[str, Any]) -> None:
    more: dict[str, Any] = {"nu": 0.79} if name == "NuSVC" else {}
    compare(name, *samples.classes(count), **kernel, **more)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("name", ["SVR", "NuSVR", "OneClassSVM"])
def test_single_functions(name: str, kernel: dict[str, Any]) -> None:
    x, y = samples.numbers()
    compare(name, x + 1, y, samples.weights(), **kernel)


@pytest.mark.parametrize(
    "settings",
    [
        {"decision_function_shape": "ovo"},
        {"break_ties": True},
        {"class_weight": "balanced", "shrinking": False},
        {"class_weight": {0: 3, 2: 0.5}, "cache_size": 1},
        {"kernel": laplacian_kernel},
        {"kernel": "sigmoid", "gamma": 0.01},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_settings(settings: dict[str, Any]) -> None:
    compare("SVC", *samples.classes(4), samples.weights(), **settings)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_sparse_rows(kernel: str) -> None:
    x, y = samples.classes()
    compare("SVC", sparse.csr_matrix(x * (x > -1)), y, kernel=kernel)


@pytest.mark.parametrize(("kernel", "smoothness"), [("laplace", 0.5), ("matern", 2.5)])
def test_matern_kernels_are_scikit_learns(kernel: str, smoothness: float) -> None:
    x, y = samples.classes(2)
    ours = mercer.SVC(kernel=kernel, gamma=0.25, tol=1e-8).fit(x, y)
    theirs = svm.SVC(kernel=Matern(length_scale=2.0, nu=smoothness), tol=1e-8).fit(x, y)
    np.testing.assert_allclose(ours.decision_function(x), theirs.decision_function(x), atol=1e-4)
    assert mercer.SVCCV(kernel=kernel, Cs=[1.0], cv=2).fit(x, y).score(x, y) > 0.6
    for name in ("NuSVC", "SVR", "NuSVR", "OneClassSVM"):
        assert getattr(mercer, name)(kernel=kernel).fit(x, y).predict(x).shape == y.shape


def test_a_precomputed_kernel() -> None:
    x, y = samples.classes()
    compare("SVC", rbf_kernel(x), y, kernel="precomputed")


@pytest.mark.parametrize("names", [["10", "9"], ["10", "9", "2", "b"]])
def test_text_that_spells_numbers_is_sorted_as_text(names: list[str]) -> None:
    x, y = samples.classes(len(names))
    compare("SVC", x, np.array(names)[y], decision_function_shape="ovo", class_weight="balanced")


def test_probabilities_are_near_scikit_learns_and_leave_the_vote_alone() -> None:
    x, y = samples.classes(3, 600)
    text = np.array(["10", "9", "2"])[y]
    ours = mercer.SVC(probability=True, random_state=0).fit(x, text)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        theirs = svm.SVC(probability=True, random_state=0).fit(x, text)
    assert np.abs(ours.predict_proba(x) - theirs.predict_proba(x)).mean() < 0.02
    voter = mercer.SVC(probability=True, random_state=0).fit(x, y)
    np.testing.assert_array_equal(voter.predict(x), mercer.SVC().fit(x, y).predict(x))
    assert (voter.predict(x) != voter.predict_proba(x).argmax(1)).any()


def test_the_certificate_holds_the_objectives_of_the_coefficients() -> None:
    x, y = samples.classes(2)
    model = mercer.SVC(C=3, gamma=0.2).fit(x, y)
    beta, proof = model.dual_coef_[0], model.certificate_
    half_norm = beta @ rbf_kernel(model.support_vectors_, gamma=0.2) @ beta / 2
    slack = np.maximum(0, 1 - (2 * y - 1) * model.decision_function(x)).sum()
    assert proof.status == "optimal" and 0 < (proof.kkt_violation or 0) <= 1e-3
    assert proof.primal_objective == pytest.approx(half_norm + 3 * slack, rel=1e-9)
    assert proof.dual_objective == pytest.approx(np.abs(beta).sum() - half_norm, rel=1e-9)


def test_a_weight_is_a_number_of_copies_and_a_class_of_no_weight_is_absent() -> None:
    x, y = samples.classes(4)
    copies = np.where(y == 1, 0, np.arange(len(y)) % 3)
    model = mercer.SVC(gamma=0.1, tol=1e-8).fit(x, y, copies)
    repeated = svm.SVC(gamma=0.1, tol=1e-8).fit(x.repeat(copies, 0), y.repeat(copies))
    assert model.classes_.tolist() == [0, 2, 3] and copies[model.support_].all()
    agree(model.decision_function(x), repeated.decision_function(x))


def test_stopping_short_is_a_warning() -> None:
    x, y = samples.classes(2)
    with pytest.warns(ConvergenceWarning, match="iteration_limit") as warnings:
        assert mercer.SVC(max_iter=3).fit(x, y).fit_status_ == 1
    assert warnings[0].filename == __file__
    with pytest.warns(ConvergenceWarning, match="no margin"):
        mercer.SVC(C=np.inf, kernel="linear").fit(x, y)


def test_a_tube_that_holds_every_row_gives_a_constant() -> None:
    x, y = samples.numbers()
    model = mercer.SVR(epsilon=100).fit(x, y)
    assert model.dual_coef_.shape == (1, 0) and model.support_vectors_.shape == (0, 4)
    assert np.ptp(model.predict(x)) == 0
