"""A multi-layer perceptron's weights, between scikit-learn's form and the native one."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _mercer
from ._arrays import Data, Floats, Matrix, flat
from ._estimator import Estimator
from ._threads import pool


class Layers(Estimator):
    hidden_layer_sizes: int | Sequence[int]
    activation: str
    coefs_: list[NDArray[Any]]
    intercepts_: list[NDArray[Any]]
    out_activation_: str

    def _start(self, ends: tuple[int, int], dtype: Any, random: np.random.RandomState) -> None:
        """Glorot's, drawn as scikit-learn draws it, so that one seed gives one network in both."""
        hidden = [int(width) for width in np.ravel(self.hidden_layer_sizes)]
        if min(hidden, default=1) < 1:
            raise ValueError(f"hidden_layer_sizes must all be above 0, not {hidden}")
        self.coefs_, self.intercepts_ = [], []
        self.n_layers_, self.n_outputs_ = len(hidden) + 2, ends[1]
        for shape in pairwise([ends[0], *hidden, ends[1]]):
            reach = np.sqrt((2 if self.activation == "logistic" else 6) / sum(shape))
            self.coefs_.append(random.uniform(-reach, reach, shape).astype(dtype))
            self.intercepts_.append(random.uniform(-reach, reach, shape[1]).astype(dtype))

    def _network(self, last: tuple[Data, Data] | None = None) -> _mercer.Network:
        """Of `coefs_` and `intercepts_` as they stand, but for any other `last` layer."""
        layers = list(zip(self.coefs_, self.intercepts_, strict=True))
        layers[-1] = last or layers[-1]
        widths = [len(layers[0][0]), *(len(biases) for _, biases in layers)]
        weights = np.concatenate([part for layer in layers for part in layer], axis=None)
        activation = "sigmoid" if self.activation == "logistic" else self.activation
        weights = flat(weights, np.float32 if weights.dtype == np.float32 else np.float64)
        return _mercer.Network(widths, activation, self.out_activation_, weights)

    def _keep(self, network: _mercer.Network) -> None:
        weights = network.weights()
        if not np.isfinite(weights).all():
            raise ValueError("the weights are no longer finite: scale the data, or lower the rate")
        shapes = [np.shape(matrix) for matrix in self.coefs_]
        ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in shapes])
        blocks = zip(np.split(weights, ends[:-1]), shapes, strict=True)
        layers = [block.reshape(-1, shape[1]) for block, shape in blocks]
        self.coefs_, self.intercepts_ = [it[:-1] for it in layers], [it[-1] for it in layers]

    def _outputs(self, x: Matrix) -> Floats:
        return self._network().outputs(pool(), x).reshape(x.shape[0], -1)
