import numpy as np
import pytest

from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, Alphabet, silent_population
from gpsearch.search.kernels.breeding import (
    hold_tournaments,
    keep_best_of_each_size,
    recombine,
    winning_places,
)
from gpsearch.search.kernels.chance import dice_from
from gpsearch.search.kernels.grafting import new_nursery
from gpsearch.search.kernels.mutation import Change, lottery, mutate_population, randomise

HEAD = 7
ALPHABET = Alphabet(np.arange(CONSTANT, dtype=np.int16), 4)


def dice(seed=0):
    return dice_from(np.random.default_rng(seed))


def random_population(count=200):
    population = silent_population(count, 4, HEAD)
    for seed in range(5):
        randomise(population, ALPHABET, dice(seed))
    return population


@pytest.mark.parametrize("change", list(Change))
def test_every_change_alters_chromosomes_and_keeps_operators_out_of_tails(change):
    population = random_population()
    before = population.take(np.arange(200))
    # Some changes do not make a new formula, so a point mutation has to end the series.
    changes = lottery({change: 20} | {Change.POINT: 1})
    for seed in range(20):
        mutate_population(
            population, ALPHABET, changes, 1000, dice(seed), new_nursery(*population.symbols.shape[1:])
        )
    assert (population.symbols[:, :, HEAD:] >= CONSTANT).all()
    assert population.symbols.min() >= 0 and population.symbols.max() < FIRST_FEATURE + 4
    assert (population.symbols != before.symbols).any()


def test_recombination_only_trades_symbols_between_mates_at_the_same_place():
    population = random_population()
    before = population.take(np.arange(200))
    recombine(population, dice())
    for after, original in zip(population.arrays[:3], before.arrays, strict=False):
        by_couple = (100, 2, -1)
        assert (
            np.sort(after.reshape(by_couple), axis=1) == np.sort(original.reshape(by_couple), axis=1)
        ).all()
        assert (after != original).any()


def test_tournaments_are_won_as_often_as_their_odds_say():
    parents, winners = silent_population(4, 2, 1), silent_population(20_000, 2, 1)
    parents.losses[:] = [3, 0, 2, 1]
    hold_tournaments(parents.losses.argsort(), winning_places(2), dice(), parents, winners)
    assert np.bincount(winners.losses.astype(int)) / 20_000 == pytest.approx(
        np.array([7, 5, 3, 1]) / 16, abs=0.01
    )


def test_the_best_of_each_size_is_kept():
    population, best = random_population(4), silent_population(6, 4, HEAD)
    population.losses[:], population.sizes[:] = [5, 4, 9, 1], [3, 3, 5, 7]
    keep_best_of_each_size(population, best)
    assert best.losses.tolist() == [np.inf, np.inf, np.inf, 4, np.inf, 9]
    assert (best.symbols[3] == population.symbols[1]).all()
