"""Starting a search, and going on with a saved one."""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
from deap.base import Toolbox
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.search.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from gpsearch.search.coordinator import Coordinator
from gpsearch.search.epoch import run_epoch
from gpsearch.search.folder import RunFolder
from gpsearch.search.genome import FIRST_FEATURE, Shape
from gpsearch.search.island import empty_fronts
from gpsearch.search.outcome import Outcome, Progress
from gpsearch.search.settings import Budget, SearchSettings
from gpsearch.search.task import Task, new_task
from gpsearch.search.toolbox import default_toolbox
from gpsearch.search.translation import decode
from gpsearch.tables.model import Table

OnProgress = Callable[[Progress], None] | None


def check_search(table: Table, settings: SearchSettings) -> None:
    """Raise what `search` would for this input, before a folder is made for it."""
    new_task(table, settings)


def search(
    table: Table,
    settings: SearchSettings,
    budget: Budget,
    *,
    jobs: int = 1,
    folder: RunFolder | None = None,
    toolbox: Toolbox | None = None,
    on_progress: OnProgress = None,
) -> Outcome:
    """Every row of `table` needs a label, of two or three. With a folder, Ctrl-C gives a provisional rule."""
    task = new_task(table, settings)
    start = Checkpoint(settings, budget, _digest(table, task), has_own_toolbox=toolbox is not None)
    with folder.held() if folder else nullcontext():
        if folder:
            save_checkpoint(start, folder.checkpoint_path)
        _compile(task)
        return Coordinator(task, table, start, toolbox or default_toolbox(), folder).run(jobs, on_progress)


def resume(
    folder: RunFolder,
    budget: Budget | None = None,
    *,
    jobs: int = 1,
    toolbox: Toolbox | None = None,
    on_progress: OnProgress = None,
) -> Outcome:
    """Spend what is left of the run's budget, or go on for `budget` from where it stands."""
    with folder.held():
        start = load_checkpoint(folder.checkpoint_path)
        if start.has_own_toolbox and toolbox is None:
            raise InputError(
                f"The run in {folder.path} has a toolbox of its own. Resume it from Python, with that."
            )
        folder.require_unchanged_sources()
        table = folder.train_table()
        task = new_task(table, start.settings)
        if _digest(table, task) != start.data_digest:
            raise InputError(
                f"The training data {table.source} has changed since the run began. "
                "Restore it, or start a new run."
            )
        if budget is not None:
            seconds = budget.seconds and start.seconds + budget.seconds
            start = replace(
                start, budget=Budget(seconds, budget.generations and start.generations + budget.generations)
            )
            save_checkpoint(start, folder.checkpoint_path)
        _compile(task)
        return Coordinator(task, table, start, toolbox or default_toolbox(), folder).run(jobs, on_progress)


def _digest(table: Table, task: Task) -> str:
    digest = hashlib.sha256(repr((table.names, task.labels)).encode())
    arrays: list[NDArray[Any]] = [task.classes, task.groups, *table.values.T]
    for array in arrays:
        digest.update((array + 0).tobytes())  # adding 0 makes -0.0 and 0.0 alike
    return digest.hexdigest()


def _compile(task: Task) -> None:
    """Run every kernel once, so that compiling is off the clock and workers find it done."""
    problem = task.problem(np.arange(min(100, len(task.classes))), tuple(range(len(task.labels))), 0)
    fronts, key = empty_fronts(task), (0, Shape.LINEAR)
    run_epoch(task, problem, fronts, key, task.silent(0), 1, default_toolbox(), np.random.default_rng(0))
    chromosome = task.silent(1)
    chromosome.symbols[0, 0, 0] = FIRST_FEATURE
    problem.margins(chromosome, 0, Shape.LINEAR)
    decode(chromosome, 0, Shape.LINEAR, task.vocabulary)
