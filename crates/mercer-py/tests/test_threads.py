"""The GIL, Ctrl-C, limits on threads, and forks."""

import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from joblib import Parallel, cpu_count, delayed
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import mercer
import samples
from mercer import _threads


def noise(rows: int) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    return random.normal(size=(rows, 20)), random.integers(2, size=rows)


# Each would take many minutes.
ENDLESS: dict[str, Callable[[], object]] = {
    "svc": lambda: mercer.SVC(C=1e6, gamma=0.02).fit(*noise(60_000)),
    "search": lambda: mercer.SVCCV().fit(*noise(60_000)),
    "perceptron": lambda: mercer.Perceptron(tol=None, max_iter=10**9).fit(*noise(1000)),
    "mlp": lambda: mercer.MLPClassifier((2000, 2000), batch_size=1).fit(*noise(60_000)),
}


def assert_interrupted(work: Callable[[], object]) -> None:
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        work()
    assert time.monotonic() - start < 20


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_runs_during_a_fit_and_its_ctrl_c_stops_it(name: str) -> None:
    assert_interrupted(ENDLESS[name])


def test_ctrl_c_stops_a_prediction_that_would_take_minutes() -> None:
    model = mercer.OneClassSVM(nu=1.0, gamma=0.05).fit(noise(10_000)[0])
    rows = sparse.csr_array((20_000_000, 20))
    assert_interrupted(lambda: model.decision_function(rows))


def test_any_number_of_threads_may_predict_single_rows() -> None:
    x, y = samples.classes()
    model, found = mercer.SVC().fit(x, y), []
    for _ in range(300):
        thread = threading.Thread(target=lambda: found.append(model.predict(x[:1])[0]))
        thread.start()
        thread.join()
    assert found == [model.predict(x)[0]] * 300


def threads() -> int:
    (count,) = (it["num_threads"] for it in threadpool_info() if it["user_api"] == "mercer")
    return int(count)


def test_threadpoolctl_and_the_environment_set_the_threads(monkeypatch: pytest.MonkeyPatch) -> None:
    def start_with(variable: str) -> int:
        monkeypatch.setenv("OMP_NUM_THREADS", variable)
        monkeypatch.setattr(_threads, "_process", _threads._Process())
        _threads._process.cores = 4
        return threads()

    monkeypatch.setattr(_threads, "_limit", None)
    monkeypatch.delenv("RAYON_NUM_THREADS", raising=False)
    assert [start_with(variable) for variable in ("64", "3,1", "")] == [4, 3, 4]
    with _threads.among(2):
        assert threads() == 2
    with threadpool_limits(1):
        assert threads() == 1
    assert threads() == 4


def test_joblibs_workers_together_take_no_more_than_the_cores() -> None:
    counts = Parallel(2)(delayed(_threads.count)() for _ in range(2))
    assert max(counts) == 1 or sum(counts) <= cpu_count()


def test_a_scorer_may_call_mercer_while_it_holds_every_thread(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(_threads, "_process", _threads._Process())
    _threads._process.cores = 1
    x, y = samples.classes()
    score_trial = mercer.SVC().fit(x, y)

    def agreement(model: Any, x: Any, _: Any) -> float:
        return float(np.mean(model.predict(x) == score_trial.predict(x)))

    assert mercer.SVCCV(Cs=[1], gammas=[0.1], scoring=agreement).fit(x, y).best_score_ > 0.7


@pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only there")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_threads_of_its_own() -> None:
    x, y = samples.classes()
    model = mercer.SVC().fit(x, y)
    first = model.predict(x[:1])
    with multiprocessing.get_context("fork").Pool(1) as child:
        again = child.apply_async(mercer.SVC().fit, (x, y)).get(60)
        assert child.apply_async(model.predict, (x[:1],)).get(60) == first
    np.testing.assert_array_equal(again.dual_coef_, model.dual_coef_)
