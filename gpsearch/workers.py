"""Running pure functions on joblib's workers, local or on Dask, so that a lost worker costs only time."""

import logging
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, Self, TypeVar

from gpsearch.errors import InputError

Result = TypeVar("Result")

ALL_CORES = -1
MAX_ATTEMPTS = 5
CONNECT_SECONDS = 5
WAIT_FOR_WORKER_SECONDS = 600
"""Long enough for a batch queue to replace a cluster's last worker."""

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
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler} ({error}). Check the address, and that it is running."
        ) from None
    token = _dask_client.set(client)
    try:
        if not client.nthreads():
            logging.getLogger("gpsearch").warning("The scheduler has no worker yet; waiting for one.")
        yield
    finally:
        _dask_client.reset(token)
        client.close()


class Workers:
    """A pool whose tasks all get `shared` as their first arguments. It travels to each worker once."""

    def __init__(self, jobs: int, shared: Sequence[object] = ()) -> None:
        if jobs < 1 and jobs != ALL_CORES:
            raise InputError(f"--jobs must be 1 or more, or {ALL_CORES} for all cores, not {jobs}.")
        self._jobs = jobs
        self._shared = shared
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
            yield from (function(*self._shared, *task) for task in arguments)
            return
        done = failures = 0
        while done < len(arguments):
            try:
                for result in self._attempt(function, arguments[done:]):
                    done, failures = done + 1, 0
                    yield result
            except _worker_losses() as loss:
                self._close()
                failures += 1
                if failures == MAX_ATTEMPTS:
                    raise WorkersLostError(
                        f"Workers were lost {MAX_ATTEMPTS} times in a row. Check that they have memory "
                        "enough and, on a cluster, that the scheduler is still running."
                    ) from loss
                logging.getLogger("gpsearch").warning("A worker was lost; doing its work again.")

    def _attempt(
        self, function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        from joblib import delayed

        self._parallel = self._parallel or self._start()
        # Dask's backend would store each large argument on a single worker, and lose it with that
        # worker. It leaves tuples alone.
        results = self._parallel(delayed(_call)(function, task, *self._shared) for task in arguments)
        try:
            for boxed in results:
                if not isinstance(boxed, list):  # how that backend delivers a cancelled task
                    raise CancelledError
                yield boxed[0]
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of results left unread
                results.close()

    def _start(self) -> Any:
        from joblib import Parallel, parallel_config

        client = _dask_client.get()
        if client is None:
            config = parallel_config("loky", n_jobs=self._jobs, initializer=_follow, initargs=(os.getpid(),))
        else:
            if client.status != "running":
                raise CancelledError
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKER_SECONDS)
            config = parallel_config("dask", client=client, scatter=list(self._shared))
        with config:
            parallel = Parallel(return_as="generator", batch_size=1, pre_dispatch="all")
        return self._open.enter_context(parallel)

    def _close(self) -> None:
        self._parallel = None
        self._open.close()


def run_tasks(
    function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]], jobs: int
) -> list[Result]:
    with Workers(jobs) as workers:
        return list(workers.map(function, arguments))


def _call(function: Callable[..., Result], task: tuple[Any, ...], *shared: object) -> list[Result]:
    return [function(*shared, *task)]


def _worker_losses() -> tuple[type[BaseException], ...]:
    if _dask_client.get() is None:
        return (BrokenExecutor,)
    from distributed import KilledWorker

    return (KilledWorker, CancelledError, OSError)


def _follow(coordinator: int) -> None:
    """Make a local worker leave Ctrl-C to its coordinator, and exit if that is killed."""

    def exit_when_orphaned() -> None:
        while os.getppid() == coordinator:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_orphaned, daemon=True).start()
