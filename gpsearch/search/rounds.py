"""A round: every island advances by the same generations. It is a pure function of the saved state."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np
from deap.base import Toolbox

from gpsearch.parallel.workers import Workers
from gpsearch.search import epoch
from gpsearch.search.folds import OUTER_FOLDS, WHOLE, role_of
from gpsearch.search.fronts import Fronts
from gpsearch.search.genome import join
from gpsearch.search.island import Island, Work, advance, new_island
from gpsearch.search.ordering import choose_order
from gpsearch.search.task import Stream, Task

_ROW_PASSES_PER_ROUND = 3e8
"""For each island: about a fifth of a second, which dwarfs the cost of sending it to a worker."""
_OVERHEAD_IN_ROWS = 500
_MOST_DONORS = 16
_MOST_MIGRANTS = 32


@dataclass(frozen=True)
class Archipelago:
    islands: tuple[Island, ...]
    rounds: int = 0
    generations: int = 0

    def informants(self, scope: int) -> list[Island]:
        """The islands that may shape that scope's rule, and that ask the same questions as it does."""
        order = self.leader(scope).order
        return [
            island
            for island in self.islands
            if role_of(island.number).informs(scope) and island.order == order
        ]

    def leader(self, scope: int) -> Island:
        """The island that searches on the whole of that scope."""
        return next(island for island in self.leaders() if role_of(island.number).scope == scope)

    def leaders(self) -> Iterator[Island]:
        return (island for island in self.islands if not role_of(island.number).resamples)


def new_archipelago(task: Task) -> Archipelago:
    scopes = {role_of(number).scope for number in range(task.islands)}
    orders = {scope: choose_order(task, scope) for scope in range(WHOLE, OUTER_FOLDS) if scope in scopes}
    return Archipelago(
        tuple(new_island(task, number, orders[role_of(number).scope]) for number in range(task.islands))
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
) -> Generator[tuple[Island, Work], None, None]:
    """The islands from `first` on, after that many generations, as they come. `workers` must share `task`."""
    arguments = [
        (island, _migrants(task, state, island), generations, toolbox) for island in state.islands[first:]
    ]
    return workers.map(advance, arguments)


def _migrants(task: Task, state: Archipelago, island: Island) -> Fronts:
    """Formulas move only to an island whose pairs include all that they were fitted on, so nothing leaks."""
    role = role_of(island.number)
    donors = [] if role.resamples else state.informants(role.scope)
    if not donors:
        return {}
    rng = task.rng(Stream.MIGRATION, island.number, state.rounds)
    donors = [donors[place] for place in rng.permutation(len(donors))[:_MOST_DONORS]]
    pools = {key: join([donor.fronts[key] for donor in donors]) for key in island.fronts}
    return {
        key: pool.take(np.sort(rng.permutation(len(pool.losses))[:_MOST_MIGRANTS]))
        for key, pool in pools.items()
    }
