"""Running pure functions on workers, local or on Dask, so that a lost worker costs only time."""

import logging
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any, Self

from gpsearch.errors import InputError
from gpsearch.parallel.clusters import WorkersLostError, dask_client, require_scheduler

if TYPE_CHECKING:
    from gpsearch.parallel.dask_pool import DaskPool
    from gpsearch.parallel.local import LocalPool


ALL_CORES = -1
MAX_ATTEMPTS = 5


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
            raise InputError(f"`jobs` must be 1 or more, or {ALL_CORES} for all cores, not {jobs}.")
        self._jobs = jobs
        self._shared = shared
        self._waiting = waiting
        self._idle_seconds = idle_seconds
        self._pool: DaskPool | LocalPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def map[Result](
        self, function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
    ) -> Generator[Result]:
        """Results in order, as they come. Tasks that a lost worker left undone are run again."""
        if dask_client.get() is None and job_count(self._jobs) == 1:
            for task in arguments:
                with self._waiting():
                    pass
                yield function(*self._shared, *task)
            return
        done = failures = 0
        while done < len(arguments):
            require_scheduler()
            pool = self._pool = self._pool or self._new_pool()
            try:
                with closing(pool.map(function, arguments[done:], self._waiting)) as results:
                    for result in results:
                        done, failures = done + 1, 0
                        yield result
            except WorkersLostError:
                raise
            except pool.losses as loss:
                self._close()
                failures += 1
                if failures == MAX_ATTEMPTS:
                    raise WorkersLostError(
                        f"Workers were lost {MAX_ATTEMPTS} times in a row. Have they enough memory?"
                    ) from loss
                require_scheduler()
                logging.getLogger("gpsearch").warning("A worker was lost; doing its work again.")

    def _new_pool(self) -> DaskPool | LocalPool:
        if (client := dask_client.get()) is not None:
            from gpsearch.parallel.dask_pool import DaskPool

            return DaskPool(client, self._shared)
        from gpsearch.parallel.local import LocalPool

        return LocalPool(self._jobs, self._shared, self._idle_seconds)

    def _close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.close()


def job_count(jobs: int) -> int:
    """`jobs`, with `ALL_CORES` as the number of cores that this process may use."""
    if jobs != ALL_CORES:
        return jobs
    from joblib import cpu_count

    return int(cpu_count())


def run_tasks[Result](
    function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]], jobs: int
) -> Generator[Result]:
    """Results in order, as they come. The local workers are not kept for the next job, to free memory."""
    with Workers(jobs, idle_seconds=2) as workers:
        yield from workers.map(function, arguments)
