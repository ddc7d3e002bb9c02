"""Tunes implicit's ALS on a validation split, then scores it and most-popular on the test split.

The folder holds fit.csv and validation.csv, which together are train.csv, and test.csv. Each has
the columns user, item and amount. Prints JSON.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import bm25_weight
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

TOP = 20
Array = NDArray[Any]


def relative(amounts: csr_matrix) -> Array:
    """Each amount over its user's mean."""
    counts = np.diff(amounts.indptr)
    means = np.asarray(amounts.sum(axis=1)).ravel() / np.maximum(counts, 1)
    return np.asarray(amounts.data / np.repeat(means, counts))


TRANSFORMS: dict[str, Callable[[csr_matrix], Array]] = {
    "binary": lambda amounts: np.ones_like(amounts.data),
    "linear": lambda amounts: amounts.data,
    "log": lambda amounts: np.log1p(amounts.data),
    "log of relative": lambda amounts: np.log1p(relative(amounts)),
    "root of relative": lambda amounts: np.sqrt(relative(amounts)),
    "bm25": lambda amounts: bm25_weight(amounts.T).T.tocsr().data,
    "bm25 by user": lambda amounts: bm25_weight(amounts).tocsr().data,
}


class Settings(NamedTuple):
    """A pair's confidence is 1 + alpha * its transformed amount, over the mean of those."""

    transform: str = "log"
    factors: int = 64
    alpha: float = 4.0
    regularisation: float = 32.0

    def neighbours(self) -> Iterator["Settings"]:
        for name in TRANSFORMS:
            yield self._replace(transform=name)
        for step in (2.0, 0.5):
            alpha, regularisation = self.alpha * step, self.regularisation * step
            yield self._replace(factors=min(int(self.factors * step), 512))
            yield self._replace(alpha=alpha)
            yield self._replace(regularisation=regularisation)
            yield self._replace(alpha=alpha, regularisation=regularisation)


def als(amounts: csr_matrix, settings: Settings) -> Array:
    weights = TRANSFORMS[settings.transform](amounts)
    confidence = amounts.copy()
    confidence.data = (1 + settings.alpha * weights / weights.mean()).astype(np.float32)
    model = AlternatingLeastSquares(
        settings.factors, settings.regularisation, num_threads=1, random_state=0
    )
    model.fit(confidence, show_progress=False)
    return np.asarray(model.user_factors @ model.item_factors.T)


def popular(amounts: csr_matrix) -> Array:
    """Of equals, the first ID in sorted order wins."""
    takers = amounts.getnnz(axis=0)
    return np.tile(takers - np.arange(len(takers)) / len(takers), (amounts.shape[0], 1))


def quality(scores: Array, known: csr_matrix, held_out: csr_matrix) -> dict[str, float]:
    scores[known.nonzero()] = -np.inf
    top = np.argpartition(scores, -TOP)[:, -TOP:]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1)), 1)
    relevant = held_out.getnnz(axis=1)
    hits = np.take_along_axis(held_out.astype(bool).toarray(), top, 1)[relevant > 0]
    relevant, gains = relevant[relevant > 0], 1 / np.log2(np.arange(TOP) + 2)
    ideal = np.cumsum(gains)[np.minimum(relevant, TOP) - 1]
    recall, ndcg = hits.sum(axis=1) / relevant, hits @ gains / ideal
    return {"recall": float(recall.mean()), "ndcg": float(ndcg.mean())}


def tune(fit: csr_matrix, validation: csr_matrix) -> Settings:
    """Climbs until no neighbour has a larger sum of recall and NDCG."""

    @cache
    def merit(settings: Settings) -> float:
        return sum(quality(als(fit, settings), fit, validation).values())

    best, last = Settings(), None
    while best != last:
        best, last = max([best, *best.neighbours()], key=merit), best
    return best


def read(folder: Path) -> list[csr_matrix]:
    names, kinds = ["fit", "validation", "train", "test"], {"user": str, "item": str}
    tables = [pd.read_csv(folder / f"{name}.csv", dtype=kinds) for name in names]
    users, items = (pd.Index(sorted(set(pd.concat(tables)[name]))) for name in kinds)
    return [
        csr_matrix(
            (table["amount"], (users.get_indexer(table["user"]), items.get_indexer(table["item"]))),
            shape=(len(users), len(items)),
            dtype=np.float32,
        )
        for table in tables
    ]


if __name__ == "__main__":
    fit, validation, train, test = read(Path(sys.argv[1]))
    settings = tune(fit, validation)
    result = {
        "settings": settings._asdict(),
        "als": quality(als(train, settings), train, test),
        "popularity": quality(popular(train), train, test),
    }
    print(json.dumps(result))
