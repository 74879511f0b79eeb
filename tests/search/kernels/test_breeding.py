from collections import Counter

import numpy as np
import pytest

from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, arity, silent_population
from gpsearch.search.kernels.breeding import hold_tournaments, keep_elites, recombine, winning_places
from gpsearch.search.kernels.mutation import Mutation, weighted
from gpsearch.search.kernels.random import random_state

HEAD, GENES, COUNT = 7, 12, 300


def state():
    return random_state(np.random.default_rng(0))


@pytest.fixture
def population(mutate):
    return mutate(silent_population(COUNT, GENES, HEAD), weighted({Mutation.ADD_TERM: 1}), times=3)


def expressed(gene):
    length, position = 1, 0
    while position < length:
        length, position = length + arity(gene[position]), position + 1
    return tuple(gene[:length])


def terms(chromosome):
    return [expressed(gene) for gene in chromosome.tolist() if gene[0] != CONSTANT]


def operators(chromosome):
    return sum(symbol < CONSTANT for term in terms(chromosome) for symbol in term)


def heads(chromosome):
    return np.sort(chromosome[:, :HEAD]).tolist()


def roots(chromosome):
    return chromosome[:, 0].tolist()


PROMISES = {
    Mutation.POINT: lambda old, new: len(terms(old)) == len(terms(new)),
    Mutation.INVERSION: lambda old, new: heads(old) == heads(new),
    Mutation.IS_TRANSPOSITION: lambda old, new: roots(old) == roots(new),
    Mutation.RIS_TRANSPOSITION: lambda old, new: ((old[:, 0] < CONSTANT) == (new[:, 0] < CONSTANT)).all(),
    Mutation.GENE_TRANSPOSITION: lambda old, new: Counter(terms(old)) == Counter(terms(new)),
    Mutation.PERTURB_CONSTANT: lambda old, new: (old == new).all(),
    Mutation.ADD_TERM: lambda old, new: Counter(terms(old)) <= Counter(terms(new)),
    Mutation.DROP_TERM: lambda old, new: Counter(terms(old)) > Counter(terms(new)),
    Mutation.REPLACE_TERM: lambda old, new: len(terms(old)) == len(terms(new)),
    Mutation.GRAFT: lambda old, new: operators(old) <= operators(new),
    Mutation.MERGE: lambda old, new: (
        set().union(*terms(new)) - set(range(CONSTANT)) <= set().union(*terms(old))
    ),
    Mutation.HOIST: lambda old, new: operators(old) >= operators(new),
}


@pytest.mark.parametrize("mutation", list(Mutation), ids=lambda it: it.name)
def test_each_mutation_alone_alters_chromosomes_in_its_own_way(mutation, population, mutate):
    before = population.take(np.arange(COUNT))
    mutate(population, weighted({mutation: 1}), seed=1)
    assert (population.symbols[:, :, HEAD:] >= CONSTANT).all()
    assert population.symbols.min() >= 0 and population.symbols.max() < FIRST_FEATURE + 5
    assert all(map(PROMISES[mutation], before.symbols, population.symbols, strict=True))
    changed = "constants" if mutation == Mutation.PERTURB_CONSTANT else "symbols"
    assert (getattr(population, changed) != getattr(before, changed)).any(axis=(1, 2)).mean() > 0.3


def test_recombination_only_trades_symbols_between_mates_at_the_same_place(population):
    before = population.take(np.arange(COUNT))
    recombine(population, state())
    for after, original in zip(population.arrays[:2], before.arrays, strict=False):
        by_couple = (COUNT // 2, 2, -1)
        assert (
            np.sort(after.reshape(by_couple), axis=1) == np.sort(original.reshape(by_couple), axis=1)
        ).all()
        assert (after != original).any()


def test_tournaments_are_won_as_often_as_their_odds_say():
    parents, winners = silent_population(4, 2, 1), silent_population(20_000, 2, 1)
    parents.losses[:] = [3, 0, 2, 1]
    hold_tournaments(parents.losses.argsort(), winning_places(2), state(), parents, winners)
    shares = np.bincount(winners.losses.astype(int)) / 20_000
    assert shares == pytest.approx(np.array([7, 5, 3, 1]) / 16, abs=0.01)


def test_the_fittest_of_each_size_is_kept_and_replaces_an_unscored_chromosome(population):
    population, elites = population.take(np.arange(5)), silent_population(6, GENES, HEAD)
    population.losses[:], population.sizes[:] = [5, 4, 9, 1, np.inf], [3, 3, 5, 7, 3]
    population.complexities[:] = [0, 2, 0, 0, 0]
    keep_elites(population, elites, 1.0)
    assert elites.losses.tolist() == [np.inf, np.inf, np.inf, 5, np.inf, 9]
    assert (elites.symbols[3] == population.symbols[0]).all()
    assert population.losses.tolist() == [5, 4, 9, 1, 5]
