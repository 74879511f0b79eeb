"""What the islands have come to: the rule, the front, and an estimate for new data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from deap.base import Fitness
from deap.tools import ParetoFront

from gpsearch.errors import InputError
from gpsearch.evaluation.confusion import confusion_of
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size
from gpsearch.search.choice.estimate import estimate_from
from gpsearch.search.choice.printing import Printer, predicted_classes
from gpsearch.search.choice.quality import quality_of
from gpsearch.search.choice.scope import Scope
from gpsearch.search.folds import WHOLE, role_of
from gpsearch.search.fronts import Formula, formulas_at
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE
from gpsearch.search.outcome import Estimate, FrontRule
from gpsearch.search.rounds import Archipelago
from gpsearch.search.task import Task
from gpsearch.table import Table

_MOST_FRONT_RULES = 14
_NARROW = 100


class _SizeAndQuality(Fitness):
    weights = (-1.0, 1.0)


@dataclass
class _Elite:
    rule: Rule
    searched_size: int
    """Simplifying can make the printed rule smaller than this."""
    fitness: _SizeAndQuality


def _features_in_use(task: Task, state: Archipelago) -> list[str]:
    fronts = (own for island in state.islands for own in (island.fronts, *island.past_fronts))
    is_used = np.zeros(FIRST_FEATURE + len(task.vocabulary.names), bool)
    for population in (front for own in fronts for front in own.values()):
        is_used[population.symbols[population.symbols[:, :, 0] != CONSTANT]] = True
    return list(compress(task.vocabulary.names, is_used[FIRST_FEATURE:]))


class Conclusion:
    def __init__(self, task: Task, table: Table, state: Archipelago) -> None:
        if len(table.names) > _NARROW:  # each scope copies its rows, so leave out what no formula reads
            table = table.with_features(_features_in_use(task, state))
        self._task, self._table, self._state = task, table, state
        self._whole = Scope(task, table, state, WHOLE)
        if self._whole.menu.is_empty():
            raise InputError(
                f"The search found no rule for {table.source}. Give it more pairs or generations."
            )

    def leading_rule(self) -> Rule:
        """Island 0's rule at the size now favoured: quick enough to show after every round."""
        whole = self._whole
        return whole.printer.rule(formulas_at(whole.leader.fronts, whole.menu.pick(whole.taste)))

    def rule(self, on_all_pairs: bool) -> Rule:
        """The exported rule. Fitting it on island 0's sample of a large table is quicker."""
        printer = self._whole.printer
        if on_all_pairs and len(printer.table) < len(self._table):
            printer = Printer(self._task, self._table, printer.order, self._task.scope_rows(WHOLE))
        return printer.rule(self._whole.chosen)

    def estimate(self) -> Estimate | None:
        return self._on_outer_folds(lambda scope: scope.chosen)

    def front(self, chosen: Rule, with_held_out: bool) -> tuple[FrontRule, ...]:
        """The chosen rule, and rules of its kind that no smaller one matches on the training pairs."""
        picks = list(self._whole.by_size.values())
        places = np.unique(np.linspace(0, len(picks) - 1, _MOST_FRONT_RULES).round().astype(int))
        rules = [
            (chosen, self._whole.chosen),
            *((self._whole.printer.rule(picks[at]), picks[at]) for at in places),
        ]
        candidates = [
            _Elite(
                rule,
                sum(formula.size for formula in formulas),
                _SizeAndQuality((size(rule), self._training_quality(rule))),
            )
            for rule, formulas in rules
        ]
        elites = ParetoFront(similar=lambda one, other: True)
        elites.update(candidates)
        by_size = {size(elite.rule): elite for elite in (*elites, candidates[0])}
        return tuple(
            FrontRule(
                elite.rule,
                nodes,
                elite.fitness.values[1],
                self._held_out(elite.searched_size) if with_held_out else None,
            )
            for nodes, elite in sorted(by_size.items())
        )

    def _training_quality(self, rule: Rule) -> float:
        task = self._task
        counts = confusion_of(task.classes, predicted_classes(task, rule, self._table), len(task.labels))
        return float(quality_of(counts, task.settings))

    def _held_out(self, max_size: int) -> float | None:
        estimate = self._on_outer_folds(lambda scope: scope.best_within(max_size))
        return estimate.quality if estimate else None

    def _on_outer_folds(self, formulas_of: Callable[[Scope], list[Formula]]) -> Estimate | None:
        if not self._outer:
            return None
        rows = np.concatenate([scope.fold_rows for scope in self._outer])
        predicted = np.concatenate([scope.fold_predictions(formulas_of(scope)) for scope in self._outer])
        return estimate_from(self._task, rows, predicted)

    @cached_property
    def _outer(self) -> list[Scope]:
        numbers = (role_of(leader.number).scope for leader in self._state.leaders())
        scopes = (
            Scope(self._task, self._table, self._state, number) for number in numbers if number != WHOLE
        )
        return [scope for scope in scopes if not scope.menu.is_empty()]
