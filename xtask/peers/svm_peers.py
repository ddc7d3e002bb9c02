"""The peers behind one interface, each in every memory layout that it takes."""

import importlib.util
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
import sklearn.svm
from scipy.sparse import issparse

from svm_libsvm import Libsvm
from svm_problem import Floats, Problem, Rows, Settings, Solution, fits_dense

# The rows are known to be finite, so a scan for NaN would be wasted time.
sklearn.set_config(assume_finite=True)
warnings.filterwarnings("ignore", ".*probability.*", FutureWarning)


class Solver(Protocol):
    def convert(self, rows: Rows) -> Any:
        """The rows in the solver's own layout. This is never timed."""

    def fit(self, rows: Any) -> None: ...

    def predict(self, rows: Any) -> Floats: ...

    def solution(self) -> Solution: ...


def estimator(module: Any, settings: Settings) -> Callable[..., Any]:
    if settings.is_one_class:
        return partial(module.OneClassSVM, nu=settings.nu)
    if settings.epsilon is not None:
        if settings.nu:
            return partial(module.NuSVR, C=settings.c, nu=settings.nu)
        return partial(module.SVR, C=settings.c, epsilon=settings.epsilon)
    kind = (
        partial(module.NuSVC, nu=settings.nu) if settings.nu else partial(module.SVC, C=settings.c)
    )
    return partial(kind, probability=True) if settings.has_probabilities else kind


class ScikitLearn:
    """The estimator of `module` that the settings ask for."""

    def __init__(
        self, module: Any, settings: Settings, dtype: str, layout: str, **extra: int
    ) -> None:
        self.dtype, self.layout = dtype, layout
        self.estimator = estimator(module, settings)(
            kernel=settings.kernel,
            degree=settings.degree,
            gamma=settings.gamma,
            coef0=settings.coef0,
            tol=settings.tolerance,
            cache_size=settings.cache_megabytes,
            **extra,
        )

    def convert(self, rows: Rows) -> Any:
        x = rows.x.astype(self.dtype)
        return (x.toarray() if self.layout == "dense" else x), rows.y.astype(self.dtype)

    def fit(self, rows: Any) -> None:
        self.estimator.fit(*rows)

    def predict(self, rows: Any) -> Floats:
        return np.asarray(self.estimator.predict(rows[0]))

    def solution(self) -> Solution:
        coefficients = self.estimator.dual_coef_
        coefficients = coefficients.toarray() if issparse(coefficients) else coefficients
        return Solution(
            classes=np.asarray(getattr(self.estimator, "classes_", []), dtype=float),
            support=np.asarray(self.estimator.support_, dtype=np.intp),
            coefficients=np.asarray(coefficients, dtype=float),
        )


class OneDal(ScikitLearn):
    def fit(self, rows: Any) -> None:
        super().fit(rows)
        # scikit-learn-intelex hands what it cannot do to scikit-learn, and says nothing.
        native = getattr(self.estimator, "_onedal_estimator", None)
        if native is None or native.support_vectors_.dtype != self.dtype:
            raise RuntimeError(f"oneDAL did not run this fit in {self.dtype}")


@dataclass(frozen=True)
class Entrant:
    peer: str
    layout: str
    solver: Callable[[], Solver]


def entrants(problem: Problem, threads: int, has_onedal: bool) -> list[Entrant]:
    """Those that are installed, with the usual winners on large sets first."""
    settings = problem.settings
    layouts = ["dense", "sparse"] if fits_dense(problem.train) else ["sparse"]
    found = []
    # oneDAL has no one-class machine.
    if has_onedal and not settings.is_one_class and importlib.util.find_spec("sklearnex"):
        import sklearnex.svm

        for name, dtype in [("oneDAL f32", "float32"), ("oneDAL f64", "float64")]:
            for layout in layouts:
                solver = partial(OneDal, sklearnex.svm, settings, dtype, layout, n_jobs=threads)
                found.append(Entrant(name, layout, solver))
    found.append(Entrant("LIBSVM", "sparse", partial(Libsvm, settings)))
    for layout in layouts:
        plain = partial(ScikitLearn, sklearn.svm, settings, "float64", layout)
        found.append(Entrant("scikit-learn", layout, plain))
    return found
