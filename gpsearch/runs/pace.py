"""A run's clock, and how many generations still fit in its budget."""

import math
import time

from gpsearch.search.settings import Budget

GRACE_SECONDS = 0.5
"""How far a round may run past the budget before it is given up."""


class Pace:
    def __init__(self, budget: Budget, seconds_so_far: float) -> None:
        self._budget = budget
        self._began = time.monotonic() - seconds_so_far
        self.seconds_per_generation = 0.0
        """Zero until it has been measured."""
        self.reserve = 0.0
        """The seconds kept back for what follows the last round."""

    def seconds(self) -> float:
        return time.monotonic() - self._began

    def spare_seconds(self) -> float:
        return (self._budget.seconds or math.inf) - self.seconds() - self.reserve

    def seconds_left(self, generations_done: int, patience_left: float) -> float:
        generations = min((self._budget.generations or math.inf) - generations_done, patience_left)
        return max(min(self.spare_seconds() + self.reserve, generations * self.seconds_per_generation), 0)

    def generations_that_fit(self, wanted: int, done: int) -> int:
        if self._budget.generations is not None:
            wanted = min(wanted, self._budget.generations - done)
        return int(max(0, min(wanted, self.spare_seconds() / (self.seconds_per_generation or 1e-9))))


class RoundTimer:
    """Foresees a round's length from its first islands, leaving out the time that workers take to start."""

    _LEAST_SECONDS = 1.0

    def __init__(self) -> None:
        self._first = math.inf
        self._since_first = -1

    def seconds_per_island(self) -> float:
        """Call as each island arrives. Zero while it is too early to tell."""
        now = time.monotonic()
        self._first = min(self._first, now)
        self._since_first += 1
        return (now - self._first) / self._since_first if now - self._first > self._LEAST_SECONDS else 0.0
