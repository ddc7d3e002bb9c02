"""A search and a prediction on a Dask cluster of two worker processes, on loopback."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import dask
import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

import mercer
import samples
from mercer import _search_part, _threads

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")
X, Y = samples.classes(3, 600, 30)


@pytest.fixture
def client() -> Iterator[Any]:
    workers = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    # The scheduler still serves its health pages, so that port too must be on loopback.
    places = {"host": "127.0.0.1", "dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    # So that Dask would drop a copy of the data at once, if it could.
    eager = {"distributed.scheduler.active-memory-manager.interval": "10ms"}
    with (
        dask.config.set(eager),
        LocalCluster(**workers, **places, scheduler_kwargs=scheduler) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        yield client


def search(scoring: Any = None) -> mercer.SVCCV:
    return mercer.SVCCV(tol=1e-8, scoring=scoring).fit(X, Y)


@pytest.fixture(scope="module")
def local() -> mercer.SVCCV:
    return search()


def assert_same(found: mercer.SVCCV, local: mercer.SVCCV) -> None:
    for key, expected in local.cv_results_.items():
        np.testing.assert_array_equal(found.cv_results_[key], expected, err_msg=key)


def log(folder: Path, event: str) -> None:
    with (folder / f"{event}-{os.getpid()}").open("a") as file:
        file.write(".")


def counts(folder: Path, event: str) -> list[int]:
    """One for each process that logged it."""
    return [len(path.read_text()) for path in folder.glob(f"{event}-*")]


def watch(folder: Path) -> None:
    """Makes this process log each piece that it starts, and each copy of the data or model."""

    def arrive(event: str, restore: Any) -> Any:
        def logged(self: Any, state: dict[str, Any]) -> None:
            log(folder, event)
            restore(self, state)

        return logged

    problem: Any = _search_part.Problem
    problem.__setstate__ = arrive("data", lambda self, state: self.__dict__.update(state))
    mercer.SVCCV.__setstate__ = arrive("model", mercer.SVCCV.__setstate__)
    threads: Any = _threads
    among = threads.among

    def start(workers: int) -> Any:
        log(folder, "piece")
        # Both workers then get their turn, however the machine schedules them.
        deadline = time.monotonic() + 30
        while len(counts(folder, "piece")) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        return among(workers)

    threads.among = start


def test_two_workers_give_the_local_answers_and_each_is_sent_the_data_once(
    local: mercer.SVCCV, client: Any, tmp_path: Path
) -> None:
    client.run(watch, tmp_path)
    assert_same(search(), local)
    assert counts(tmp_path, "data") == [1, 1] and sum(counts(tmp_path, "piece")) == 4

    for path in tmp_path.glob("piece-*"):
        path.unlink()
    scores = mercer.batch_predict(local, X, method="decision_function")
    np.testing.assert_allclose(scores, local.decision_function(X), atol=1e-12)
    assert counts(tmp_path, "model") == [1, 1] and sum(counts(tmp_path, "piece")) == 8
    assert list(client.run(_threads.count).values()) == [1, 1]


def test_a_worker_that_is_killed_part_way_loses_nothing(
    local: mercer.SVCCV, client: Any, tmp_path: Path
) -> None:
    def accuracy(model: Any, x: Any, y: Any) -> float:
        log(tmp_path, "score")
        with suppress(FileExistsError):
            if max(counts(tmp_path, "score")) > 20:
                (tmp_path / "killed").touch(exist_ok=False)
                os._exit(9)
        return float(np.mean(model.predict(x) == y))

    before = set(client.run(os.getpid).values())
    assert_same(search(accuracy), local)
    assert len(before - set(client.run(os.getpid).values())) == 1


def test_joblibs_own_processes_do_too(local: mercer.SVCCV) -> None:
    assert_same(mercer.SVCCV(tol=1e-8, n_jobs=2).fit(X, Y), local)
    np.testing.assert_array_equal(mercer.batch_predict(local, X, n_jobs=2), local.predict(X))
