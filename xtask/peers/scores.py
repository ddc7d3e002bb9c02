"""scikit-learn's scores for what `mercer predict --json` printed.

Usage: scores.py TRAINING DATA PREDICTED. TRAINING and DATA are LIBSVM text, and the scores go to
standard output as JSON.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.utils.multiclass import _ovr_decision_function


def regression(truth: NDArray[np.float64], said: NDArray[np.float64]) -> dict[str, Any]:
    return {
        "rmse": metrics.root_mean_squared_error(truth, said),
        "mae": metrics.mean_absolute_error(truth, said),
        "mse": metrics.mean_squared_error(truth, said),
        "r2": metrics.r2_score(truth, said),
    }


def classification(
    truth: NDArray[np.float64], said: NDArray[np.float64], printed: dict[str, Any], rarest: float
) -> dict[str, Any]:
    classes = np.unique(truth)
    average = "binary" if len(classes) == 2 else "macro"
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, said, average=average, pos_label=rarest if len(classes) == 2 else 1, zero_division=0
    )
    ranks = np.array(printed.get("probabilities", printed.get("scores")))
    scores = {
        "accuracy": metrics.accuracy_score(truth, said),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, said),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "confusion_matrix": metrics.confusion_matrix(truth, said).tolist(),
    }
    if "probabilities" in printed:
        scores["log_loss"] = metrics.log_loss(truth, ranks)
    if len(classes) == 2:
        classes, ranks = np.array([rarest]), ranks[:, -1:] * (1 if rarest == classes[1] else -1)
    elif ranks.shape[1] > len(classes):
        # What SVC.decision_function makes of the scores of pairs.
        ranks = _ovr_decision_function(ranks > 0, ranks, len(classes))
    is_in = truth[:, None] == classes
    return scores | {
        "auc": metrics.roc_auc_score(is_in, ranks),
        "average_precision": metrics.average_precision_score(is_in, ranks),
    }


def labels(text: str) -> NDArray[np.float64]:
    return np.array([line.split()[0] for line in text.splitlines()], dtype=float)


def main() -> None:
    training, data, predicted = (Path(path).read_text() for path in sys.argv[1:])
    printed = json.loads(predicted)
    classes, counts = np.unique(labels(training), return_counts=True)
    truth, rarest = labels(data), classes[counts == counts.min()][-1]
    said = np.array(printed["predictions"], dtype=float)
    is_classes = isinstance(printed["predictions"][0], str)
    scores = classification(truth, said, printed, rarest) if is_classes else regression(truth, said)
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
