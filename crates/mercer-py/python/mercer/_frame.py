"""A data frame's columns with their types, as a Parquet file of it would give them."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._arrays import Data, Floats, flat

Origin: TypeAlias = Literal["plain", "index", "categorical", "element", "nested"]
# A time is the name of its NumPy type, and its count.
Cell: TypeAlias = str | bool | int | float | tuple[str, int] | None

_UNITS = ("D", "s", "ms", "us", "ns")


class Column(NamedTuple):
    origin: Origin
    values: Floats | tuple[str, NDArray[np.int64]] | list[Cell]


def table(X: Data) -> tuple[list[str] | None, list[Column]]:
    """Its header, if it has one, and its columns."""
    named: list[tuple[Any, NDArray[Any]]]
    index, coded = [], []
    if hasattr(X, "iloc") and X.ndim == 2:
        named = [(name, _of_pandas(cells)) for name, cells in X.items()]
        coded = [name for name, dtype in X.dtypes.items() if dtype.name == "category"]
        levels = [name for name in X.index.names if name is not None and name not in X.columns]
        index = [(name, _of_pandas(X.index.get_level_values(name))) for name in levels]
    elif hasattr(X, "get_columns"):
        named = [(cells.name, _of_polars(cells)) for cells in X.get_columns()]
    elif hasattr(X, "column_names"):
        named = [(name, _objects(X[name].to_pylist())) for name in X.column_names]
    else:
        named = list(enumerate(_rows(X).T))
    columns: list[tuple[str, Column]] = []
    for name, cells in named:
        columns += _flattened(str(name), cells, "categorical" if name in coded else "plain")
    columns += [(str(name), Column("index", _values(cells))) for name, cells in index]
    has_header = any(isinstance(name, str) for name, _ in named)
    return [name for name, _ in columns] if has_header else None, [it for _, it in columns]


def _rows(X: Data) -> NDArray[Any]:
    rows = X.toarray() if sparse.issparse(X) else np.asarray(X)
    if rows.ndim != 2:
        raise ValueError(f"X must have rows and columns, and has the shape {rows.shape}")
    # NumPy would print the numbers of a list that also holds text.
    return np.asarray(X, object) if rows.dtype.kind in "US" else rows


def _of_pandas(cells: Data) -> NDArray[Any]:
    if getattr(cells.dtype, "tz", None) is not None:
        return np.asarray(cells.array.tz_convert(None))
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind != "O":
        return np.asarray(cells)
    return np.where(cells.isna(), np.array(None), np.asarray(cells.astype(object)))


def _of_polars(cells: Data) -> NDArray[Any]:
    # NumPy would round whole numbers beside a null, and put a struct's members side by side. It has
    # no integers of 128 bits.
    is_rounded = cells.dtype.is_integer() and (cells.null_count() > 0 or "128" in str(cells.dtype))
    is_listed = cells.dtype.is_nested() or is_rounded
    return _objects(cells.to_list()) if is_listed else np.asarray(cells.to_numpy())


def _objects(cells: list[Any]) -> NDArray[Any]:
    return np.fromiter(cells, object, len(cells))


def _flattened(name: str, cells: NDArray[Any], origin: Origin) -> Iterator[tuple[str, Column]]:
    """A column for each member of a struct, and for each position in lists of one length."""
    first = next((cell for cell in cells if cell is not None), None)
    if isinstance(first, dict):
        for key in first:
            members = [cell.get(key) if isinstance(cell, dict) else None for cell in cells]
            yield from _flattened(f"{name}.{key}", _objects(members), origin)
    elif isinstance(first, list | tuple | np.ndarray):
        yield from _lists(name, [_elements(cell) for cell in cells])
    else:
        yield name, Column(origin, _values(cells))


def _lists(name: str, rows: list[NDArray[Any]]) -> Iterator[tuple[str, Column]]:
    filled = [row for row in rows if len(row) > 0]
    if len({len(row) for row in filled}) != 1:
        yield name, Column("nested", [None] * len(rows))
        return
    missing = np.full(len(filled[0]), None)
    for at, cells in enumerate(np.stack([row if len(row) > 0 else missing for row in rows]).T):
        for member, column in _flattened(name, cells, "element"):
            yield f"{member}[{at}]", column


def _elements(cell: Any) -> NDArray[Any]:
    if isinstance(cell, np.ndarray) and cell.dtype.kind in "fiub":
        return cell.ravel()
    if isinstance(cell, list | tuple | np.ndarray):
        return _objects(list(_leaves(cell)))
    return _objects([] if cell is None else [cell])


def _leaves(cells: Any) -> Iterator[Any]:
    for cell in cells:
        yield from _leaves(cell) if isinstance(cell, list | tuple | np.ndarray) else [cell]


def _values(cells: NDArray[Any]) -> Floats | tuple[str, NDArray[np.int64]] | list[Cell]:
    if cells.dtype.kind in "Mm":
        return _counts(cells)
    # Larger whole numbers are IDs or codes, which a float would round.
    if cells.dtype.kind == "f" or (cells.dtype.kind in "iu" and (abs(cells) < 2**53).all()):
        return flat(cells)
    return [_cell(cell) for cell in cells.tolist()]


def _counts(times: NDArray[Any]) -> tuple[str, NDArray[np.int64]]:
    if np.datetime_data(times.dtype)[0] not in _UNITS or np.datetime_data(times.dtype)[1] != 1:
        times = times.astype(f"{times.dtype.kind}8[us]")
    return times.dtype.name, np.ascontiguousarray(times.astype(np.int64))


def _cell(cell: Any) -> Cell:
    if cell is None or isinstance(cell, (str, int, float)):
        return cell
    if isinstance(cell, date | timedelta | np.datetime64 | np.timedelta64):
        kind, counts = _counts(np.array([_numpy_time(cell)]))
        return kind, int(counts[0])
    if isinstance(cell, np.bool_ | np.integer):
        return cell.item()
    if isinstance(cell, np.floating):
        return float(cell)
    if isinstance(cell, Decimal):
        return int(cell) if cell.is_finite() and cell == int(cell) else float(cell)
    if isinstance(cell, time):
        since = datetime.combine(date.min, cell, None) - datetime.min
        return "time64[us]", (since - (cell.utcoffset() or timedelta())) // timedelta.resolution
    if isinstance(cell, bytes):
        try:
            return cell.decode()
        except UnicodeDecodeError:
            return cell.hex()
    return str(cell)


def _numpy_time(cell: Any) -> Any:
    if hasattr(cell, "to_numpy"):
        return cell.to_numpy()
    if isinstance(cell, datetime):
        return np.datetime64(cell.replace(tzinfo=None) - (cell.utcoffset() or timedelta()))
    if isinstance(cell, date):
        return np.datetime64(cell)
    return np.timedelta64(cell) if isinstance(cell, timedelta) else cell
