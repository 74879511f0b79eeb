"""A pool of joblib's processes on this machine."""

import os
import threading
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any

from joblib import Parallel, delayed, parallel_config

from gpsearch.parallel.signals import stop_signals_blocked


class LocalPool:
    """joblib maps the large arrays in `shared` into the memory of all its workers."""

    losses = (BrokenExecutor,)
    """The errors which mean that a worker was lost."""

    def __init__(self, jobs: int, shared: Sequence[object], idle_seconds: int) -> None:
        self._shared = shared
        self._open = ExitStack()
        self._open.enter_context(_aborts_quietened())
        with parallel_config(
            "loky",
            n_jobs=jobs,
            idle_worker_timeout=idle_seconds,
            initializer=_exit_with_parent,
            initargs=(_parent_pipe()[0],),
        ):
            parallel = Parallel(return_as="generator", batch_size=1, pre_dispatch="all")
        # The helpers that clean up shared memory unblock some signals as they start, so they start first.
        if os.name == "posix":
            with stop_signals_blocked():
                resource_tracker.ensure_running()
        with stop_signals_blocked():
            self._parallel = self._open.enter_context(parallel)

    def map(
        self,
        function: Callable[..., Any],
        arguments: Sequence[tuple[Any, ...]],
        waiting: Callable[[], AbstractContextManager[None]],
    ) -> Generator[Any]:
        results = None
        try:
            with stop_signals_blocked():
                results = self._parallel([delayed(function)(*self._shared, *task) for task in arguments])
            for _ in arguments:
                with waiting():
                    result = next(results)
                yield result
            next(results, None)  # closing it short of its end would kill the workers
        finally:
            if results is not None:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of results left unread
                    results.close()

    def close(self) -> None:
        self._open.close()


@contextmanager
def _aborts_quietened() -> Iterator[None]:
    """When joblib kills its workers, one of its threads may still look up a task that it has dropped."""

    def report_others(failure: threading.ExceptHookArgs) -> None:
        modules = [
            frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(failure.exc_traceback)
        ]
        if not (failure.exc_type is KeyError and modules[-1].startswith("joblib.")):
            previous(failure)

    previous, threading.excepthook = threading.excepthook, report_others
    try:
        yield
    finally:
        threading.excepthook = previous


@cache
def _parent_pipe() -> tuple[Connection, Connection]:
    """Nothing is written to this pipe. Its readers see it close when this process ends, however it ends."""
    return Pipe(duplex=False)


def _exit_with_parent(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        wait([pipe])
        os._exit(1)

    threading.Thread(target=exit_when_closed, daemon=True).start()
