"""A run's log, thinned so that it stays small however long the run is."""

from collections.abc import Iterable
from dataclasses import asdict

from deap.tools import Logbook, Statistics

from gpsearch.search.choice.selection import held_out_losses
from gpsearch.search.folds import WHOLE
from gpsearch.search.fronts import Menu, Taste
from gpsearch.search.outcome import Moment
from gpsearch.search.rounds import Archipelago
from gpsearch.search.task import Task

MOST_MOMENTS = 200


class History:
    def __init__(self, task: Task, moments: Iterable[Moment]) -> None:
        self._task = task
        self._logbook = Logbook()
        self._logbook.extend(map(asdict, moments))
        self._statistics = Statistics(lambda loss: float(loss) / task.island_rows)
        self._statistics.register("training_loss", min)

    def record(self, state: Archipelago, seconds: float, evaluations: int) -> None:
        log = self._logbook
        losses = Menu(state.leader(WHOLE).fronts, self._task.max_size).fitness(Taste(False, 0))
        held_out = held_out_losses(state, WHOLE)
        # The newest moment stays only if it is far enough from the one before it.
        if len(log) > 1 and log[-1]["seconds"] - log[-2]["seconds"] < seconds / MOST_MOMENTS:
            log.pop(-1)
        if len(log) >= MOST_MOMENTS:
            self._logbook = Logbook()
            self._logbook.extend(list(log)[::2])
        self._logbook.record(
            seconds=seconds,
            generations=state.generations,
            evaluations=evaluations,
            held_out_loss=None if held_out is None else float(held_out.min()),
            **self._statistics.compile(losses.flat),
        )

    def moments(self) -> tuple[Moment, ...]:
        return tuple(Moment(**entry) for entry in self._logbook)
