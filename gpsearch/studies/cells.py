"""Running a study's cells, one to a core, so that a cell's failure is that cell's alone."""

import logging
import traceback
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from gpsearch.api.evolving import evolve, resume
from gpsearch.errors import InputError
from gpsearch.features.store import features_from
from gpsearch.parallel.clusters import WorkersLostError
from gpsearch.parallel.workers import Workers
from gpsearch.runs.folder import RunFolder
from gpsearch.studies.checking import Job
from gpsearch.studies.folder import StudyFolder

_IDLE_SECONDS = 2


class Attempt(NamedTuple):
    failure: str | None
    warnings: Sequence[str] = ()
    has_lost_the_cluster: bool = False


def run_cells(
    folder: StudyFolder, pending: Sequence[Job], jobs: int, scheduler: str | None
) -> Generator[tuple[Job, Attempt]]:
    """Each job with how it went, in order. With a scheduler, each of the `jobs` sends its islands there."""
    left, is_alone = list(pending), False
    while left:
        batch = left[:1] if is_alone else left
        try:
            with (
                Workers(jobs, [folder, scheduler], idle_seconds=_IDLE_SECONDS) as workers,
                closing(workers.map(_attempt, [(job,) for job in batch])) as attempts,
            ):
                for attempt in attempts:
                    yield left.pop(0), attempt
            is_alone = False
        except WorkersLostError:
            # Some cell keeps killing its process. Run on its own, the next one shows whether it is that cell.
            if is_alone:
                yield left.pop(0), Attempt("Its process died on every attempt. Is there enough memory?")
            is_alone = not is_alone


def failure_text(error: Exception) -> str:
    """An error that nobody foresaw is given with the line that raised it."""
    if isinstance(error, InputError | OSError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def _attempt(folder: StudyFolder, scheduler: str | None, job: Job) -> Attempt:
    path = folder.run_path(job.cell)
    with _warnings_collected() as warnings, features_from(folder.features):
        try:
            job.require_unchanged_inputs()
            if RunFolder(path).checkpoint_path.exists():
                run = resume(path, options=job.arguments["options"], scheduler=scheduler)
            else:
                run = evolve(**job.arguments, output=path, scheduler=scheduler)
        except Exception as error:
            return Attempt(failure_text(error), warnings, isinstance(error, WorkersLostError))
    if not run.finished:  # It has caught a signal that was meant for the whole study.
        raise KeyboardInterrupt
    return Attempt(None, warnings)


@contextmanager
def _warnings_collected() -> Iterator[list[str]]:
    """A worker has none of the user's log handlers, so its warnings go back with its result."""
    warnings: list[str] = []

    def collect(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return False

    logger = logging.getLogger("gpsearch")
    logger.filters.insert(0, collect)
    try:
        yield warnings
    finally:
        logger.removeFilter(collect)
