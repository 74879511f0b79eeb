"""Playing rounds until the budget is spent, and saving along the way."""

import logging
import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from deap.base import Toolbox
from llvmlite import binding

from gpsearch.parallel.clusters import WorkersLostError
from gpsearch.parallel.workers import Workers
from gpsearch.rules.printer import rule_text
from gpsearch.rules.training import trained_on
from gpsearch.runs.checkpoint import Checkpoint, save_checkpoint
from gpsearch.runs.folder import RunFolder
from gpsearch.runs.history import History
from gpsearch.runs.pace import GRACE_SECONDS, Pace, RoundTimer
from gpsearch.runs.stopping import StopSignals
from gpsearch.search.choice.conclusion import Conclusion, reason_for
from gpsearch.search.islands.island import Island
from gpsearch.search.islands.rounds import Archipelago, play_round, round_length
from gpsearch.search.outcome import Outcome, Progress, Summary
from gpsearch.search.settings import Budget
from gpsearch.search.task import Task
from gpsearch.table import Table

CHECKPOINT_SECONDS = 25.0
_ENDING_IN_SAVES = 3
"""The time to keep back for the last save, which also scores the front on the folds, and the report."""
_FORMULA_FIELDS = ("clauses", "otherwise", "calibration")
"""What differs between the rules of one front."""
_PROGRESS_SHARE = 0.02
"""The most time to spend on printing the best formula for the progress line."""


