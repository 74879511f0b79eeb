"""Starting a search, and going on with a saved one."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from deap.base import Toolbox
from numba.core import event
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from gpsearch.runs.coordinator import Coordinator, environment
from gpsearch.runs.folder import RunFolder
from gpsearch.runs.stopping import StopSignals
from gpsearch.search.islands.island import fitted_starts, refitted
from gpsearch.search.islands.rounds import new_archipelago
from gpsearch.search.outcome import Outcome, Progress
from gpsearch.search.precompiling import compile_breeding, compile_scoring
from gpsearch.search.priors import NO_PRIORS, Priors
from gpsearch.search.settings import Budget, SearchSettings
from gpsearch.search.task import Order, Task, new_task
from gpsearch.search.toolbox import default_toolbox, guarded
from gpsearch.table import Table

OnProgress = Callable[[Progress], None] | None


def search(
    table: Table,
    settings: SearchSettings,
    budget: Budget,
    priors: Priors = NO_PRIORS,
    *,
    jobs: int = 1,
    toolbox: Toolbox | None = None,
    on_progress: OnProgress = None,
) -> Outcome:
    """A search that saves nothing. Every row of `table` needs a label, of two or three."""
    began, task = monotonic(), new_task(table, settings, priors)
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
    start = Checkpoint(
        task.settings, task.priors, budget, _digest(table, task), toolbox is not None, environment()
    )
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
        task = new_task(table, start.settings, start.priors)
        if _digest(table, task) != start.data_digest:
            raise InputError(
                f"The training data {table.source} has changed since the run began. "
                "Restore it, or start a new run."
            )
        if start.is_migrated and budget is None and start.budget.generations == start.generations:
            return folder.outcome()  # today's search would choose another rule from the same formulas
        _warn_if_environment_differs(start.environment)
        if budget is not None:
            seconds = budget.seconds and start.seconds + budget.seconds
            generations = budget.generations and start.generations + budget.generations
            start = replace(start, budget=Budget(seconds, generations, budget.patience))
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
                compile_breeding()  # now, so that it is off the clock and workers find it done
                compile_scoring()
                if not start.state.islands:
                    start = replace(start, state=new_archipelago(task))
                    _warn_of_unusable_starts(task, start.state.islands[0].order)
                elif start.is_migrated:
                    islands = tuple(refitted(task, island) for island in start.state.islands)
                    start = replace(start, state=replace(start.state, islands=islands))
                start = replace(start, is_migrated=False)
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


def _warn_of_unusable_starts(task: Task, order: Order) -> None:
    if not task.settings.starts:
        return
    problems = task.problems(task.training_rows(0), order)
    unusable = 0
    for shape, starts in task.starts.items():
        for place in range(len(starts.losses)):
            alone = replace(task, starts=task.starts | {shape: starts.take([place])})
            unusable += not any(len(fitted_starts(alone, problem, shape).losses) for problem in problems)
    if unusable:
        logging.getLogger("gpsearch").warning(
            f"{unusable} of the starting conditions cannot be used: a term is constant or can be "
            "undefined, goes against a feature's direction, or with a weight takes the rule over `max_size`."
        )


def _digest(table: Table, task: Task) -> str:
    settings = table.settings and dict(table.settings)
    digest = hashlib.sha256(json.dumps([table.names, task.labels, settings], sort_keys=True).encode())
    arrays: list[NDArray[Any]] = [task.classes, task.groups, *table.values.T]
    for array in arrays:
        digest.update((array + 0).tobytes())  # adding 0 makes -0.0 and 0.0 alike
    return digest.hexdigest()
