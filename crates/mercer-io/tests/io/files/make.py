"""Writes the test files beside it, with the tools that users make theirs with."""

import shutil
import subprocess
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

here = Path(__file__).parent

# Two streams joined, as parallel compressors write them.
for tool in ["gzip", "bzip2", "xz", "zstd"]:
    parts = [b"1 1:0.5 3:2\n", b"-1 2:1\n"]
    streams = [subprocess.check_output([tool, "-c"], input=part) for part in parts]
    (here / f"rows.{tool}").write_bytes(b"".join(streams))

cube = np.arange(24).reshape(2, 3, 4)
for dtype in ["u1", "<u2", ">u4", "<u8"]:
    np.save(here / f"{np.dtype(dtype).name}.npy", cube.astype(dtype))
for dtype in ["i1", ">i2", "<i4", "<i8", "<f2", "<f4", ">f8"]:
    np.save(here / f"{np.dtype(dtype).name}.npy", (cube - 5).astype(dtype))
np.save(here / "bool.npy", cube % 2 == 1)
np.save(here / "fortran.npy", np.asfortranarray(cube / 4))
np.save(here / "names.npy", np.array(["cat", "élan vital"]))

kinds = pa.table(
    {
        "name": ["élan", None, "élan"],
        "size": pa.array([0.1, 2.5, None], pa.float32()),
        "count": pa.array([2**32 - 1, None, 0], pa.uint32()),
        "paid": [True, False, None],
        "price": pa.array([Decimal("-1.25"), Decimal(3), None], pa.decimal128(12, 2)),
        "day": [date(1969, 12, 31), None, date(2024, 1, 31)],
        "moment": pa.array([datetime(2024, 1, 31, 18, 30), None, None], pa.timestamp("ns")),
        "tags": [[1], [2, 3], None],
    }
)
for name, options in {
    "snappy": {},
    "brotli": {"compression": "brotli"},
    "zstd": {"compression": "zstd"},
    "zstd-v2": {"compression": "zstd", "data_page_version": "2.0", "use_dictionary": False},
    "int96": {"compression": "gzip", "use_deprecated_int96_timestamps": True},
}.items():
    bare = {"store_schema": False, "write_statistics": False}
    pq.write_table(kinds, here / f"{name}.parquet", row_group_size=2, **bare, **options)

# The same two durations, as each writer stores them.
waits = [timedelta(hours=37), None, timedelta(hours=-6)]
for unit in ["s", "ms", "us", "ns"]:
    nested = pa.array(
        [{"n": 1, "wait": wait} for wait in waits],
        pa.struct({"n": pa.int8(), "wait": pa.duration(unit)}),
    )
    table = pa.table({"wait": pa.array(waits, pa.duration(unit)), "order": nested})
    pq.write_table(table, here / f"wait-{unit}.parquet", write_statistics=False)
pl.DataFrame({"wait": waits}).write_parquet(here / "wait-polars.parquet")
pd.DataFrame({"wait": waits}).to_parquet(here / "wait-fastparquet.parquet", engine="fastparquet")
duckdb.sql("""
    from (values
        (interval '1 day 13 hours', date '0001-01-01', timestamp 'infinity', 1.1::decimal(38, 18)),
        (null, date 'infinity', timestamp '1970-01-02 06:00', 12345678901234567),
        (interval '1 month', date '-infinity', timestamp '-infinity', null)
    ) as rows(wait, day, moment, price)
""").write_parquet(str(here / "duckdb.parquet"))

pl.DataFrame({"n": pl.Series([-2, 258, 10**20], dtype=pl.Int128)}).write_parquet(
    here / "int128.parquet"
)
pd.DataFrame({"k": pd.Categorical([3, 7, 3])}).to_parquet(here / "categorical.parquet")

nested = {
    "pair": [[0.5, None], None, [2.5, 3.5]],
    "grid": [[[1], [2]], [[3], [4]], []],
    "ragged": [[1], [1], [1, 2]],
    "point": [{"x": 1, "tags": ["a"]}, None, {"x": 2, "tags": ["b"]}],
    "map": pa.array([{"k": 1}] * 3, pa.map_(pa.string(), pa.int8())),
    "clock": [time(18), None, time(6)],
    "half": np.array([0.5, np.nan, -2], np.float16),
}
pq.write_table(pa.table(nested), here / "nested.parquet", row_group_size=2, **bare)

# Only the first part stores an index.
shutil.rmtree(here / "parts", ignore_errors=True)
for path, frame in {
    "parts/city=New%20York/part-2.parquet": pd.DataFrame({"x": [1.125], "y": ["a"]}, index=["r"]),
    "parts/city=New%20York/part-10.parquet": pd.DataFrame({"y": ["b"], "x": [2.5]}),
    "parts/city=__HIVE_DEFAULT_PARTITION__/0": pd.DataFrame({"x": [3.0], "y": ["a"]}),
}.items():
    (here / path).parent.mkdir(parents=True, exist_ok=True)
    frame.to_parquet(here / path)
(here / "parts/_SUCCESS").write_text("")
