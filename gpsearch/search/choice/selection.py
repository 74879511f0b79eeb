"""Choosing a scope's rule: its size on held-out pairs, then the form that recurs across resamples."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.evaluate import holds
from gpsearch.rules.threshold import best_threshold
from gpsearch.search.choice.printing import Printer
from gpsearch.search.fronts import DEFAULT_TASTE, TASTES, Formula, Fronts, Menu, Taste, formulas_at
from gpsearch.search.genome import Shape
from gpsearch.search.kernels.loss import chance_of
from gpsearch.search.rounds import Archipelago
from gpsearch.search.task import Task

_TIE_IN_PAIRS = 0.2
"""Tastes tie where their Brier scores, summed over a table of this size, are this close."""
_TIE_IN_NATS, _TIE_AS_SHARE = 8.0, 0.05
"""Formulas fit alike where their losses are within both of these."""
_SAME_ANSWERS = 0.05
"""Two conditions answer alike where they differ on this share of the number of mistakes."""
_MOST_VOTERS = 40


def held_out_losses(state: Archipelago, scope: int) -> NDArray[np.float64] | None:
    """The mean Brier score of each taste, over every resample so far that may inform that scope."""
    totals = np.zeros(len(TASTES) + 1)
    for island in state.informants(scope):
        totals += island.validation + island.past_validation
    return totals[:-1] / totals[-1] if totals[-1] else None


def choose_taste(task: Task, state: Archipelago, scope: int) -> Taste:
    """The plainest taste that ties with the best."""
    losses = held_out_losses(state, scope)
    if losses is None:
        return DEFAULT_TASTE
    return TASTES[int(np.argmax(losses <= losses.min() + _TIE_IN_PAIRS / task.island_rows))]


def choose_formulas(task: Task, state: Archipelago, scope: int, printer: Printer) -> list[Formula]:
    """A formula for each clause. `printer` must hold the pairs of the scope's leading island."""
    taste, fronts = choose_taste(task, state, scope), state.leader(scope).fronts
    menus = ((own, Menu(own, task.max_size)) for own in [fronts, *_voters(state, scope)])
    votes = [formulas_at(own, menu.pick(taste)) for own, menu in menus if not menu.is_empty()]
    spare_size = (task.max_size - sum(formula.size for formula in votes[0])) // task.clauses
    formulas = [
        _most_typical(printer, clause, candidates, candidates[0].size + spare_size)
        for clause, candidates in enumerate(zip(*votes, strict=True))
    ]
    shapes = [Shape.LINEAR] if taste.linear_only else list(Shape)
    for clause, printed in enumerate(printer.rule(formulas).clauses):
        is_asked = np.isin(printer.classes, printer.order[clause:])
        answers = holds(printed.condition, printer.table)[is_asked]
        formulas[clause] = _smallest_alike(printer, clause, formulas[clause], answers, fronts, shapes)
    return formulas


def _voters(state: Archipelago, scope: int) -> list[Fronts]:
    """The fronts of the newest resamples."""
    by_age = zip_longest(*((island.fronts, *island.past_fronts) for island in state.informants(scope)))
    return [fronts for same_age in by_age for fronts in same_age if fronts][:_MOST_VOTERS]


def _most_typical(printer: Printer, clause: int, votes: Sequence[Formula], max_size: int) -> Formula:
    """Of the formulas that fit about as well as the first, the one nearest to the mean of them all.

    The best fit to the training pairs owes something to their noise; what the resamples agree on owes less.
    """
    fitted = [printer.fitted(clause, formula) for formula in votes]
    chances = np.array([chance_of(_margins(printer, clause, formula)) for formula in fitted])
    distances = np.square(chances - chances.mean(axis=0)).sum(axis=1)
    bar = fitted[0].loss + min(_TIE_IN_NATS, _TIE_AS_SHARE * fitted[0].loss)
    eligible = [
        place for place, formula in enumerate(fitted) if formula.loss <= bar and formula.size <= max_size
    ]
    return fitted[min(eligible, key=lambda place: distances[place])]


def _smallest_alike(
    printer: Printer,
    clause: int,
    chosen: Formula,
    answers: NDArray[np.bool_],
    fronts: Fronts,
    shapes: Sequence[Shape],
) -> Formula:
    """Nodes that sharpen the probabilities and hardly change an answer are of no use in a rule."""
    allowed = _SAME_ANSWERS * np.mean(answers != printer.problems[clause].is_positive)
    rivals = []
    for shape in shapes:
        front = fronts[clause, shape]
        is_rival = (front.sizes < chosen.size) & (
            front.losses < (1 + _TIE_AS_SHARE) * chosen.loss + _TIE_IN_NATS
        )
        rivals += [Formula(shape, front.take([place])) for place in np.flatnonzero(is_rival).tolist()]
    for rival in sorted(rivals, key=lambda formula: (formula.size, formula.loss)):
        if (
            1 - best_threshold(_margins(printer, clause, rival).astype(np.float64), answers).quality
            <= allowed
        ):
            return rival
    return chosen


def _margins(printer: Printer, clause: int, formula: Formula) -> NDArray[np.float32]:
    return printer.problems[clause].margins(formula.chromosome, 0, formula.shape)
