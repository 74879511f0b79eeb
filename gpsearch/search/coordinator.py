"""Playing rounds until the budget is spent, and saving along the way."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from deap.base import Toolbox
from llvmlite import binding

from gpsearch.rules.printer import rule_text
from gpsearch.rules.training import trained_on
from gpsearch.search.checkpoint import Checkpoint, save_checkpoint
from gpsearch.search.conclusion import Conclusion
from gpsearch.search.folder import RunFolder
from gpsearch.search.folds import role_of
from gpsearch.search.history import History
from gpsearch.search.outcome import Outcome, Progress, Summary
from gpsearch.search.rounds import Archipelago, new_archipelago, play_round, round_length
from gpsearch.search.settings import Budget
from gpsearch.search.stopping import StopSignals
from gpsearch.search.task import Task
from gpsearch.tables.model import Table
from gpsearch.workers import Workers, WorkersLostError

CHECKPOINT_SECONDS = 25.0
"""The longest gap between saves, where rounds are shorter than that."""
_GRACE_SECONDS = 1.0
_CONCLUSION_IN_SAVES = 3
"""The time to keep back for the last save, which also scores the front on the outer folds."""


class Coordinator:
    def __init__(
        self, task: Task, table: Table, start: Checkpoint, toolbox: Toolbox, folder: RunFolder | None
    ) -> None:
        self._task, self._table, self._toolbox, self._folder = task, table, toolbox, folder
        self._saved = start if start.state.islands else replace(start, state=new_archipelago(task))
        self._latest = self._saved.state
        """The saved state, or a part of a round past it."""
        self._history = History(task, start.history)
        self._began = time.monotonic() - start.seconds
        self._last_save, self._save_seconds = -math.inf, 0.0
        self._seconds_per_generation = 0.0

    def run(self, jobs: int, on_progress: Callable[[Progress], None] | None) -> Outcome:
        with StopSignals() as signals:
            try:
                with Workers(jobs, [self._task]) as workers:
                    while self._play_next_round(workers, signals):
                        self._save_if_due()
                        if on_progress:
                            on_progress(self._progress())
            except (KeyboardInterrupt, WorkersLostError) as stop:
                if self._folder is None or not self._latest.generations:
                    raise
                outcome = self._save(finished=False)
                if isinstance(stop, WorkersLostError):
                    raise
                return outcome
            return self._save(finished=True)

    def _play_next_round(self, workers: Workers, signals: StopSignals) -> bool:
        """Whether it was a whole round. The budget ends with a part of one, or with none."""
        state, began = self._saved.state, time.monotonic()
        whole = round_length(self._task, state.rounds)
        generations = self._generations_that_fit(whole)
        if not generations:
            return False
        islands, work = [], self._saved.work
        with (
            signals.abandonable(),
            closing(play_round(self._task, state, generations, self._toolbox, workers)) as results,
        ):
            for island, own_work in results:
                islands.append(island)
                work += own_work
                if state.generations and self._seconds_left() < -_GRACE_SECONDS:
                    return False
        self._seconds_per_generation = (time.monotonic() - began) / generations
        self._latest = Archipelago(tuple(islands), state.rounds + 1, state.generations + generations)
        self._saved = replace(self._saved, state=self._latest if generations == whole else state, work=work)
        self._history.record(self._latest, self._seconds(), work.formulas)
        return generations == whole

    def _generations_that_fit(self, wanted: int) -> int:
        done, limit = self._saved.state.generations, self._saved.budget.generations
        if limit is not None:
            wanted = min(wanted, limit - done)
        if not done or self._saved.budget.seconds is None:
            return wanted
        spare = self._seconds_left() - _CONCLUSION_IN_SAVES * self._save_seconds
        return max(0, min(wanted, int(spare / (self._seconds_per_generation or 1e-9))))

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _seconds_left(self) -> float:
        return (self._saved.budget.seconds or math.inf) - self._seconds()

    def _progress(self) -> Progress:
        generations, limit = self._latest.generations, self._saved.budget.generations or math.inf
        left = min(self._seconds_left(), (limit - generations) * self._seconds_per_generation)
        rule = Conclusion(self._task, self._table, self._latest).rule(on_all_pairs=False)
        seconds = self._seconds()
        return Progress(
            seconds, max(left, 0), generations, self._saved.work.formulas / seconds, rule_text(rule)
        )

    def _save_if_due(self) -> None:
        next_round = self._seconds_per_generation * round_length(self._task, self._latest.rounds)
        if self._folder is None or self._seconds() + next_round < self._last_save + CHECKPOINT_SECONDS:
            return
        try:
            self._save(finished=False)
        except OSError as error:
            logging.getLogger("gpsearch").warning(
                f"Could not save {error.filename}: {error.strerror}. The last save is whole, and the search "
                "goes on; it will try again."
            )

    def _save(self, finished: bool) -> Outcome:
        self._last_save = self._seconds()
        self._saved = replace(
            self._saved,
            generations=self._latest.generations,
            seconds=self._seconds(),
            history=self._history.moments(),
        )
        if finished:  # so that resuming a finished run gives the same rule
            self._saved = replace(self._saved, budget=Budget(generations=self._latest.generations))
        outcome = self._outcome(finished)
        if self._folder is not None:
            try:
                save_checkpoint(self._saved, self._folder.checkpoint_path)
                self._folder.save(outcome)
            except OSError:
                if finished:
                    logging.getLogger("gpsearch").warning(f"The rule that could not be saved: {outcome.rule}")
                raise
        self._save_seconds = self._seconds() - self._last_save
        self._saved = replace(
            self._saved, checkpoint_seconds=self._saved.checkpoint_seconds + self._save_seconds
        )
        return outcome

    def _outcome(self, finished: bool) -> Outcome:
        conclusion = Conclusion(self._task, self._table, self._latest)
        rule = replace(
            trained_on(conclusion.rule(on_all_pairs=finished), self._table),
            name="evolved",
            provisional=not finished,
        )
        front = tuple(
            replace(entry, rule=replace(rule, clauses=entry.rule.clauses))
            for entry in conclusion.front(rule, with_held_out=finished)
        )
        return Outcome(rule, front, conclusion.estimate(), self._saved.history, self._summary(finished))

    def _summary(self, finished: bool) -> Summary:
        saved, work = self._saved, self._saved.work
        islands = self._latest.islands
        return Summary(
            settings=saved.settings,
            features=self._table.names,
            training_pairs=len(self._table),
            generations=saved.generations,
            evaluations=work.formulas,
            mean_size=work.nodes / work.formulas,
            mean_rows=work.rows / work.formulas,
            search_seconds=saved.seconds,
            checkpoint_seconds=saved.checkpoint_seconds,
            resamples=sum(island.resample + 1 for island in islands if role_of(island.number).resamples),
            finished=finished,
            environment=environment(),
        )


@cache
def environment() -> dict[str, str]:
    """What, besides the data and the settings, the exact formula depends on."""
    versions = {name: version(name) for name in ("gpsearch", "numba", "numpy")}
    return {"processor": binding.get_host_cpu_name(), **versions}
