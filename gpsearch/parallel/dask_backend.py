"""joblib's Dask backend, mended where it would hang or leave the cluster idle. Importing it needs Dask."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from joblib._dask import DaskDistributedBackend


class DaskBackend(DaskDistributedBackend):
    def effective_n_jobs(self, n_jobs: int) -> int:
        """Told of one thread, joblib would do the work itself. The number has no other use here."""
        return 2

    def submit(self, func: Any, callback: Callable[[object], None]) -> Any:
        """joblib is otherwise never told of a task that Dask has given up on, and waits for ever."""

        def report_failure(done: Future[Any]) -> None:
            if error := done.exception():
                callback(error)

        future = super().submit(func, callback)
        future.add_done_callback(report_failure)
        return future

    def retrieve_result_callback(self, out: object) -> Any:
        if isinstance(out, BaseException):
            raise out
        if isinstance(out, tuple):  # a cancelled task's exception, as its type, value and traceback
            raise CancelledError
        return super().retrieve_result_callback(out)
