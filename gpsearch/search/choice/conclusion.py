"""What the islands have come to: the rule, the front, and an estimate for new data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gpsearch.errors import InputError
from gpsearch.evaluation.confusion import Counts, confusion_of
from gpsearch.rules.calibration import fit_calibration, label_margins, typical_size
from gpsearch.rules.evaluate import Floats
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import labels_of, size
from gpsearch.search.choice.estimate import estimate_from
from gpsearch.search.choice.pruning import predicted_classes
from gpsearch.search.choice.quality import merit_of, quality_of
from gpsearch.search.choice.rule_fitter import RuleFitter
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE
from gpsearch.search.islands.fronts import Candidates, loss_of
from gpsearch.search.islands.island import Island, with_migrants
from gpsearch.search.islands.rounds import Archipelago
from gpsearch.search.outcome import Estimate, FrontRule
from gpsearch.search.task import Task
from gpsearch.table import Table

_MANY_FEATURES = 100
_FINAL_ROWS_MULTIPLE = 5
"""Of `max_rows`. More would cost much memory, and hardly move a constant that is rounded to a few digits."""
_BETTER_FIT = 0.1
"""In nats."""


class _IslandRules:
    """The rules of one island, fitted on its own pairs."""

    def __init__(self, task: Task, table: Table, island: Island, donors: Archipelago | None = None) -> None:
        self.fitter = RuleFitter(task, table, island.order, task.training_rows(island.number))
        if donors:
            island = with_migrants(task, island, donors.migrants(), self.fitter.problems)
        self.last_improved = island.archive_record.generation
        self.candidates = Candidates(island.archive, task.max_size)
        self.chosen, self.loss = self.fitter.first_rule(self.candidates.fittest_first())
        self.held_out_rows = task.held_out_rows(island.number)
        self.held_out = replace(table, meta={}).take(self.held_out_rows)
        self._within: dict[float, Rule] = {}

    def best_within(self, max_size: int) -> Rule:
        """The closest fit of at most that size; the chosen rule where there is none."""
        assert self.chosen
        formulas = self.candidates.closest_fit(max_size)
        loss = loss_of(formulas)
        if loss not in self._within:
            self._within[loss] = (self.fitter.rule(formulas) if formulas else None) or self.chosen
        return self._within[loss]


class Conclusion:
    def __init__(self, task: Task, table: Table, state: Archipelago) -> None:
        if len(table.names) > _MANY_FEATURES:  # each fold copies its rows, so leave out what no formula reads
            table = table.with_features(_features_in_use(task, state))
        self._task, self._table, self._state = task, table, state
        self._main = _IslandRules(task, table, state.islands[0], donors=state)
        if self._main.chosen is None:
            raise InputError(
                f"The search found no rule for {table.source}. Give it more pairs or generations."
            )
        self.leading_rule = self._main.chosen
        """The rule as it stands, fitted on island 0's pairs, with no calibration."""
        self.last_improved = self._main.last_improved
        """Unlike island 0's own record, this counts what the others found in the latest round."""

    def rule(self, is_final: bool) -> Rule:
        """The exported rule. At the end, it is fitted on more of a large table than island 0 saw."""
        rule = self.leading_rule
        if is_final and len(self._main.fitter.classes) < len(self._table):
            rows = self._task.training_rows(0, _FINAL_ROWS_MULTIPLE)
            fitter = RuleFitter(self._task, self._table, self._state.islands[0].order, rows)
            rule = fitter.first_rule(self._main.candidates.fittest_first())[0] or rule
        return self._calibrated(rule, self._chosen_on_folds)

    def estimate(self) -> Estimate | None:
        return self._on_folds(self._chosen_on_folds)

    def is_precise_enough(self, rule: Rule) -> bool:
        """False where the metric is `recall@P`, and no threshold assures that precision."""
        return bool(merit_of(self._confusion(rule), self._task.settings) >= 0)

    def front(self, chosen: Rule, with_held_out: bool) -> tuple[FrontRule, ...]:
        """The chosen rule, and the closest fit of each size that fits better than all smaller ones.

        `with_held_out`, which is slower, also scores and calibrates each by the folds' rules of its own size.
        """
        fitter, least = self._main.fitter, np.inf
        by_size: dict[int, tuple[Rule, float | None]] = {}
        for formulas in self._main.candidates.closest_fits():
            if loss_of(formulas) < least - _BETTER_FIT and (rule := fitter.rule(formulas)):
                rule, least = fitter.pruned(rule), loss_of(formulas)
                # With an idle part gone, it would be a smaller rule again under a loss that is not its own.
                is_new_size = size(rule) > max(by_size, default=0)
                # Pruning can leave the chosen rule smaller than formulas that fit worse.
                is_beaten = size(rule) > size(chosen) and least >= (self._main.loss or np.inf)
                if is_new_size and not is_beaten:
                    by_size[size(rule)] = rule, least
        entries = []
        for nodes, (rule, loss) in sorted((by_size | {size(chosen): (chosen, self._main.loss)}).items()):
            on_folds = self._chosen_on_folds
            if with_held_out and rule is not chosen:
                on_folds = [fold.best_within(nodes) for fold in self._folds]
            estimate = self._on_folds(on_folds) if with_held_out else None
            training = float(quality_of(self._confusion(rule), self._task.settings))
            calibrated = rule if rule is chosen else self._calibrated(rule, on_folds)
            entries.append(
                FrontRule(calibrated, nodes, training, estimate.quality if estimate else None, loss)
            )
        return tuple(entries)

    def _confusion(self, rule: Rule) -> Counts:
        task = self._task
        return confusion_of(task.classes, predicted_classes(rule, self._table, task.labels), len(task.labels))

    def _on_folds(self, rules: Sequence[Rule]) -> Estimate | None:
        """From a rule for each fold."""
        if not self._folds:
            return None
        predicted = [
            predicted_classes(rule, it.held_out, self._task.labels)
            for rule, it in zip(rules, self._folds, strict=True)
        ]
        rows = np.concatenate([it.held_out_rows for it in self._folds])
        return estimate_from(self._task, rows, np.concatenate(predicted))

    def _calibrated(self, rule: Rule, on_folds: Sequence[Rule]) -> Rule:
        """Fitted on the held-out margins of the folds' rules, each brought to this rule's scale.

        With no such rules, as on a handful of pairs, its own margins must do.
        """
        margins: list[dict[str, Floats]] = []
        gold = []
        for own, fold in zip(on_folds, self._folds, strict=True):
            if labels_of(own) == labels_of(rule):
                theirs, ours = (label_margins(it, fold.held_out) for it in (own, rule))
                margins.append(
                    {it: theirs[it] * (typical_size(ours[it]) / typical_size(theirs[it])) for it in ours}
                )
                gold.append(fold.held_out.labels)
        if not margins:
            margins, gold = [label_margins(rule, self._table)], [self._table.labels]
        pooled = {label: np.concatenate([own[label] for own in margins]) for label in labels_of(rule)}
        return replace(rule, calibration=fit_calibration(pooled, np.concatenate(gold)))

    @cached_property
    def _folds(self) -> list[_IslandRules]:
        folds = (_IslandRules(self._task, self._table, island) for island in self._state.fold_islands)
        return [fold for fold in folds if fold.chosen]

    @property
    def _chosen_on_folds(self) -> list[Rule]:
        return [fold.chosen for fold in self._folds if fold.chosen]


def reason_for(rule: Rule, front: Sequence[FrontRule]) -> str:
    """Why the rule was chosen from its front, in one line."""
    reasons = []
    if front[0].size < size(rule):
        reasons.append("it fits better than the shorter rules by more than it adds in complexity")
    if front[-1].size > size(rule):
        reasons.append("the longer rules gain less in fit than they add in complexity")
    because = ", and ".join(reasons) or "no rule of another size fits better"
    return f"Size {size(rule)} is chosen because {because}."


def _features_in_use(task: Task, state: Archipelago) -> list[str]:
    is_used = np.zeros(FIRST_FEATURE + len(task.vocabulary.names), bool)
    for population in (front for island in state.islands for front in island.archive.values()):
        is_used[population.symbols[population.symbols[:, :, 0] != CONSTANT]] = True
    names = task.vocabulary.names
    return [
        name
        for name, used in zip(names, is_used[FIRST_FEATURE:], strict=True)
        if used or name == task.priors.fallback or name in task.target.weights
    ]
