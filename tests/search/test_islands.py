"""Held-out pairs stay held out, and islands keep what they find."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.parallel.workers import Workers
from gpsearch.search.choice.rule_fitter import RuleFitter
from gpsearch.search.folds import assign_folds
from gpsearch.search.islands.fronts import Candidates
from gpsearch.search.islands.ordering import choose_order
from gpsearch.search.islands.rounds import Archipelago, new_archipelago, play_round
from gpsearch.search.priors import Priors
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
def test_a_fold_has_no_influence_on_the_rule_that_it_scores(formula, planted):
    table = planted(formula, noise=0.3, rows=300)
    task = new_task(table, SearchSettings(islands=3))
    hidden = task.folds == 0
    spoilt = replace(
        task,
        classes=np.where(hidden, (task.classes + 1) % len(task.labels), task.classes).astype(np.int8),
        columns=np.where(hidden, 1 - task.columns, task.columns),
    )

    def rules(task):
        return [
            RuleFitter(task, table, island.order, task.training_rows(island.number)).first_rule(
                Candidates(island.archive, task.max_size).fittest_first()
            )[0]
            for island in played(task, rounds=3, generations=40).islands[:2]
        ]

    (whole, without_fold), (spoilt_whole, spoilt_without_fold) = rules(task), rules(spoilt)
    assert without_fold == spoilt_without_fold and whole != spoilt_whole


def test_a_stalled_island_starts_afresh_and_keeps_its_archive(planted):
    task = new_task(planted("a > 0.5", noise=0.5, rows=100), SearchSettings(islands=2))
    main, explorer = played(task, rounds=2, generations=500).islands
    assert explorer.epochs < main.epochs == 50
    assert explorer.archive_record.generation < explorer.record.generation
    best, latest = (Candidates(it, 25).best_fitness() for it in (explorer.archive, explorer.fronts))
    assert best <= latest


@pytest.mark.parametrize("first", ["entailment", "contradiction", "unknown"])
def test_the_class_that_one_comparison_picks_out_is_tested_first_unless_there_are_directions(first, planted):
    second, last = sorted({"entailment", "contradiction", "unknown"} - {first})
    table = planted(f"if a > 0.6 then {first} else if b > c then {second} else {last}")
    task = new_task(table, SearchSettings())
    assert task.labels[choose_order(task, 0)[0]] == first
    assert choose_order(new_task(table, SearchSettings(), Priors({"a": 1})), 0) == (0, 1, 2)


@given(
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 2)), min_size=1, max_size=80), st.integers(0, 99)
)
def test_pairs_that_share_a_text_share_a_fold(pairs, seed):
    groups, classes = np.array(pairs).T
    folds = assign_folds(groups, classes.astype(np.int8), 5, np.random.default_rng(seed))
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))


def test_a_rare_class_is_spread_over_the_folds():
    classes = (np.arange(200) < 10).astype(np.int8)
    folds = assign_folds(np.arange(200), classes, 5, np.random.default_rng(0))
    assert np.bincount(folds[:10]).tolist() == [2] * 5 and np.bincount(folds).tolist() == [40] * 5
