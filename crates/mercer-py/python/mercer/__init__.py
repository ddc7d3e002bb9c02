"""Fast, exact support vector machines, in place of scikit-learn's.

>>> from mercer import SVC
>>> model = SVC(C=10).fit([[0, 0], [1, 1]], ["no", "yes"])
>>> model.predict([[2, 2]]).tolist(), model.certificate_.status
(['yes'], 'optimal')
"""

from ._auto import AutoClassifier, AutoRegressor
from ._cluster import batch_predict
from ._file import Model, load
from ._linear import LinearSVC, LinearSVR
from ._mercer import VERSION
from ._mlp import MLPClassifier, MLPRegressor
from ._perceptron import Perceptron
from ._qp import Solution, solve_qp
from ._search import SVCCV
from ._svc import SVC, NuSVC
from ._svr import SVR, NuSVR, OneClassSVM
from ._trained import Certificate

__version__ = VERSION
__all__ = [
    "SVC",
    "SVCCV",
    "SVR",
    "AutoClassifier",
    "AutoRegressor",
    "Certificate",
    "LinearSVC",
    "LinearSVR",
    "MLPClassifier",
    "MLPRegressor",
    "Model",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "Perceptron",
    "Solution",
    "batch_predict",
    "load",
    "solve_qp",
]
