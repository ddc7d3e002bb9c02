"""Models pass between Python and the command."""

import os
import pickle
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_svmlight_file

import mercer
import samples

ROOT = Path(__file__).parents[3]
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def command(*arguments: object) -> list[str]:
    """What the debug build of `mercer` prints, unless MERCER_COMMAND names another."""
    built = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/mercer"
    line = [os.environ.get("MERCER_COMMAND", built), *map(str, arguments), "--quiet"]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


@pytest.mark.parametrize(
    "model",
    [
        mercer.SVC(),
        mercer.NuSVC(kernel="poly"),
        mercer.SVCCV(Cs=[1, 10]),
        mercer.LinearSVC(),
        mercer.Perceptron(class_weight="balanced"),
        mercer.MLPClassifier(activation="tanh", random_state=0, max_iter=20),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("names", [["cat", "10"], ["10", "9", "cat"], ["10", "9"]], ids=str)
def test_a_classifier_opens_in_the_command(model: Any, names: list[str], tmp_path: Path) -> None:
    x, y = samples.classes(len(names))
    model.fit(x, np.array(names)[y]).save(file := tmp_path / "model.mercer")
    np.save(tmp_path / "x.npy", x)
    printed = np.array(command("predict", file, tmp_path / "x.npy"))
    assert_array_equal(printed, mercer.load(file).predict(x))
    assert mercer.load(file).classes_.tolist() == model.classes_.tolist()
    # A vote that is tied goes to the earliest class, and the command sorts 9 before 10.
    assert (printed == model.predict(x)).mean() > 0.97


@pytest.mark.parametrize(
    "model",
    [
        mercer.SVR(),
        mercer.NuSVR(),
        mercer.OneClassSVM(nu=0.3),
        mercer.LinearSVR(),
        mercer.MLPRegressor(random_state=0, max_iter=20),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_file_and_a_pickle_give_the_same_bits(model: Any, tmp_path: Path) -> None:
    x, y = samples.numbers()
    model.fit(x, y).save(file := tmp_path / "model.mercer")
    np.save(tmp_path / "x.npy", x)
    for again in (mercer.load(file), model):
        found = pickle.loads(pickle.dumps(again)).predict(x)
        assert_array_equal(found, model.predict(x))
    printed = np.array(command("predict", file, tmp_path / "x.npy"), float)
    assert_allclose(printed, model.predict(x), atol=1e-9)
    assert mercer.load(file).certificate_ == model.certificate_


def test_the_command_checks_the_certificate_and_finds_a_frames_columns(tmp_path: Path) -> None:
    x, y = samples.classes()
    frame = pd.DataFrame(x, columns=["id", "b", "1", "d, e", "f", "g"]).assign(same=7.0)
    model = mercer.SVC().fit(frame, pd.Series(y, name="kind"))
    model.save(file := tmp_path / "model.mercer")
    frame.assign(kind=y).iloc[:, ::-1].to_csv(table := tmp_path / "rows.csv", index=False)
    assert command("predict", file, table) == model.predict(frame).astype(str).tolist()
    report = "".join(command("inspect", file, "--check", table, "--json"))
    assert '"meets_tolerance":true' in report.replace(" ", "")
    found = mercer.load(file).decision_function(frame.iloc[:, ::-1])
    assert_allclose(found, model.decision_function(frame), atol=1e-12)
    # With no names the columns go by position. So many rows take several batches.
    found = mercer.load(file).predict(np.tile(frame, (300, 1)))
    assert_array_equal(found, np.tile(model.predict(frame), 300))


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
@pytest.mark.parametrize("kind", ["svm", "linear", "mlp"])
def test_the_commands_model_of_a_table_takes_a_frame(
    kind: str, target: str, tmp_path: Path
) -> None:
    table, file = ROOT / "samples/penguins.csv", tmp_path / "model.mercer"
    more = ["--epochs", 5] if kind == "mlp" else []
    more += ["--task", "classify" if target == "species" else "regress"]
    command("train", table, "--target", target, "--model", kind, "-o", file, *more)
    frame = pd.read_csv(table).dropna(subset=target).drop(columns=target).iloc[:, ::-1]
    frame.to_csv(tmp_path / "new.csv", index=False)
    found = mercer.load(file).predict(frame)
    printed = command("predict", file, tmp_path / "new.csv")
    if target == "species":
        assert found.tolist() == printed
    else:
        assert_allclose(found, np.array(printed, float), rtol=1e-6)


def test_a_frames_numbers_are_not_read_by_the_training_files_conventions(tmp_path: Path) -> None:
    rows = "".join(f"{row},5;{row % 2};2020-01-{row + 10};{2 * row + 1}\n" for row in range(20))
    (table := tmp_path / "rows.csv").write_text("mass;pen;day;price\n" + rows)
    settings = ["--model", "linear", "-c", 1e6, "--epsilon", 0, "--task", "regress"]
    file = tmp_path / "model.mercer"
    command("train", table, "--target", "price", "--categorical", "pen", *settings, "-o", file)
    days = pd.to_datetime(["2020-01-10 15:00", "2020-01-12 15:00"])
    frame = pd.DataFrame({"mass": [1.125, 3.125], "pen": [0.0, 1.0], "day": days})
    for form in (frame, frame.assign(pen=pd.Categorical([0, 1]))):
        assert_allclose(mercer.load(file).predict(form), [2.25, 6.25], atol=0.01)
    with pytest.warns(UserWarning, match='"pen".*unseen'):
        mercer.load(file).predict(frame.assign(pen=5))
    with pytest.raises(ValueError, match="mass"):
        mercer.load(file).predict(frame.drop(columns="mass"))
    polars = pytest.importorskip("polars")
    wide = polars.DataFrame(frame.to_dict("list")).cast({"pen": polars.Int128})
    assert_allclose(mercer.load(file).predict(wide), [2.25, 6.25], atol=0.01)


def test_a_frames_types_give_the_features_of_its_parquet_file(tmp_path: Path) -> None:
    table = ROOT / "crates/mercer/tests/command/files/typed.parquet"
    command("train", table, "-o", file := tmp_path / "model.mercer")
    printed = np.array(command("predict", file, table), float)[:2]
    frame = pd.DataFrame({"mass": [1.125, 2.125], "price": ["0,5", "1,5"], "share": ["0%", "1%"]})
    frame = frame.assign(size=[0, 0.1], region=["NA", "EU"], pair=[[0, 0], np.array([1, 0.5])])
    waits = pd.Series(pd.to_timedelta([0, 7], "h"))
    for wait in [waits.dt.as_unit("s"), waits.dt.as_unit("ns"), waits.astype(object)]:
        found = mercer.load(file).predict(frame.assign(wait=wait).set_index("region"))
        assert_allclose(found, printed, rtol=1e-6)
    with pytest.raises(ValueError, match="not a duration"):
        mercer.load(file).predict(frame.assign(wait=[0, 7]))
    with pytest.raises(ValueError, match="longer"):
        mercer.load(file).predict(frame.assign(wait=waits, pair=[[0, 0, 0]] * 2))


@pytest.mark.filterwarnings("error::UserWarning")
def test_what_pandas_makes_of_a_csv_file_predicts_as_the_file_does(tmp_path: Path) -> None:
    rows = ["None,02134,1.10", "Brick,02134,1.1", "Brick,10001,1.10", "Stone,10001,1.1"] * 5
    (table := tmp_path / "rows.csv").write_text("\n".join(["wall,zip,label", *rows]))
    command("train", table, "-c", 100, "-o", file := tmp_path / "model.mercer")
    assert mercer.load(file).predict(pd.read_csv(table)).tolist() == ["1.10", "1.1"] * 10


def test_the_commands_model_of_libsvm_text_takes_its_rows(tmp_path: Path) -> None:
    data, file = ROOT / "samples/digits.test", tmp_path / "model.mercer"
    command("train", data, "--probability", "-o", file)
    (x, y), model = load_svmlight_file(data, zero_based=False), mercer.load(file)
    assert model.predict(x).tolist() == list(map(int, command("predict", file, data)))
    assert_array_equal(model.classes_[model.predict_proba(x).argmax(1)], model.predict(x))
    assert model.score(x.toarray(), y) > 0.98


def test_libsvms_model_opens_and_pickles(tmp_path: Path) -> None:
    # f(x) = 2x − 1, positive for the label 7.
    head = "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 1\nlabel 7 3\n"
    (file := tmp_path / "model").write_text(head + "nr_sv 1 1\nSV\n2 1:1\n-2 1:0\n")
    model = pickle.loads(pickle.dumps(mercer.load(file)))
    assert model.predict([[0], [2]]).tolist() == [3, 7] and model.certificate_ is None
    assert model.decision_function([[0], [2]]).tolist() == [-1, 3]


def test_what_cannot_be_saved_or_opened_says_why(tmp_path: Path) -> None:
    x, y = samples.numbers()
    file = tmp_path / "model.mercer"
    with pytest.raises(ValueError, match="pickle"):
        mercer.SVR(kernel=lambda a, b: a @ b.T).fit(x, y).save(file)
    with pytest.raises(ValueError, match="several"):
        mercer.MLPRegressor(max_iter=1).fit(x, x).save(file)
    with pytest.raises(FileNotFoundError):
        mercer.load(file)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        mercer.SVR().fit(x, y).save(tmp_path / "nowhere/model.mercer")
    mercer.SVR().fit(x, y).save(file)
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"model\.mercer: the model is cut short"):
        mercer.load(file)
