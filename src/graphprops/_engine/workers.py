"""Running kernels so that Ctrl-C works, on one thread or on many workers.

A kernel never sees a signal. So it runs on a thread of its own and polls a flag, while the
main thread waits, takes the interrupt and raises the flag.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from numbers import Integral
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np

from graphprops._kernels.compiling import Ints, settle

Result = TypeVar("Result")
Tasks = Iterable[Callable[[Ints], Result]]
#: Tasks taken ahead for each worker, so that one slow graph does not idle the others.
AHEAD = 16


def stop_flag() -> Ints:
    """Return a flag whose one entry turns non-zero when a result is no longer wanted."""
    return np.zeros(1, np.int64)


def on_threads(tasks: Tasks[Result], workers: int, stop: Ints) -> Generator[Result, None, None]:
    """Yield each ``task(stop)`` in order, taking tasks only a little ahead of their results.

    The flag is raised at the end, or if the wait is cut short. A ``ThreadPoolExecutor`` would keep
    an interrupted program alive until numba finished compiling.
    """
    queue: SimpleQueue[Any] = SimpleQueue()
    running: deque[Future[Result]] = deque()
    started = 0

    def serve() -> None:
        for outcome, task in iter(queue.get, None):
            settle(outcome, task, stop)

    try:
        for task in tasks:
            running.append(Future())
            queue.put((running[-1], task))
            if started < workers:
                started += 1
                threading.Thread(target=serve, daemon=True).start()
            while running and (running[0].done() or len(running) > AHEAD * workers):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        stop[0] = 1
        for outcome in running:
            outcome.cancel()
        for _ in range(started):
            queue.put(None)


@contextmanager
def meanwhile(watch: Callable[[threading.Event], None]) -> Iterator[None]:
    """Run `watch` on a thread beside a block. It must return once its event is set, at the end."""
    ended = threading.Event()
    thread = threading.Thread(target=watch, args=[ended], daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def worker_count(jobs: int | None) -> int:
    """Check `jobs`, which follows joblib: -1 is every core, and -2 all but one."""
    if jobs is None:
        jobs = -1
    if isinstance(jobs, bool) or not isinstance(jobs, Integral) or jobs == 0:
        raise ValueError(f"jobs must be a number of workers, or -1 for every core, not {jobs!r}")
    return int(jobs) if jobs > 0 else max(1, _cores() + 1 + jobs)


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@cache
def _thread_pools() -> Any:
    return import_module("threadpoolctl").ThreadpoolController()


def run_all(tasks: Tasks[Result], workers: int, stop: Ints) -> Generator[Result, None, None]:
    """Do many tasks `on_threads`, unless ``joblib.parallel_config`` has named another back end."""
    if joblib := sys.modules.get("joblib"):
        backend, _ = joblib.parallel.get_active_backend(prefer="threads")
        if not getattr(backend, "uses_threads", False):
            parallel = joblib.Parallel(n_jobs=-1, batch_size=1, return_as="generator")
            yield from parallel(joblib.delayed(_unstoppable)(task) for task in tasks)
            return
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield from on_threads(tasks, workers, stop)


def _unstoppable(task: Callable[[Ints], Result]) -> Result:
    return task(stop_flag())
