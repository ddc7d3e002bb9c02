"""Labels and weights, as the native module takes them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight

from ._arrays import Data, Examples, Floats, Matrix, are_whole_numbers, class_order, flat

ClassWeight: TypeAlias = dict[Any, float] | str | None

NO_LABELS = np.empty(0)


def row_weights(sample_weight: Data, x: Data) -> Floats | None:
    if sample_weight is None:
        return None
    return flat(_check_sample_weight(sample_weight, x, dtype=np.float64, ensure_non_negative=True))


def class_weights(given: ClassWeight, classes: Data, y: Data, weights: Data = None) -> Floats:
    """A factor for each of the sorted `classes`. "balanced" goes by `weights`, if there are any."""
    if given is None:
        return np.ones(len(classes))
    return flat(compute_class_weight(given, classes=classes, y=y, sample_weight=weights))


def by_name(classes: Data, factors: Floats) -> list[tuple[str, float]]:
    """Class weights, as the native settings take them."""
    return list(zip(map(str, classes), factors, strict=True))


def classified(
    x: Data, y: Data, weights: Floats | None, classes: Data = None
) -> tuple[Examples, NDArray[Any]]:
    """Also returns the labels in Mercer's order. They are those of `y`, unless `classes` says."""
    # Whole numbers of few values would pass the check, which takes longer than a small fit.
    if not (are_whole_numbers(y) and 2 * (int(y.max()) - int(y.min()) + 1) <= len(y)):
        check_classification_targets(y)
    labels = np.unique(y) if classes is None else classes
    if len(labels) < 2:
        raise ValueError("classification needs two classes, and the data has one class")
    order = class_order(labels)
    places = np.argsort(order).astype(np.uint32)[np.searchsorted(labels, y)]
    names = [str(label) for label in labels[order]]
    return Examples(Matrix.of(x), (names, places), weights=weights), labels[order]


def stream_classes(given: Data, known: Data) -> Data:
    """The sorted classes of a call to `partial_fit`."""
    if given is None and known is None:
        raise ValueError("the first call to partial_fit must name all the classes")
    if given is not None and known is not None and not np.array_equal(np.unique(given), known):
        raise ValueError(f"the classes {given} are not those of the earlier calls, {known}")
    return np.unique(given) if known is None else known
