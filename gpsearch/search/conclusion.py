"""What the islands have come to: the rule, the front, and an estimate for new data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from deap.base import Fitness
from deap.tools import ParetoFront
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.evaluation.significance import wilson_interval
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size
from gpsearch.search.folds import WHOLE, role_of
from gpsearch.search.fronts import Menu, Pick
from gpsearch.search.outcome import Estimate, FrontRule
from gpsearch.search.quality import Counts, quality_of
from gpsearch.search.rounds import Archipelago
from gpsearch.search.selection import Printer, choose_taste, confusion, numbers_of
from gpsearch.search.task import Task
from gpsearch.tables.model import Table

VARIANCE_INFLATION = 2
"""Each outer fold helps to train the others' rules, which can double the variance of the pooled score."""
_MOST_FRONT_RULES = 14


class _SizeAndQuality(Fitness):
    weights = (-1.0, 1.0)


@dataclass
class _Elite:
    place: int
    fitness: _SizeAndQuality


class Conclusion:
    def __init__(self, task: Task, table: Table, state: Archipelago) -> None:
        self._task, self._table, self._state = task, table, state
        self._printers: dict[int, Printer] = {}
        if self._menu(WHOLE).is_empty():
            raise InputError(
                f"The search found no rule for {table.source}. Give it more pairs or generations."
            )

    def rule(self, on_all_pairs: bool) -> Rule:
        """The exported rule. Fitting it on island 0's sample of a large table is quicker."""
        printer = self._printer(WHOLE)
        if on_all_pairs and len(printer.table) < len(self._table):
            printer = Printer(
                self._task, self._table, self._state.leader(WHOLE), self._task.scope_rows(WHOLE)
            )
        return printer.rule(self._menu(WHOLE).pick(choose_taste(self._state, WHOLE)))

    def estimate(self) -> Estimate | None:
        scopes = self._outer_scopes()
        if not scopes:
            return None
        picks = {scope: self._menu(scope).pick(choose_taste(self._state, scope)) for scope in scopes}
        counts = self._held_out_counts(picks)
        pairs, correct = int(counts.sum()), float(np.trace(counts))
        low, high = wilson_interval(correct / VARIANCE_INFLATION, pairs // VARIANCE_INFLATION)
        return Estimate(
            correct / pairs, low, high, self._quality(counts), float(counts.sum(1).max()) / pairs, pairs
        )

    def front(self, chosen: Rule, with_held_out: bool) -> tuple[FrontRule, ...]:
        """The chosen rule, and rules of its kind that no smaller one matches on the training pairs."""
        picks = list(self._picks_by_size(WHOLE).values())
        places = np.unique(np.linspace(0, len(picks) - 1, _MOST_FRONT_RULES).round().astype(int))
        rules = [chosen, *(self._printer(WHOLE).rule(picks[place]) for place in places)]
        qualities = [
            self._quality(confusion(self._task, rule, self._table, self._task.classes)) for rule in rules
        ]
        elites = ParetoFront(similar=lambda one, other: True)
        elites.update(
            [
                _Elite(place, _SizeAndQuality((size(rule), qualities[place])))
                for place, rule in enumerate(rules)
            ]
        )
        by_size = {size(rules[place]): place for place in (*(elite.place for elite in elites), 0)}
        outer_picks = {scope: self._picks_by_size(scope) for scope in self._outer_scopes() if with_held_out}
        return tuple(
            FrontRule(
                rules[place], rule_size, qualities[place], self._held_out_quality(outer_picks, rule_size)
            )
            for rule_size, place in sorted(by_size.items())
        )

    def _held_out_quality(self, outer_picks: dict[int, dict[int, Pick]], max_size: int) -> float | None:
        picks = {
            scope: by_size[max((size for size in by_size if size <= max_size), default=min(by_size))]
            for scope, by_size in outer_picks.items()
        }
        return self._quality(self._held_out_counts(picks)) if picks else None

    def _held_out_counts(self, picks: dict[int, Pick]) -> Counts:
        """Each scope's rule on the fold that it left out."""
        return np.sum(
            [
                confusion(self._task, self._printer(scope).rule(pick), *self._folds[scope])
                for scope, pick in picks.items()
            ],
            axis=0,
        )

    @cached_property
    def _folds(self) -> dict[int, tuple[Table, NDArray[np.int8]]]:
        rows = {scope: np.flatnonzero(self._task.folds == scope) for scope in self._outer_scopes()}
        return {scope: (numbers_of(self._table, own), self._task.classes[own]) for scope, own in rows.items()}

    def _outer_scopes(self) -> list[int]:
        scopes = (role_of(leader.number).scope for leader in self._state.leaders())
        return [scope for scope in scopes if scope != WHOLE and not self._menu(scope).is_empty()]

    def _picks_by_size(self, scope: int) -> dict[int, Pick]:
        return self._menu(scope).by_size(choose_taste(self._state, scope).linear_only)

    def _menu(self, scope: int) -> Menu:
        return Menu(self._state.leader(scope).fronts, self._task.max_size)

    def _printer(self, scope: int) -> Printer:
        if scope not in self._printers:
            leader = self._state.leader(scope)
            rows, _ = self._task.split(role_of(leader.number), leader.number, leader.resample)
            self._printers[scope] = Printer(self._task, self._table, leader, rows)
        return self._printers[scope]

    def _quality(self, counts: Counts) -> float:
        return float(quality_of(counts, self._task.settings))