class Coordinator:
    def __init__(
        self, task: Task, table: Table, start: Checkpoint, toolbox: Toolbox, folder: RunFolder | None
    ) -> None:
        self._task, self._table, self._toolbox, self._folder = task, table, toolbox, folder
        self._saved = start
        self._latest = start.state
        """The saved state, or a part of a round past it."""
        self._least_generations = max(start.generations, 1)
        """Whatever the time, a run needs a rule, and never goes back on one that it has given."""
        self._history = History(task, start.history)
        self._pace = Pace(start.budget, start.seconds)
        self._last_save, self._has_saved_rule = start.seconds, False
        self._formula, self._formula_due = "", 0.0

    def run(self, jobs: int, signals: StopSignals, on_progress: Callable[[Progress], None] | None) -> Outcome:
        try:
            with Workers(jobs, [self._task], signals.abandonable) as workers:
                self._play(workers, on_progress)
        except (KeyboardInterrupt, WorkersLostError) as stop:
            outcome = None if self._folder is None else self._save(finished=False, is_last=True)
            if outcome is None or isinstance(stop, WorkersLostError):
                raise
            return outcome
        outcome = self._save(finished=True, is_last=True)
        assert outcome is not None
        return outcome

    def _play(self, workers: Workers, on_progress: Callable[[Progress], None] | None) -> None:
        """The budget ends with a part of a round, or with none."""
        while self._latest is self._saved.state:
            state = self._saved.state
            whole, least = round_length(self._task, state.rounds), self._least_generations - state.generations
            generations = max(self._pace.generations_that_fit(whole, state.generations), least)
            if generations <= 0 or (least <= 0 and self._is_out_of_patience()):
                return
            if self._play_round(workers, generations, generations == whole, may_give_up=generations > least):
                self._save_if_due()
                if on_progress:
                    on_progress(self._progress())

    def _patience_left(self, last_improved: int) -> float:
        """In generations, unless the rule improves."""
        return (self._saved.budget.patience or math.inf) - self._latest.generations + last_improved

    def _is_out_of_patience(self) -> bool:
        """Island 0's record is at hand, but lacks the gains that the others have yet to send it."""
        return (
            self._patience_left(self._latest.last_improved) <= 0
            and self._patience_left(Conclusion(self._task, self._table, self._latest).last_improved) <= 0
        )

    def _play_round(self, workers: Workers, generations: int, is_whole: bool, may_give_up: bool) -> bool:
        """False if it was given up, because it turned out too long for the time that is left."""
        state, pace, timer = self._saved.state, self._pace, RoundTimer()
        islands: list[Island] = list(self._saved.played) if is_whole else []
        began, played_before, count = pace.seconds(), len(islands), len(state.islands)
        with closing(
            play_round(self._task, state, generations, self._toolbox, workers, played_before)
        ) as results:
            for island, work in results:
                islands.append(island)
                played = tuple(islands) if is_whole else self._saved.played
                self._saved = replace(self._saved, played=played, work=self._saved.work + work)
                if len(islands) == count:
                    continue
                each = timer.seconds_per_island()
                spare = max(pace.spare_seconds(), 0)  # the workers' start alone may have used up the time
                if may_give_up and each * (count - len(islands)) > spare + GRACE_SECONDS:
                    pace.seconds_per_generation = each * count / generations
                    return False
                if pace.seconds() > self._last_save + CHECKPOINT_SECONDS:
                    self._try_to_save()
        pace.seconds_per_generation = (pace.seconds() - began) / generations * count / (count - played_before)
        self._latest = Archipelago(tuple(islands), state.rounds + 1, state.generations + generations)
        if is_whole:
            self._saved = replace(self._saved, state=self._latest, played=())
        self._history.record(self._latest, pace.seconds(), self._saved.work.formulas)
        return True

    def _progress(self) -> Progress:
        seconds, generations = self._pace.seconds(), self._latest.generations
        if seconds >= self._formula_due:
            conclusion = Conclusion(self._task, self._table, self._latest)
            self._formula = rule_text(conclusion.leading_rule)
            self._formula_due = seconds + (self._pace.seconds() - seconds) / _PROGRESS_SHARE
        left, speed = (
            self._pace.seconds_left(generations, self._patience_left(self._latest.last_improved)),
            self._saved.work.formulas / seconds,
        )
        return Progress(seconds, left, generations, speed, self._formula)

    def _save_if_due(self) -> None:
        is_due = not self._has_saved_rule or self._pace.seconds() > self._last_save + CHECKPOINT_SECONDS
        is_ending = self._latest is not self._saved.state or (
            self._latest.generations == self._saved.budget.generations
        )
        if is_due and not is_ending:
            self._has_saved_rule = True
            self._try_to_save()

    def _try_to_save(self) -> None:
        if self._folder is None:
            return
        try:
            self._save(finished=False, is_last=False)
        except OSError as error:
            logging.getLogger("gpsearch").warning(
                f"Could not save {error.filename}: {error.strerror}. The last save is whole, and the search "
                "goes on; it will try again."
            )

    def _save(self, finished: bool, is_last: bool) -> Outcome | None:
        """There is no outcome before the first round, nor while a run is short of its last saved rule."""
        self._last_save = self._pace.seconds()
        generations = max(self._latest.generations, self._saved.generations)
        self._saved = replace(
            self._saved, generations=generations, seconds=self._last_save, history=self._history.moments()
        )
        if finished:  # so that resuming a finished run gives the same rule
            self._saved = replace(self._saved, budget=Budget(generations=generations))
        outcome = self._outcome(finished) if self._latest.generations >= self._least_generations else None
        if self._folder is not None:
            try:
                save_checkpoint(self._saved, self._folder.checkpoint_path)
                if outcome is not None:
                    self._folder.save(outcome)
            except OSError:
                if is_last and outcome is not None:
                    logging.getLogger("gpsearch").warning(f"The rule that could not be saved: {outcome.rule}")
                raise
        seconds = self._pace.seconds() - self._last_save
        self._pace.reserve = _ENDING_IN_SAVES * seconds
        self._saved = replace(self._saved, checkpoint_seconds=self._saved.checkpoint_seconds + seconds)
        return outcome

    def _outcome(self, finished: bool) -> Outcome:
        conclusion = Conclusion(self._task, self._table, self._latest)
        rule = replace(
            trained_on(conclusion.rule(is_final=finished), self._table),
            name="evolved",
            provisional=not finished,
        )
        front = tuple(
            replace(
                entry, rule=replace(rule, **{name: getattr(entry.rule, name) for name in _FORMULA_FIELDS})
            )
            for entry in conclusion.front(rule, with_held_out=finished)
        )
        if finished and not conclusion.is_precise_enough(rule):
            logging.getLogger("gpsearch").warning(
                f"No threshold assures a precision of {self._task.settings.least_precision:g} on new data, "
                "so the rule is as precise as it can be. Ask for less, or give more pairs."
            )
        summary = self._summary(finished, conclusion.last_improved)
        return Outcome(
            rule, front, conclusion.estimate(), self._saved.history, summary, reason_for(rule, front)
        )

    def _summary(self, finished: bool, last_improved: int) -> Summary:
        saved, work = self._saved, self._saved.work
        return Summary(
            settings=saved.settings,
            features=self._table.names,
            training_pairs=len(self._table),
            generations=saved.generations,
            evaluations=work.formulas,
            mean_size=work.nodes / max(work.formulas, 1),
            mean_rows=work.rows / max(work.formulas, 1),
            search_seconds=saved.seconds,
            checkpoint_seconds=saved.checkpoint_seconds,
            finished=finished,
            environment=environment(),
            last_improved=last_improved,
        )


@cache
def environment() -> dict[str, str]:
    """What, besides the data and the settings, the exact formula depends on."""
    versions = {name: version(name) for name in ("gpsearch", "numba", "numpy")}
    return {"processor": binding.get_host_cpu_name(), **versions}
