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
from contextvars import ContextVar
from typing import Any, Self, TypeVar

from gpsearch.errors import InputError

Result = TypeVar("Result")

ALL_CORES = -1
MAX_ATTEMPTS = 5
CONNECT_SECONDS = 5
WAIT_FOR_WORKER_SECONDS = 600
"""Long enough for a batch queue to replace a cluster's last worker."""
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

_dask_client: ContextVar[Any] = ContextVar("dask_client", default=None)


class WorkersLostError(OSError):
    """Workers died on every attempt, or the cluster has gone."""


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Send the work of this block to the Dask scheduler at that address; with None, change nothing."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install gpsearch with its 'cluster' extra.") from None
    with _dask_quietened():
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler} ({error}). "
                "Check the address, and that it is running."
            ) from None
        token = _dask_client.set(client)
        try:
            yield
        finally:
            _dask_client.reset(token)
            client.close()


@contextmanager
def _dask_quietened() -> Iterator[None]:
    """Dask logs a traceback for each loss that is handled here, and warns of tasks that carry much text."""
    with ExitStack() as restoring, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            restoring.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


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
        if self._jobs == 1 and _dask_client.get() is None:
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
                _require_scheduler()
                logging.getLogger("gpsearch").warning("A worker was lost; doing its work again.")

    def _attempt(
        self, function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        from joblib import delayed

        _require_scheduler()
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

        client = _dask_client.get()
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
            from gpsearch.dask_backend import DaskBackend

            with self._waiting():
                _wait_for_a_worker(client)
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


def _require_scheduler() -> None:
    client = _dask_client.get()
    if client is not None and client.status != "running":
        raise WorkersLostError("The Dask scheduler has gone. Start it again, or go on without --scheduler.")


def _wait_for_a_worker(client: Any) -> None:
    deadline = time.monotonic() + WAIT_FOR_WORKER_SECONDS
    if not client.nthreads():
        logging.getLogger("gpsearch").warning("The scheduler has no worker; waiting for one.")
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise WorkersLostError(f"No Dask worker came in {WAIT_FOR_WORKER_SECONDS} s. Start one.")
        time.sleep(0.2)
        _require_scheduler()


def _worker_losses() -> tuple[type[BaseException], ...]:
    if _dask_client.get() is None:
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
    if _dask_client.get() is not None or not hasattr(signal, "pthread_sigmask"):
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
