"""A pool of a Dask cluster's workers. Importing it needs Dask."""

import asyncio
import logging
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import AbstractContextManager
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from distributed import KilledWorker

from gpsearch.parallel.clusters import WorkersLostError, require_scheduler

WAIT_FOR_WORKER_SECONDS = 600
"""Long enough for a batch queue to replace a cluster's last worker."""
_POLL_SECONDS = 0.5


class _Shared:
    """The arguments that all of a pool's tasks have in common."""

    def __init__(self, arguments: Sequence[object]) -> None:
        self.key, self.arguments = uuid4().hex, arguments


class _NotHere:
    """The answer of a worker that has no copy of the shared arguments yet."""


_on_this_worker: WeakValueDictionary[str, _Shared] = WeakValueDictionary()


class DaskPool:
    """Each worker keeps `shared` as the result of a task of its own.

    Dask drops spare copies of a result between rounds, and would send them again. It never drops a result's
    only copy, and it frees them all when this client goes, however it goes.
    """

    losses = (KilledWorker, CancelledError, OSError)
    """The errors which mean that a worker, or the scheduler, was lost."""

    def __init__(self, client: Any, shared: Sequence[object]) -> None:
        original = _Shared(shared)
        self._client, self._key = client, original.key
        # Unlike scattered data, a task's result can be made again after a loss, and needs no worker yet.
        self._original = client.submit(_keep, original, pure=False)
        self._copies: dict[str, Any] = {}

    def map(
        self,
        function: Callable[..., Any],
        arguments: Sequence[tuple[Any, ...]],
        waiting: Callable[[], AbstractContextManager[None]],
    ) -> Generator[Any]:
        self._copies = {worker: self._copy_on(worker) for worker in self._client.nthreads()}
        loop = self._client.loop.asyncio_loop
        futures = [asyncio.run_coroutine_threadsafe(self._run(function, task), loop) for task in arguments]
        try:
            for future in futures:
                with waiting():
                    self._wait_for(future)
                yield future.result()
        finally:
            for future in futures:
                future.cancel()

    def close(self) -> None:
        for future in (self._original, *self._copies.values()):
            future.release()

    def _copy_on(self, worker: str) -> Any:
        if worker in self._copies:
            return self._copies[worker]
        return self._client.submit(_keep, self._original, workers=[worker], priority=1, pure=False)

    async def _run(self, function: Callable[..., Any], task: tuple[Any, ...]) -> Any:
        call = _Call(self._key, function, task)
        result = await self._client.submit(call.run, pure=False)
        if isinstance(result, _NotHere):
            result = await self._client.submit(call.run, self._original, pure=False)
        return result

    def _wait_for(self, future: Future[Any]) -> None:
        """The tasks are already submitted, so an adaptive cluster sees that it should start workers."""
        deadline = None
        while not wait([future], _POLL_SECONDS).done:
            require_scheduler()
            if self._client.nthreads():
                deadline = None
            elif deadline is None:
                deadline = time.monotonic() + WAIT_FOR_WORKER_SECONDS
                logging.getLogger("gpsearch").warning("The scheduler has no worker; waiting for one.")
            elif time.monotonic() > deadline:
                raise WorkersLostError(f"No Dask worker came in {WAIT_FOR_WORKER_SECONDS} s. Start one.")


class _Call:
    """A task, wrapped so that Dask does not search its arguments, which may be long lists, for futures."""

    def __init__(self, key: str, function: Callable[..., Any], task: tuple[Any, ...]) -> None:
        self._key, self._function, self._task = key, function, task

    def run(self, sent: _Shared | None = None) -> Any:
        shared = _keep(sent) if sent else _on_this_worker.get(self._key)
        return self._function(*shared.arguments, *self._task) if shared else _NotHere()


def _keep(shared: _Shared) -> _Shared:
    return _on_this_worker.setdefault(shared.key, shared)
