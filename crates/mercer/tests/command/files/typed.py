"""Writes typed.parquet and intervals.parquet. Given the `mercer` that wrote version 1 of the
`columns` section, also writes a model of each and that model's predictions."""

import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

here, rows = Path(__file__).parent, np.arange(12)
frame = pd.DataFrame(
    {
        "wait": pd.to_timedelta(rows * 7 % 12, "h").as_unit("ns"),
        "mass": 1.125 + rows % 3,
        "price": [f"{row % 4},5" for row in rows],
        "share": [f"{row % 5}%" for row in rows],
        "size": (rows / 10).astype(np.float32),
        "region": ["NA", "EU", "None", None] * 3,
        "pair": [[row % 2, row / 2] for row in rows],
        "tags": [["a"] * (row % 3) for row in rows],
        "y": rows**2 / 7,
    },
    index=rows % 5,
)
frame.to_parquet(here / "typed.parquet", write_statistics=False)
duckdb.sql("""
    select [interval 1 day, interval 1 day + interval 4 hours, interval 2 months][1 + i % 3]
            as wait,
        i % 3 + i * i / 70 as y
    from range(12) as rows(i)
""").write_parquet(str(here / "intervals.parquet"))
for mercer in sys.argv[1:]:
    for name in ["typed", "intervals"]:
        table, model, text = (here / f"{name}{end}" for end in [".parquet", "-1.mercer", "-1.txt"])
        flags = ["--model", "linear", "--decimal", "comma"]
        subprocess.check_call([mercer, "train", table, "-t", "y", *flags, "-o", model])
        subprocess.check_call([mercer, "predict", model, table, *flags[2:], "-o", text])
