"""The kernel machines with one function: regression, and the edge of one class."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import svm
from sklearn.base import OutlierMixin
from sklearn.utils.validation import _num_samples

from ._arrays import Data, Examples, Floats, Matrix, flat
from ._estimator import Regressor
from ._examples import NO_LABELS, row_weights
from ._kernel import KernelMachine, constraints_of


@dataclass(eq=False, repr=False, kw_only=True)
class KernelRegressor(Regressor, KernelMachine):
    _tube: ClassVar[str]
    """The parameter that sets its width."""
    C: float = 1.0
    gamma: float | str = "scale"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """A row of weight 0 is as if absent, and one of weight 2 as if repeated."""
        x, y = self._training_data(X, y)
        examples = Examples(Matrix.of(x), numbers=flat(y), weights=row_weights(sample_weight, x))
        tube = {self._tube: getattr(self, self._tube)}
        (self.n_iter_,) = self._solve(examples, NO_LABELS, self.gamma, c=self.C, **tube)
        return self


@dataclass(eq=False, repr=False, kw_only=True)
class SVR(KernelRegressor):
    """Support vector regression, with the parameters and attributes of `sklearn.svm.SVR`."""

    _parameter_constraints = constraints_of(svm.SVR)
    _tube = "epsilon"
    epsilon: float = 0.1


@dataclass(eq=False, repr=False, kw_only=True)
class NuSVR(KernelRegressor):
    """The same with `nu`, the share of rows outside the tube, as `sklearn.svm.NuSVR`."""

    _parameter_constraints = constraints_of(svm.NuSVR)
    _tube = "nu"
    nu: float = 0.5


@dataclass(eq=False, repr=False, kw_only=True)
class OneClassSVM(OutlierMixin, KernelMachine):  # type: ignore[misc]
    """Finds outliers, with the parameters and attributes of `sklearn.svm.OneClassSVM`."""

    _parameter_constraints = constraints_of(svm.OneClassSVM)
    nu: float = 0.5
    gamma: float | str = "scale"

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """`y` plays no part."""
        x, _ = self._training_data(X, np.ones(_num_samples(X)))
        examples = Examples(Matrix.of(x), weights=row_weights(sample_weight, x))
        (self.n_iter_,) = self._solve(examples, np.array([-1, 1]), self.gamma, nu=self.nu)
        return self

    @property
    def offset_(self) -> Floats:
        """What `score_samples` has over `decision_function`."""
        return -self.intercept_

    def decision_function(self, X: Data) -> Floats:
        """Positive for an inlier, and negative for an outlier."""
        return self._predict("scores", X)

    def score_samples(self, X: Data) -> Floats:
        """The same without b."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Data) -> NDArray[Any]:
        """1 for an inlier, and -1 for an outlier."""
        return self._model.predicted_labels(self._predict("prediction", X))
