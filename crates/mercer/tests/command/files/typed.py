"""Writes typed.parquet. Given the `mercer` that wrote version 1 of the `columns` section, also
writes a model of it and that model's predictions."""

import subprocess
import sys
from pathlib import Path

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
frame.to_parquet(table := here / "typed.parquet", write_statistics=False)
for mercer in sys.argv[1:]:
    model = here / "typed-1.mercer"
    flags = ["--model", "linear", "--decimal", "comma"]
    subprocess.check_call([mercer, "train", table, "-t", "y", *flags, "-o", model])
    subprocess.check_call([mercer, "predict", model, table, *flags[2:], "-o", here / "typed-1.txt"])
