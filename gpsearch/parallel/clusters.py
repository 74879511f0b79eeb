"""Choosing the Dask cluster that work goes to: by its scheduler's address, or as joblib is configured."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import Any

from gpsearch.errors import InputError

CONNECT_SECONDS = 5

dask_client: ContextVar[Any] = ContextVar("dask_client", default=None)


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
        raise InputError("`scheduler` needs Dask: install gpsearch with its 'cluster' extra.") from None
    with _dask_quietened():
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler} ({error}). "
                "Check the address, and that it is running."
            ) from None
        with closing(client), _sent_to(client):
            yield


@contextmanager
def joblib_jobs(n_jobs: int | None) -> Iterator[int]:
    """Yields the local jobs that scikit-learn's `n_jobs` stands for.

    Under `joblib.parallel_config("dask")` that is one, and the work of the block goes to that cluster.
    """
    from joblib.parallel import effective_n_jobs, get_active_backend

    client = getattr(get_active_backend()[0], "client", None)
    if client is None:
        yield effective_n_jobs(n_jobs)
    elif n_jobs == 1 or _is_dask_task():
        yield 1
    else:
        with _dask_quietened(), _sent_to(client):
            yield 1


def require_scheduler() -> None:
    client = dask_client.get()
    if client is not None and client.status != "running":
        raise WorkersLostError("The Dask scheduler has gone. Start it again, or go on without `scheduler`.")


def _is_dask_task() -> bool:
    """A task that waited for further tasks could hold the only thread that they might run on."""
    from distributed import get_worker

    try:
        get_worker()
    except ValueError:
        return False
    return True


@contextmanager
def _sent_to(client: Any) -> Iterator[None]:
    token = dask_client.set(client)
    try:
        yield
    finally:
        dask_client.reset(token)


@contextmanager
def _dask_quietened() -> Iterator[None]:
    """Dask logs a traceback for each loss that is handled here, and warns of tasks that carry much text."""
    with ExitStack() as restoring, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            restoring.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
