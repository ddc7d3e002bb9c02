"""Writes the test files beside it, with the tools that users make theirs with."""

import subprocess
from pathlib import Path

import numpy as np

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
