"""A run's log, thinned so that it stays small however long the run is."""

from collections.abc import Iterable
from dataclasses import asdict

from deap.tools import Logbook

from gpsearch.search.islands.fronts import Candidates
from gpsearch.search.islands.rounds import Archipelago
from gpsearch.search.outcome import Moment
from gpsearch.search.task import Task

MOST_MOMENTS = 200


class History:
    def __init__(self, task: Task, moments: Iterable[Moment]) -> None:
        self._task = task
        self._logbook = Logbook()
        self._logbook.extend(map(asdict, moments))

    def record(self, state: Archipelago, seconds: float, evaluations: int) -> None:
        log = self._logbook
        fitness = Candidates(state.islands[0].archive, self._task.max_size).best_fitness()
        errors, pairs = (sum(island.held_out[place] for island in state.fold_islands) for place in range(2))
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
            held_out_loss=errors / pairs if pairs else None,
            training_loss=fitness / self._task.island_rows,
        )

    def moments(self) -> tuple[Moment, ...]:
        return tuple(Moment(**entry) for entry in self._logbook)
