"""How many threads Mercer may use, and the pools that hold them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import joblib
import threadpoolctl

from . import _mercer

_neighbours = ContextVar("neighbours", default=1)


def _asked() -> int | None:
    # joblib's and Dask's worker processes are given OMP_NUM_THREADS.
    for name in ("RAYON_NUM_THREADS", "OMP_NUM_THREADS"):
        value = os.environ.get(name, "").partition(",")[0].strip()
        if value.isdecimal() and int(value) > 0:
            return int(value)
    return None


class _Process:
    """What a fork makes stale: threads do not survive it."""

    def __init__(self) -> None:
        self.cores = joblib.cpu_count()
        # Read once, as OpenMP does: starting a local Dask cluster changes this process's own too.
        self.asked = _asked()
        self.whole: _mercer.Pool | None = None
        self.caller = threading.local()


_process = _Process()
_limit: int | None = None
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Process.__init__(_process))


def count() -> int:
    """The threads that a call from here would get."""
    cores: int = _process.cores
    if _process.asked is None:
        cores = max(1, cores // _neighbours.get())
    return min(cores, _limit or _process.asked or cores)


def pool(most: int | None = None) -> _mercer.Pool:
    """Callers that may use every core share one pool. One that is limited has its own."""
    threads = count() if most is None else min(count(), most)
    if threads == _process.cores:
        _process.whole = _process.whole or _mercer.Pool(threads)
        return _process.whole
    if getattr(_process.caller, "threads", None) != threads:
        _process.caller.pool, _process.caller.threads = _mercer.Pool(threads), threads
    own: _mercer.Pool = _process.caller.pool
    return own


@contextmanager
def among(workers: int) -> Iterator[None]:
    """Takes only a share of the cores, unless the process has been told how many are its own."""
    token = _neighbours.set(workers)
    try:
        yield
    finally:
        _neighbours.reset(token)


class _Controller(threadpoolctl.LibController):  # type: ignore[misc]
    user_api = internal_api = "mercer"
    filename_prefixes = ("_mercer",)
    check_symbols = ("PyInit__mercer",)

    def get_num_threads(self) -> int:
        return count()

    def set_num_threads(self, num_threads: int) -> None:
        global _limit
        _limit = num_threads if num_threads > 0 else None

    def get_version(self) -> str:
        return _mercer.VERSION


threadpoolctl.register(_Controller)
