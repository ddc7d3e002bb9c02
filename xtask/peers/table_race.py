"""Fits one peer to a table with its defaults, and prints its time and its test predictions as JSON.

The predictions are laid out as those of `mercer predict --json`.
"""

import json
import sys
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Race:
    peer: str
    train: str
    test: str
    target: str
    is_regression: bool
    is_balanced: bool
    threads: int


def for_trees(table: Any) -> Any:
    """Text as categories, and a date as its month, weekday and hour beside the date itself."""
    table = table.copy()
    for name in list(table.select_dtypes(exclude="number")):
        dates = pd.to_datetime(table[name], format="ISO8601", errors="coerce")
        if dates.notna().equals(table[name].notna()):
            table[name] = (dates - dates.min()).dt.total_seconds()
            for part in ("month", "day_of_week", "hour"):
                table[f"{name}_{part}"] = getattr(dates.dt, part)
        else:
            table[name] = table[name].fillna("").astype("category")
    return table


def model_and_features(race: Race, table: Any) -> tuple[Any, Any]:
    if race.peer == "catboost":
        from catboost import CatBoostClassifier, CatBoostRegressor

        x = for_trees(table)
        kind = CatBoostRegressor if race.is_regression else CatBoostClassifier
        quiet = {"verbose": False, "allow_writing_files": False}
        categories = list(x.select_dtypes("category"))
        return kind(cat_features=categories, thread_count=race.threads, **quiet), x
    if race.peer == "lightgbm":
        from lightgbm import LGBMClassifier, LGBMRegressor

        kind = LGBMRegressor if race.is_regression else LGBMClassifier
        return kind(n_jobs=race.threads, verbose=-1), for_trees(table)
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    return make_pipeline(TfidfVectorizer(), LinearSVC()), table.squeeze("columns").fillna("")


def main(race: Race) -> None:
    labels = {race.target: float if race.is_regression else str}
    train, test = (pd.read_csv(file, dtype=labels) for file in (race.train, race.test))
    # Together, so that both parts code their categories alike. The target takes no part.
    model, x = model_and_features(race, pd.concat([train, test]).drop(columns=race.target))
    y, later = train[race.target].to_numpy(), x.iloc[len(train) :]
    start = time.perf_counter()
    model.fit(x.iloc[: len(train)], y)
    seconds = time.perf_counter() - start

    predicted = {"predictions": np.ravel(model.predict(later))}
    if not race.is_regression:
        predicted["classes"] = model.classes_
    if hasattr(model, "predict_proba"):
        predicted["probabilities"] = model.predict_proba(later)
    if race.is_balanced:
        # Bayes's rule for balanced accuracy: the class that is likeliest relative to its prior.
        priors = [np.mean(y == label) for label in model.classes_]
        predicted["predictions"] = model.classes_[(predicted["probabilities"] / priors).argmax(1)]
    lists = {name: values.tolist() for name, values in predicted.items()}
    print(json.dumps({"seconds": seconds, "predicted": lists}))


if __name__ == "__main__":
    main(Race(**json.loads(sys.argv[1])))
