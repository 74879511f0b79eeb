"""Running pure functions on joblib's workers, local or on Dask, so that a lost worker costs only time."""

import logging
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any, Self, TypeVar

from gpsearch.errors import InputError
from gpsearch.parallel.clusters import WorkersLostError, dask_client, require_scheduler, wait_for_a_worker

Result = TypeVar("Result")

ALL_CORES = -1
MAX_ATTEMPTS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Workers:
    """A pool whose tasks all get `shared` as their first arguments.

    It travels to a Dask worker once; local workers map its large arrays into memory.

    `waiting` is entered wherever it is safe to be interrupted: between tasks, and while others do them.
    """

    def __init__(
        self,
        jobs: int,
        shared: Sequence[object] = (),
        waiting: Callable[[], AbstractContextManager[None]] = nullcontext,
        idle_seconds: int = 300,
    ) -> None:
        if jobs < 1 and jobs != ALL_CORES:
            raise InputError(f"--jobs must be 1 or more, or {ALL_CORES} for all cores, not {jobs}.")
        self._jobs = jobs
        self._shared = shared
        self._waiting = waiting
        self._idle_seconds = idle_seconds
        self._open = ExitStack()
        self._parallel: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def map(
        self, function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
    ) -> Generator[Result, None, None]:
        """Results in order, as they come. Tasks that a lost worker left undone are run again."""
        if self._jobs == 1 and dask_client.get() is None:
            for task in arguments:
                with self._waiting():
                    pass
                yield function(*self._shared, *task)
            return
        done = failures = 0
        while done < len(arguments):
            try:
                for result in self._attempt(function, arguments[done:]):
                    done, failures = done + 1, 0
                    yield result
            except WorkersLostError:
                raise
            except _worker_losses() as loss:
                self._close()
                failures += 1
                if failures == MAX_ATTEMPTS:
                    raise WorkersLostError(
                        f"Workers were lost {MAX_ATTEMPTS} times in a row. Have they enough memory?"
                    ) from loss
                require_scheduler()
                logging.getLogger("gpsearch").warning("A worker was lost; doing its work again.")

    def _attempt(
        self, function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        from joblib import delayed

        require_scheduler()
        self._parallel = self._parallel or self._start()
        # Dask's backend would store each large argument on a single worker, and lose it with that
        # worker. It leaves tuples alone.
        calls = [delayed(_call)(function, task, *self._shared) for task in arguments]
        results = None
        try:
            with _stop_signals_blocked():
                results = self._parallel(calls)
            for _ in calls:
                with self._waiting():
                    result = next(results)
                yield result
            next(results, None)  # closing it short of its end would kill the workers
        finally:
            if results is not None:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of results left unread
                    results.close()

    def _start(self) -> Any:
        from joblib import Parallel, parallel_config

        client = dask_client.get()
        if client is None:
            self._open.enter_context(_loky_quietened())
            config = parallel_config(
                "loky",
                n_jobs=self._jobs,
                idle_worker_timeout=self._idle_seconds,
                initializer=_follow,
                initargs=(os.getpid(),),
            )
        else:
            from gpsearch.parallel.dask_backend import DaskBackend

            with self._waiting():
                wait_for_a_worker(client)
                config = parallel_config(DaskBackend(client=client, scatter=list(self._shared)))
        with config:
            parallel = Parallel(return_as="generator", batch_size=1, pre_dispatch="all")
        return self._open.enter_context(parallel)

    def _close(self) -> None:
        self._parallel = None
        self._open.close()


def run_tasks(
    function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]], jobs: int
) -> list[Result]:
    """The local workers are not kept for the next job, so their memory is given back."""
    with Workers(jobs, idle_seconds=2) as workers:
        return list(workers.map(function, arguments))


def _call(function: Callable[..., Result], task: tuple[Any, ...], *shared: object) -> Result:
    return function(*shared, *task)


def _worker_losses() -> tuple[type[BaseException], ...]:
    if dask_client.get() is None:
        return (BrokenExecutor,)
    from distributed import KilledWorker

    return (KilledWorker, CancelledError, OSError)


@contextmanager
def _loky_quietened() -> Iterator[None]:
    """Once it has killed its workers, loky's manager thread may trip over the tasks that it has dropped."""

    def report_others(failure: threading.ExceptHookArgs) -> None:
        if not (failure.exc_type is KeyError and type(failure.thread).__name__ == "_ExecutorManagerThread"):
            previous(failure)

    previous, threading.excepthook = threading.excepthook, report_others
    try:
        yield
    finally:
        threading.excepthook = previous


@contextmanager
def _stop_signals_blocked() -> Iterator[None]:
    """Workers started in this block leave stopping to their coordinator, from their first instruction on."""
    if dask_client.get() is not None or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # it unblocks these signals when it starts
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _follow(coordinator: int) -> None:
    """Make a local worker exit if its coordinator is killed."""

    def exit_when_orphaned() -> None:
        while os.getppid() == coordinator:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=exit_when_orphaned, daemon=True).start()
