"""Spreading work over joblib's workers, which may be a Dask cluster's."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Generic, Self, TypeVar
from uuid import uuid4

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing, gen_batches, indexable
from sklearn.utils.validation import _num_samples

from . import _threads
from ._arrays import Data

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_VALUES = 1 << 20


class _Opaque(Generic[Shared]):
    """Hides its contents from joblib, which would scatter a large argument to one Dask worker.

    Scattered data is lost with that worker. What a task carries, the scheduler can send again.
    """

    def __init__(self, contents: Shared) -> None:
        self.contents = contents

    def result(self) -> Self:
        """As a Dask future has, which is what a job gets if joblib runs it here after all."""
        return self


@contextmanager
def _on_dask(client: Any, opaque: _Opaque[Any], workers: int) -> Iterator[Any]:
    """A future that a worker fetches when it first needs it, and then keeps."""
    import dask

    # Dask would advise scattering.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1000PB"}):
        future = client.submit(opaque.result, key=f"mercer-{uuid4().hex}")
        # Dask keeps as many copies as there are tasks that wait for one, and so would take an idle
        # worker's away. These wait for a resource that no worker has.
        holds = client.map(id, [future] * workers, pure=False, resources={"mercer-hold": 1})
        try:
            yield future
        finally:
            client.cancel(holds)


def _run(work: Callable[[Any, Any], Result], shared: Any, item: Any, workers: int) -> Result:
    with _threads.among(workers):
        return work(shared.result().contents, item.contents)


def spread(
    work: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Iterable[Item],
    n_jobs: int | None,
) -> list[Result]:
    """`work` on each item, in order. A Dask worker is sent `shared` once, whatever it takes on."""
    workers, opaque = effective_n_jobs(n_jobs), _Opaque(shared)
    if workers == 1:
        return [work(shared, item) for item in items]
    with ExitStack() as stack:
        backend = get_active_backend()[0]
        if type(backend).__name__ == "DaskDistributedBackend":
            opaque = stack.enter_context(_on_dask(backend.client, opaque, workers))
        jobs = (delayed(_run)(work, opaque, _Opaque(item), workers) for item in items)
        return list(Parallel(n_jobs, batch_size=1, pre_dispatch="4 * n_jobs")(jobs))


def _predict(call: tuple[Any, str], rows: Data) -> NDArray[Any]:
    return np.asarray(getattr(*call)(rows))


def batch_predict(
    model: Any,
    X: Data,
    *,
    method: str = "predict",
    n_jobs: int | None = None,
    batch_size: int | None = None,
) -> NDArray[Any]:
    """`model.predict(X)`, or another of its methods, with the rows shared among joblib's workers.

    The model may be any fitted estimator or pipeline. A batch has `batch_size` rows: by default
    few enough that each worker gets four, and at most about a million values.
    """
    getattr(model, method)
    (X,), rows = indexable(X), _num_samples(X)
    if rows == 0:
        return _predict((model, method), X)
    if batch_size is None:
        values = X.nnz if hasattr(X, "nnz") else getattr(X, "size", rows)
        batches = max(4 * effective_n_jobs(n_jobs), values // _BATCH_VALUES)
        batch_size = -(-rows // batches)
    items = (_safe_indexing(X, batch) for batch in gen_batches(rows, batch_size))
    return np.concatenate(spread(_predict, (model, method), items, n_jobs))
