"""Starting a search, and going on with a saved one."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

import numpy as np
from deap.base import Toolbox
from numba.core import event
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from gpsearch.runs.coordinator import Coordinator, environment
from gpsearch.runs.folder import RunFolder
from gpsearch.runs.stopping import StopSignals
from gpsearch.search.epoch import run_epoch, usable_starts
from gpsearch.search.folds import role_of
from gpsearch.search.genome import FIRST_FEATURE, Shape
from gpsearch.search.island import empty_fronts
from gpsearch.search.outcome import Outcome, Progress
from gpsearch.search.rounds import new_archipelago
from gpsearch.search.settings import Budget, SearchSettings
from gpsearch.search.task import Task, new_task
from gpsearch.search.toolbox import default_toolbox, guarded
from gpsearch.search.translation import decode
from gpsearch.table import Table

OnProgress = Callable[[Progress], None] | None


def search(
    table: Table,
    settings: SearchSettings,
    budget: Budget,
    *,
    jobs: int = 1,
    toolbox: Toolbox | None = None,
    on_progress: OnProgress = None,
) -> Outcome:
    """A search that saves nothing. Every row of `table` needs a label, of two or three."""
    began, task = monotonic(), new_task(table, settings)
    return begin(task, table, budget, None, began, jobs=jobs, toolbox=toolbox, on_progress=on_progress)


def begin(
    task: Task,
    table: Table,
    budget: Budget,
    folder: RunFolder | None,
    began: float,
    *,
    jobs: int = 1,
    toolbox: Toolbox | None = None,
    on_progress: OnProgress = None,
) -> Outcome:
    """With a folder, which must be held, Ctrl-C gives a provisional rule. The clock ran from `began`."""
    start = Checkpoint(task.settings, budget, _digest(table, task), toolbox is not None, environment())
    if folder:
        save_checkpoint(start, folder.checkpoint_path)
    return _run(task, table, start, folder, began, jobs, toolbox, on_progress)


def resume(
    folder: RunFolder,
    budget: Budget | None = None,
    *,
    jobs: int = 1,
    toolbox: Toolbox | None = None,
    on_progress: OnProgress = None,
) -> Outcome:
    """Spend what is left of the run's budget, or go on for `budget` from where it stands."""
    began = monotonic()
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
        _warn_if_environment_differs(start.environment)
        if budget is not None:
            seconds = budget.seconds and start.seconds + budget.seconds
            start = replace(
                start, budget=Budget(seconds, budget.generations and start.generations + budget.generations)
            )
            folder.mark_unfinished()
            save_checkpoint(start, folder.checkpoint_path)
        return _run(task, table, start, folder, began, jobs, toolbox, on_progress)


def _run(
    task: Task,
    table: Table,
    start: Checkpoint,
    folder: RunFolder | None,
    began: float,
    jobs: int,
    toolbox: Toolbox | None,
    on_progress: OnProgress,
) -> Outcome:
    compiling: list[float] = []
    with StopSignals() as signals:
        try:
            with signals.compiling(), event.install_timer("numba:compile", compiling.append):
                _compile(task)
                if not start.state.islands:
                    start = replace(start, state=new_archipelago(task))
                    _warn_of_unusable_starts(task)
            start = _after_spending(start, monotonic() - began - sum(compiling))
            coordinator = Coordinator(
                task, table, start, guarded(toolbox) if toolbox else default_toolbox(), folder
            )
            return coordinator.run(jobs, signals, on_progress)
        except KeyboardInterrupt:
            if folder is None or not folder.rule_path.exists():
                raise
            return folder.outcome()


def _after_spending(start: Checkpoint, seconds: float) -> Checkpoint:
    """Reading, the features and loading the kernels count against the time that is left, up to half of it."""
    limit = start.budget.seconds
    if limit is None:
        return start
    spent = min(seconds, max(limit - start.seconds, 0) / 2)
    return replace(start, budget=replace(start.budget, seconds=limit - spent))


def _warn_if_environment_differs(recorded: dict[str, str]) -> None:
    changes = [
        f"{name} {recorded.get(name)} (now {now})"
        for name, now in environment().items()
        if recorded.get(name) != now
    ]
    if changes:
        logging.getLogger("gpsearch").warning(
            f"The run began with {', '.join(changes)}. It goes on, but its formula may differ from that "
            "of an unbroken run."
        )


def _warn_of_unusable_starts(task: Task) -> None:
    if not task.settings.starts:
        return
    rows, _ = task.split(role_of(0), 0, 0)
    problem = task.problem(rows, tuple(range(len(task.labels))), 0)
    unusable = sum(
        len(task.starts[shape].losses) - len(usable_starts(task, problem, shape).losses) for shape in Shape
    )
    if unusable:
        logging.getLogger("gpsearch").warning(
            f"{unusable} of the starting conditions cannot be used: a term is constant on these pairs, or "
            "giving each term a weight takes it over --max-size."
        )


def _digest(table: Table, task: Task) -> str:
    settings = table.settings and dict(table.settings)
    digest = hashlib.sha256(json.dumps([table.names, task.labels, settings], sort_keys=True).encode())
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
