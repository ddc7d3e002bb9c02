"""Every form of the same numbers gives the same model, and the usual ones are not copied."""

from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError

import mercer
import samples


def scrambled(x: Any) -> Any:
    """With each row's entries backwards, and each given as two halves."""
    matrix = sparse.csr_array(x[:, ::-1] / 2)
    parts = (matrix.data.repeat(2), x.shape[1] - 1 - matrix.indices.repeat(2), 2 * matrix.indptr)
    return sparse.csr_array(parts, x.shape)


def long_indices(x: Any) -> Any:
    matrix = sparse.csr_array(x)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


FORMS = {
    "f32": lambda x: x.astype(np.float32),
    "integers": lambda x: x.astype(np.int8),
    "big-endian": lambda x: x.astype(">f8"),
    "fortran": np.asfortranarray,
    "strided": lambda x: x.repeat(2, 1)[:, ::2],
    "unaligned": lambda x: np.frombuffer(b"." + x.tobytes(), offset=1).reshape(x.shape),
    "lists": lambda x: x.tolist(),
    "frame": lambda x: pd.DataFrame(x).add_prefix("x"),
    "nullable": lambda x: pd.DataFrame(x).convert_dtypes(),
    "csr": sparse.csr_matrix,
    "csc": lambda x: sparse.csc_array(x, dtype=np.float32),
    "coo": sparse.coo_array,
    "scrambled": scrambled,
    "long indices": long_indices,
}


@pytest.mark.parametrize("name", FORMS)
def test_the_form_makes_no_difference(name: str) -> None:
    x, y = samples.classes()
    x = x.round()
    plain = mercer.SVC(tol=1e-8).fit(x, y)
    model = mercer.SVC(tol=1e-8).fit(FORMS[name](x), y)
    found = model.decision_function(FORMS[name](x))
    np.testing.assert_allclose(found, plain.decision_function(x), atol=1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_rows_are_borrowed(dtype: Any, is_sparse: bool, monkeypatch: pytest.MonkeyPatch) -> None:
    x, y = samples.classes()
    x = sparse.csr_array(x, dtype=dtype) if is_sparse else x.astype(dtype)
    fit, seen = mercer._mercer.fit, []

    def watched(*arguments: Any) -> Any:
        seen.append(arguments[1].x)
        return fit(*arguments)

    monkeypatch.setattr(mercer._mercer, "fit", watched)
    mercer.SVC().fit(x, y)
    assert np.shares_memory(seen[0].values, x.data if is_sparse else x)
    assert not is_sparse or np.shares_memory(seen[0].pattern[1], x.indices)


def test_memory_follows_the_values_and_not_the_last_column() -> None:
    x = sparse.csr_array(([1.0, 1.0], [5, 2_000_000_000], [0, 1, 2]))
    weights = mercer.SVC(kernel="linear").fit(x, [0, 1]).coef_
    assert (weights.indices.tolist(), weights.data.tolist()) == ([5, 2_000_000_000], [-1, 1])


def test_a_fit_that_fails_names_the_cell_and_leaves_no_model() -> None:
    x, y = samples.classes()
    model = mercer.SVC().fit(x, y)
    x[7, 2] = np.nan
    with pytest.raises(ValueError, match="row 7, column 2"):
        model.fit(x, y)
    with pytest.raises(NotFittedError):
        model.predict(x[:3])


def test_labels_that_a_file_could_not_tell_apart_are_refused() -> None:
    with pytest.raises(ValueError, match=r"\['1', '1.0'\]"):
        mercer.SVC().fit([[0], [1], [2]], ["1.0", "1", "2"])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_many_rows_get_the_answers_of_few_and_a_fault_keeps_its_place(form: Any) -> None:
    x, y = samples.classes()
    model, copies = mercer.SVC().fit(x, y), 40_000 // len(x)
    many = np.tile(x, (copies, 1))
    expected = np.concatenate([model.decision_function(x)] * copies)
    np.testing.assert_allclose(model.decision_function(form(many)), expected, atol=1e-9)
    many[35_000, 1] = np.nan
    with pytest.raises(ValueError, match="row 35000"):
        model.predict(form(many))


@pytest.mark.parametrize("name", ["SVC", "LinearSVC", "Perceptron", "MLPClassifier"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_one_row_gets_the_answer_of_many_and_is_checked_as_they_are(name: str) -> None:
    x, y = samples.classes()
    model = getattr(mercer, name)().fit(x, y)
    assert [model.predict(row[None])[0] for row in x] == model.predict(x).tolist()
    with pytest.raises(ValueError, match="features"):
        model.predict(x[:1, 1:])
    for form in (np.asarray, sparse.csr_array):
        with pytest.raises(ValueError, match="row 0, column 1"):
            model.predict(form(np.where(np.arange(x.shape[1]) == 1, np.inf, x[:1])))
    frame = pd.DataFrame(x).add_prefix("x")
    with pytest.raises(ValueError, match="feature names"):
        model.fit(frame, y).predict(frame.iloc[:1, ::-1])


def test_a_precomputed_kernel_that_is_not_finite_is_refused() -> None:
    x, y = samples.classes()
    gram = x @ x.T
    model = mercer.SVC(kernel="precomputed").fit(gram, y)
    gram[3, 5] = np.nan
    for call in (lambda: model.predict(gram), lambda: model.fit(gram, y)):
        with pytest.raises(ValueError, match="row 3, column 5"):
            call()
