"""Timing of native code that may have to be cut off."""

import math
import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Time:
    seconds: float
    is_lower_bound: bool = False


@dataclass(frozen=True)
class Rule:
    """How many runs a time is the best of. xtask sets it, and times Mercer by it too."""

    most_runs: int
    enough_seconds: float
    warm_up_rows: int

    def best(self, work: Callable[[], T], limit: float) -> tuple[Time, T]:
        """Ends the process if the first run outlasts `limit`, so call it under `in_child`."""
        times: list[float] = []
        # SIGALRM's default action stops native code, which a Python handler would wait for.
        signal.setitimer(signal.ITIMER_REAL, limit if math.isfinite(limit) else 0)
        while True:
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            signal.setitimer(signal.ITIMER_REAL, 0)
            if len(times) >= self.most_runs or sum(times) >= self.enough_seconds:
                return Time(min(times)), result


def in_child(steps: Callable[[], Iterator[T]]) -> T | None:
    """The last thing that `steps` yields in a process of its own, before it ends or is cut off.

    Forking spares the imports and the loading. It is safe while this process has run no peer,
    because their thread pools do not survive a fork.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send_all() -> None:
        for step in steps():
            sender.send(step)

    child = context.Process(target=send_all)
    child.start()
    sender.close()
    last: T | None = None
    try:
        while True:
            last = receiver.recv()
    except EOFError:
        child.join()
    if child.exitcode not in (0, -signal.SIGALRM):
        raise RuntimeError(f"a peer failed with exit code {child.exitcode}")
    return last
