import numpy as np

import gpsearch
from gpsearch.search.folds import groups_of


def test_copied_rows_do_not_make_noise_look_learnable(make_table):
    rng = np.random.default_rng(0)
    columns = {name: np.tile(rng.normal(size=80), 6) for name in "abcdefghij"}
    labels = np.tile(rng.permutation(["entailment", "not_entailment"] * 40), 6)
    assert gpsearch.evolve(make_table(columns, labels), generations=100).estimate.low < 0.5


def test_rows_that_are_equal_by_chance_stand_alone(make_table):
    rng = np.random.default_rng(0)
    flags = make_table({name: rng.integers(2, size=500) for name in "abcdef"})
    assert groups_of(flags).tolist() == list(range(500))


def test_many_rows_of_zeros_do_not_fill_one_fold(make_table):
    rng = np.random.default_rng(0)
    is_blank = rng.random(500) < 0.3
    table = make_table({name: np.where(is_blank, 0, rng.random(500)) for name in "abcdefghij"})
    assert groups_of(table).tolist() == list(range(500))
