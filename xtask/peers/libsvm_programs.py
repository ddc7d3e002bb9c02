"""`svm-train` and `svm-predict -b 1` on the current LIBSVM, for one-class probabilities.

Debian's programs are older than that feature, and the package on PyPI has only the library.
"""

import sys
from pathlib import Path

from libsvm import svmutil


def train(flags: list[str], data: str, model: str) -> None:
    labels, rows = svmutil.svm_read_problem(data)
    svmutil.svm_save_model(model, svmutil.svm_train(labels, rows, ["-q", *flags]))


def predict(data: str, model: str, output: str) -> None:
    truth, rows = svmutil.svm_read_problem(data)
    loaded = svmutil.svm_load_model(model)
    labels, _, probabilities = svmutil.svm_predict(truth, rows, loaded, "-b 1")
    lines = [
        f"{label:g} {p:g} {q:g}\n" for label, (p, q) in zip(labels, probabilities, strict=True)
    ]
    Path(output).write_text("".join(["label normal outlier\n", *lines]))


if __name__ == "__main__":
    if sys.argv[1] == "svm-train":
        train(sys.argv[2:-2], *sys.argv[-2:])
    else:
        predict(*sys.argv[-3:])
