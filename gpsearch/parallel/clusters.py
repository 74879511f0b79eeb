"""The connection to a Dask scheduler."""

import logging
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from gpsearch.errors import InputError

CONNECT_SECONDS = 5
WAIT_FOR_WORKER_SECONDS = 600
"""Long enough for a batch queue to replace a cluster's last worker."""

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
        raise InputError("--scheduler needs Dask: install gpsearch with its 'cluster' extra.") from None
    with _dask_quietened():
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler} ({error}). "
                "Check the address, and that it is running."
            ) from None
        token = dask_client.set(client)
        try:
            with _copies_kept(client):
                yield
        finally:
            dask_client.reset(token)
            client.close()


@contextmanager
def _copies_kept(client: Any) -> Iterator[None]:
    """Dask's memory manager would drop a worker's copy of the table between rounds, and send it again."""
    was_running = client.amm.running()
    client.amm.stop()
    try:
        yield
    finally:
        if was_running and client.status == "running":
            with suppress(OSError):
                client.amm.start()


@contextmanager
def _dask_quietened() -> Iterator[None]:
    """Dask logs a traceback for each loss that is handled here, and warns of tasks that carry much text."""
    with ExitStack() as restoring, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            restoring.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


def require_scheduler() -> None:
    client = dask_client.get()
    if client is not None and client.status != "running":
        raise WorkersLostError("The Dask scheduler has gone. Start it again, or go on without --scheduler.")


def wait_for_a_worker(client: Any) -> None:
    deadline = time.monotonic() + WAIT_FOR_WORKER_SECONDS
    if not client.nthreads():
        logging.getLogger("gpsearch").warning("The scheduler has no worker; waiting for one.")
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise WorkersLostError(f"No Dask worker came in {WAIT_FOR_WORKER_SECONDS} s. Start one.")
        time.sleep(0.2)
        require_scheduler()
