"""From chromosomes to a printed rule, with its constants and thresholds fitted on some pairs."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import islice

import numpy as np

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL
from gpsearch.rules.evaluate import Floats, evaluate
from gpsearch.rules.formula import Expression
from gpsearch.rules.printer import condition_text
from gpsearch.rules.rule import Clause, Rule
from gpsearch.search.choice.coefficients import rounded_score
from gpsearch.search.choice.pruning import predicted_classes, without_idle_parts
from gpsearch.search.choice.thresholds import FittedCondition, best_conditions
from gpsearch.search.folds import Rows
from gpsearch.search.genome import FIRST_FEATURE, Population, Shape
from gpsearch.search.islands.fronts import Formula, loss_of
from gpsearch.search.problem import Problem
from gpsearch.search.shrinkage import boundary_shift
from gpsearch.search.starts import encode_starts
from gpsearch.search.target import inherited_weights
from gpsearch.search.task import HEAD_LENGTH, Order, Task
from gpsearch.search.translation import decode
from gpsearch.table import Table

_FITTING_STEPS = 40
_MOST_TRIED = 30
_ROWS_FOR_CHECKS = 64


class RuleFitter:
    def __init__(self, task: Task, table: Table, order: Order, rows: Rows) -> None:
        self._task, self._order, self._rows = task, order, rows
        self.classes = task.classes[rows]
        probes = np.array([task.priors.probes.get(name, ()) for name in table.names]).T
        # By column, since formulas read them so.
        values = np.empty((len(rows) + len(probes), len(table.names)), order="F")
        for column, own in enumerate(values.T):
            own[: len(rows)], own[len(rows) :] = table.values[rows, column], probes[:, column]
        unnamed = np.full(len(values), NO_LABEL, object)
        self._table = Table(unnamed, unnamed, table.names, values)
        self._conditions: dict[tuple[int, bytes], FittedCondition | None] = {}

    @cached_property
    def problems(self) -> list[Problem]:
        return self._task.problems(self._rows, self._order)

    def first_rule(self, candidates: Iterable[Sequence[Formula]]) -> tuple[Rule | None, float | None]:
        """The first that makes a sound rule, without its idle parts; and its loss, if the search found it."""
        tried = list(islice(candidates, _MOST_TRIED))
        if tried and self._task.priors.fallback:
            tried.append([self._fallback(), *tried[0][1:]])
        for formulas in tried:
            if rule := self.rule(formulas):
                return self.pruned(rule), loss_of(formulas) if loss_of(formulas) < np.inf else None
        return None, None

    def rule(self, formulas: Sequence[Formula]) -> Rule | None:
        """From a formula for each clause. None where it is undefined on a pair, or gets a probe wrong."""
        fitted = list(filter(None, (self._condition(*each) for each in enumerate(formulas))))
        if len(fitted) < len(formulas):
            return None
        conditions = best_conditions(fitted, self._order, self.classes, self._task)
        *labels, otherwise = (self._task.labels[label] for label in self._order)
        rule = Rule(tuple(map(Clause, labels, conditions, strict=True)), otherwise)
        is_accepted = predicted_classes(rule, self._table, self._task.labels)[len(self.classes) :] == 0
        return rule if np.array_equal(is_accepted, np.greater(self._task.priors.probe_signs, 0)) else None

    def pruned(self, rule: Rule) -> Rule:
        """An idle part stays only if it comes from the target, or the rule needs it to be defined and
        monotone beyond these pairs.
        """
        # Printing can take a form out of the search's reach.
        is_checkable = cache(lambda: self._is_valid(rule))
        inherited = inherited_weights(rule, self._task.target)

        def is_allowed(shorter: Rule) -> bool:
            is_whole = not inherited or inherited_weights(shorter, self._task.target) == inherited
            return is_whole and (self._is_valid(shorter) or not is_checkable())

        return without_idle_parts(rule, self._table, is_allowed)

    def _is_valid(self, rule: Rule) -> bool:
        task, order = self._task, self._order
        for clause in rule.clauses:
            try:
                starts = encode_starts(
                    [condition_text(clause.condition)], task.vocabulary, {}, 2, HEAD_LENGTH
                )
            except InputError:
                return False
            [(shape, chromosome)] = (item for item in starts.items() if len(item[1].losses))
            place = order.index(task.labels.index(clause.label))
            if not task.problem(self._rows[:_ROWS_FOR_CHECKS], order, place, like=chromosome).is_valid(
                chromosome, shape
            ):
                return False
        return True

    def _fallback(self) -> Formula:
        task, chromosome = self._task, self._task.silent(1)
        column = task.vocabulary.names.index(task.priors.fallback)
        chromosome.symbols[0, 0, 0], chromosome.weights[0, 0] = (
            FIRST_FEATURE + column,
            task.directions[column],
        )
        return Formula(Shape.LINEAR, chromosome)

    def _values_of(self, expression: Expression) -> Floats:
        return evaluate(expression, self._table)

    def _condition(self, clause: int, formula: Formula) -> FittedCondition | None:
        key = (
            clause,
            bytes([formula.shape]) + b"".join(array.tobytes() for array in formula.chromosome.arrays),
        )
        if key not in self._conditions:
            self._conditions[key] = self._fitted(clause, formula.shape, formula.chromosome.take([0]))
        return self._conditions[key]

    def _fitted(self, clause: int, shape: Shape, chromosome: Population) -> FittedCondition | None:
        self.problems[clause].fit(chromosome, shape, _FITTING_STEPS)
        sums = decode(chromosome, 0, shape, self._task.vocabulary)
        scores = list(filter(None, (rounded_score(terms, self._values_of) for terms in sums)))
        if len(scores) < len(sums):
            return None
        if self._task.target.weights and not clause and len(scores) == 1:
            score, pairs = scores[0], len(self.classes)
            shift = boundary_shift(score.logits()[:pairs], self._values_of(self._task.target.margin)[:pairs])
            scores = [score._replace(threshold=score.threshold + shift / score.logits_per_unit)]
        return FittedCondition(shape, scores, tuple(chromosome.noise[0].tolist()))
