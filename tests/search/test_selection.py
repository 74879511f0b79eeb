"""Held-out pairs stay held out."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.parallel.workers import Workers
from gpsearch.search.choice.printing import Printer
from gpsearch.search.choice.selection import choose_formulas
from gpsearch.search.folds import WHOLE, deal, role_of
from gpsearch.search.rounds import Archipelago, new_archipelago, play_round
from gpsearch.search.settings import SearchSettings
from gpsearch.search.task import new_task
from gpsearch.search.toolbox import default_toolbox


def played(task, rounds, generations):
    state = new_archipelago(task)
    with Workers(1, [task]) as workers:
        for done in range(rounds):
            islands, _ = zip(*play_round(task, state, generations, default_toolbox(), workers), strict=True)
            state = Archipelago(islands, done + 1)
    return state


@pytest.mark.parametrize(
    "formula", ["a*b > c", "if a > b then entailment else if c > d then unknown else contradiction"]
)
def test_an_outer_fold_has_no_influence_on_the_rule_that_it_scores(formula, planted):
    table = planted(formula, noise=0.3, rows=300)
    task = new_task(table, SearchSettings(islands=7))
    hidden = task.folds == 0
    spoilt = replace(
        task,
        classes=np.where(hidden, (task.classes + 1) % len(task.labels), task.classes).astype(np.int8),
        columns=np.where(hidden, 1 - task.columns, task.columns),
    )

    def rules(task):
        state = played(task, rounds=3, generations=40)
        printers = {
            scope: Printer(task, table, state.leader(scope).order, task.scope_rows(scope))
            for scope in (0, WHOLE)
        }
        return [
            printer.rule(choose_formulas(task, state, scope, printer)) for scope, printer in printers.items()
        ]

    (outer, whole), (spoilt_outer, spoilt_whole) = rules(task), rules(spoilt)
    assert outer == spoilt_outer and whole != spoilt_whole


def test_a_stalled_island_starts_again_on_other_pairs(planted):
    task = new_task(planted("a > 0.5", noise=0.5, rows=100), SearchSettings(islands=2))
    leader, resampler = played(task, rounds=5, generations=200).islands
    assert leader.resample == 0 and resampler.resample >= 1
    assert len(resampler.past_fronts) == resampler.resample and resampler.past_validation[-1] > 0
    first, second = (task.split(role_of(1), 1, resample)[1] for resample in range(2))
    assert set(first) != set(second)


@given(
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 2)), min_size=1, max_size=80), st.integers(0, 99)
)
def test_pairs_that_share_a_text_share_a_fold(pairs, seed):
    groups, classes = np.array(pairs).T
    folds = deal(groups, classes.astype(np.int8), 5, np.random.default_rng(seed))
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))


def test_a_rare_class_is_spread_over_the_folds():
    classes = (np.arange(200) < 10).astype(np.int8)
    folds = deal(np.arange(200), classes, 5, np.random.default_rng(0))
    assert np.bincount(folds[:10]).tolist() == [2] * 5 and np.bincount(folds).tolist() == [40] * 5
