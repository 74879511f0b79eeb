"""A round: every island advances by the same generations. It is a pure function of the saved state."""

from collections.abc import Generator
from dataclasses import dataclass

from deap.base import Toolbox

from gpsearch.parallel.workers import Workers
from gpsearch.search.folds import FOLDS, NO_FOLD, fold_left_out_by
from gpsearch.search.genome import join
from gpsearch.search.islands import epoch
from gpsearch.search.islands.fronts import Fronts
from gpsearch.search.islands.island import Island, Work, advance, new_island
from gpsearch.search.islands.ordering import choose_order
from gpsearch.search.task import Task

_ROW_PASSES_PER_ROUND = 6e8
"""For each island: about a fifth of a second, which dwarfs the cost of sending it to a worker."""
_OVERHEAD_IN_ROWS = 1000
_MOST_DONORS = 16


@dataclass(frozen=True)
class Archipelago:
    islands: tuple[Island, ...]
    rounds: int = 0
    generations: int = 0

    @property
    def fold_islands(self) -> tuple[Island, ...]:
        return self.islands[1 : 1 + FOLDS]

    @property
    def last_improved(self) -> int:
        """The generation at which island 0's fittest rule last made a real gain."""
        return self.islands[0].archive_record.generation

    def migrants(self) -> Fronts:
        """The formulas for island 0. No other island gets any, so a fold's rule never sees that fold."""
        main, *others = self.islands
        donors = [island for island in others if island.order == main.order]
        donors.sort(key=lambda island: -island.archive_record.generation)
        return {
            key: join([it.archive[key] for it in donors[:_MOST_DONORS]]) for key in main.archive if donors
        }


def new_archipelago(task: Task) -> Archipelago:
    orders = [choose_order(task, number) for number in range(min(task.islands, 1 + FOLDS))]
    return Archipelago(
        tuple(
            new_island(task, number, orders[0 if fold_left_out_by(number) == NO_FOLD else number])
            for number in range(task.islands)
        )
    )


def round_length(task: Task, rounds_done: int) -> int:
    """In generations. The first rounds are short, so that there is soon a rule to save."""
    epoch_cost = (
        epoch.GENERATIONS
        * epoch.population_size(task)
        * task.clauses
        * (task.island_rows + _OVERHEAD_IN_ROWS)
    )
    most_epochs = max(1, round(_ROW_PASSES_PER_ROUND / epoch_cost))
    return epoch.GENERATIONS * min(most_epochs, 1 + 2 * rounds_done)


def play_round(
    task: Task, state: Archipelago, generations: int, toolbox: Toolbox, workers: Workers, first: int = 0
) -> Generator[tuple[Island, Work]]:
    """The islands from `first` on, after that many generations, as they come. `workers` must share `task`."""
    arguments = [
        (island, {} if island.number else state.migrants(), generations, toolbox)
        for island in state.islands[first:]
    ]
    return workers.map(advance, arguments)
