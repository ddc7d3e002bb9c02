"""Writes mlbench's copy of UCI Letter Recognition in LIBSVM's text format."""

import sys
import warnings

import rdata
from sklearn.datasets import dump_svmlight_file


def main(source: str, target: str) -> None:
    warnings.filterwarnings("ignore", "Unknown encoding")
    table = rdata.read_rda(source)["LetterRecognition"]
    letters = table.pop("lettr").cat.codes
    dump_svmlight_file(table.to_numpy(float), letters, target, zero_based=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
