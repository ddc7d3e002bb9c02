"""The automatic model, and scikit-learn's tools around it and around loaded models."""

import json
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone, is_classifier, is_outlier_detector, is_regressor
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import cross_val_score

import mercer
import samples
from test_files import command


def orders(rows: int = 150, seed: int = 0) -> Any:
    """Numbers with gaps, counts, categories, timestamps and free text."""
    random = np.random.default_rng(seed)
    words = ["please", "send", "parcel", "today", "thanks", "urgent", "box", "door", "leave", "at"]
    frame = pd.DataFrame({"mass": random.uniform(0, 4, rows).round(2)})
    frame["noise"] = np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows).round(2))
    frame["items"] = random.integers(1, 6, rows)
    frame["town"] = random.choice(["Oslo", "Bern", "Riga"], rows)
    frame["when"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(
        random.integers(0, 9000, rows), "h"
    )
    frame["note"] = [" ".join(random.choice(words, 7)) for _ in range(rows)]
    price = 3 * frame["mass"] + 2 * (frame["town"] == "Oslo") + random.normal(0, 0.5, rows)
    return frame.assign(price=price.round(2), size=np.where(price > 10, "large", "small"))


TABLE, NEW = orders(), orders(400, seed=1)
X, X_NEW = (frame.drop(columns=["price", "size"]) for frame in (TABLE, NEW))
pytestmark = pytest.mark.filterwarnings("ignore:.*outside")


@pytest.fixture(scope="module")
def classifier() -> Any:
    return mercer.AutoClassifier(metric="f1").fit(X, TABLE["size"])


@pytest.fixture(scope="module")
def regressor() -> Any:
    return mercer.AutoRegressor().fit(X, TABLE["price"])


def tuned(target: str, folder: Path, *flags: object) -> tuple[Any, Any]:
    """What `mercer tune` prints of the table's CSV file, and its model."""
    X.assign(**{target: TABLE[target]}).to_csv(folder / "rows.csv", index=False)
    file = folder / "model.mercer"
    printed = command("tune", folder / "rows.csv", "-t", target, "-o", file, "--json", *flags)
    return json.loads("".join(printed)), mercer.load(file)


def test_a_classifier_is_the_commands_to_the_bit(classifier: Any, tmp_path: Path) -> None:
    printed, theirs = tuned("size", tmp_path, "--metric", "f1")
    assert_array_equal(classifier.predict_proba(X_NEW), theirs.predict_proba(X_NEW))
    assert (classifier.threshold_, classifier.positive_) == (printed["threshold"], "large")
    assert classifier.cv_scores_["f1"] == printed["cv_score"]
    assert classifier.columns_ == printed["columns"]
    assert classifier.leaderboard_ == printed["leaderboard"] != []
    assert classifier.score(X_NEW.iloc[:, ::-1], NEW["size"]) > 0.9


def test_a_regressor_is_the_commands_and_its_intervals_cover(
    regressor: Any, tmp_path: Path
) -> None:
    _, theirs = tuned("price", tmp_path)
    assert_array_equal(regressor.predict_interval(X_NEW, 0.8), theirs.predict_interval(X_NEW, 0.8))
    assert 0.82 < NEW["price"].between(*regressor.predict_interval(X_NEW).T).mean() < 0.97
    regressor.save(file := tmp_path / "saved.mercer")
    NEW.to_csv(tmp_path / "new.csv", index=False)
    printed = json.loads("".join(command("evaluate", file, tmp_path / "new.csv", "--json")))
    assert_allclose(printed["r2"], regressor.score(X_NEW, NEW["price"]))


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
def test_every_kind_of_frame_gives_one_model(library: str, regressor: Any) -> None:
    module = pytest.importorskip(library)
    convert = module.from_pandas if library == "polars" else module.table
    whole = convert(TABLE)
    model = mercer.AutoRegressor().fit(convert(X), whole["price"])
    assert_array_equal(model.predict(convert(X_NEW)), regressor.predict(X_NEW))


def test_a_threshold_takes_effect_with_no_new_fit_and_is_saved(
    classifier: Any, tmp_path: Path
) -> None:
    model = pickle.loads(pickle.dumps(classifier)).set_params(threshold=0.95)
    expected = np.where(classifier.predict_proba(X_NEW)[:, 0] >= 0.95, "large", "small")
    assert (expected != classifier.predict(X_NEW)).any()
    model.save(file := tmp_path / "model.mercer")
    assert (
        model.predict(X_NEW).tolist() == mercer.load(file).predict(X_NEW).tolist() == list(expected)
    )


@pytest.mark.parametrize("names", [["NA", "10", "9"], [3, -1, 20], [False, True]], ids=str)
def test_labels_come_back_as_they_were_given(names: list[Any]) -> None:
    frame = pd.DataFrame({"size": np.arange(60) % len(names) + np.linspace(0, 0.2, 60)})
    y = np.resize(names, 60)
    model = mercer.AutoClassifier(positive=True if len(names) == 2 else None).fit(frame, y)
    assert model.predict(frame).tolist() == y.tolist()
    assert_array_equal(model.classes_[model.predict_proba(frame).argmax(1)], y)


def test_arrays_may_be_sparse_or_have_missing_values() -> None:
    x, y = samples.numbers()
    gaps = np.where(np.arange(x.size).reshape(x.shape) % 37 == 0, np.nan, x)
    for form in (sparse.csr_array(x), gaps):
        assert mercer.AutoRegressor().fit(form, y).score(form, y) > 0.8
    x[0, 0] = np.nan  # In one fold, it comes only after training.
    with pytest.warns(UserWarning, match="imputed"):
        assert cross_val_score(mercer.AutoRegressor(folds=2), x, y, cv=2).min() > 0.7


def test_groups_keep_near_copies_of_a_row_from_flattering_the_score() -> None:
    random, groups = np.random.default_rng(0), np.arange(160) // 4
    x, y = random.normal(size=(40, 8))[groups], random.normal(size=40)[groups]
    x += random.normal(size=x.shape) / 100  # Exact copies share a fold unasked.
    with pytest.warns(UserWarning, match="baseline"):
        assert mercer.AutoRegressor().fit(x, y, groups=groups.astype(str)).cv_scores_["r2"] < 0.1
    assert mercer.AutoRegressor().fit(x, y).cv_scores_["r2"] > 0.5


def test_scikit_learn_inspects_fitted_and_loaded_models(
    classifier: Any, regressor: Any, tmp_path: Path
) -> None:
    for model, y in [(classifier, NEW["size"]), (regressor, NEW["price"])]:
        model.save(file := tmp_path / "model.mercer")
        for each in (model, mercer.load(file)):
            found = permutation_importance(each, X_NEW, y, n_repeats=1, random_state=0)
            assert X.columns[found.importances_mean.argmax()] == "mass"
            curve = partial_dependence(each, X_NEW, ["mass"], grid_resolution=3)["average"][0]
            # The later class is "small".
            assert (np.diff(curve) * (1 if is_regressor(each) else -1) > 0).all()


def test_a_loaded_model_is_a_frozen_estimator_of_its_task(tmp_path: Path) -> None:
    (x, y), file = samples.classes(), tmp_path / "model.mercer"
    mercer.OneClassSVM().fit(x).save(file)
    assert is_outlier_detector(mercer.load(file))
    (model := mercer.SVC().fit(x, y)).save(file)
    loaded = clone(mercer.load(file))
    assert is_classifier(loaded) and "Model" in loaded._repr_html_()
    with pytest.warns(UserWarning, match="not fitted again"):
        assert_allclose(cross_val_score(loaded, x, y, cv=2).mean(), model.score(x, y))


def test_the_report_has_out_of_fold_scores_and_ranks_the_columns(
    classifier: Any, tmp_path: Path
) -> None:
    classifier.write_report(page := tmp_path / "sizes.html", X_NEW, NEW["size"])
    text = page.read_text("utf-8")
    assert "150 cross-validated rows" in text and "400 rows of" in text and "mass" in text


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({"metric": "best"}, TABLE["size"], "accuracy"),
        ({"metric": "rmse"}, TABLE["size"], "RMSE"),
        ({"positive": "huge"}, TABLE["size"], "huge"),
        ({"threshold": 0.3}, TABLE["town"], "two classes"),
        ({"categorical": ["colour"]}, TABLE["size"], "colour"),
        ({}, TABLE["size"].where(TABLE["mass"] > 1), "NaN|missing"),
        ({}, TABLE["size"][1:], "inconsistent"),
        ({}, TABLE["price"], "continuous"),
    ],
)
def test_bad_input_names_its_cause(settings: dict[str, Any], y: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        mercer.AutoClassifier(**settings).fit(X, y)
