"""The compiled formulas are the printed ones."""

import numpy as np
import pytest

from gpsearch.rules.algebra import sum_of
from gpsearch.rules.evaluate import evaluate
from gpsearch.rules.formula import Comparison, Constant
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.simplify import simplify
from gpsearch.rules.structure import size
from gpsearch.search.choice.wording import word
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, Alphabet, Shape
from gpsearch.search.kernels.chance import dice_from
from gpsearch.search.kernels.grafting import new_nursery
from gpsearch.search.kernels.mutation import FREE_CHANGES, mutate_population, randomise
from gpsearch.search.settings import EVOLVED_OPERATORS, SearchSettings
from gpsearch.search.task import new_task
from gpsearch.search.translation import decode, decode_gene
from tests.rules.parts import expression_text

A, B, C = FIRST_FEATURE + np.arange(3)


@pytest.fixture(scope="module")
def table(planted):
    return planted(
        "a > b", rows=70, transform=lambda columns: {name: 2 * own - 1 for name, own in columns.items()}
    )


@pytest.fixture(scope="module")
def task(table):
    return new_task(table, SearchSettings(max_size=200))


def problem_of(task):
    return task.problem(np.arange(len(task.classes)), (0, 1), 0)


@pytest.mark.parametrize("name", EVOLVED_OPERATORS)
def test_each_compiled_operator_equals_its_numpy_form(name, task, table):
    chromosome = task.silent(1)
    chromosome.symbols[0, 0, :3], chromosome.weights[0, 0] = (EVOLVED_OPERATORS.index(name), A, B), 1
    operands = [table.column("a"), table.column("b")][: OPERATORS[name].arity]
    expected = OPERATORS[name].compute(*operands)
    assert problem_of(task).margins(chromosome, 0, Shape.FREE) == pytest.approx(expected, abs=1e-6)


def test_a_gene_is_read_level_by_level(task):
    add, mul, square = (EVOLVED_OPERATORS.index(name) for name in ("add", "mul", "square"))
    symbols = np.array([add, mul, square, A, CONSTANT, C, B], np.int16)
    constants = np.array([9, 9, 9, 9, 0.5, 9, 9], np.float32)
    assert expression_text(decode_gene(symbols, constants, task.vocabulary)) == "a * 0.5 + c^2"


@pytest.mark.parametrize("shape", [Shape.FREE, Shape.AND, Shape.OR])
def test_random_chromosomes_compute_what_they_print_at_no_more_than_their_size(shape, task, table):
    rng, population, problem = np.random.default_rng(shape), task.silent(100), problem_of(task)
    alphabet = Alphabet(np.arange(len(EVOLVED_OPERATORS), dtype=np.int16), 5)
    randomise(population, alphabet, dice_from(rng))
    for _ in range(8):
        mutate_population(
            population,
            alphabet,
            FREE_CHANGES,
            200,
            dice_from(rng),
            new_nursery(*population.symbols.shape[1:]),
        )
    problem.anchor_at(task.silent(0), shape)
    problem.score(population, shape, 200, fit_weights=True)
    population = population.take(np.flatnonzero(np.isfinite(population.losses)))
    problem.store_weights(population, shape, fit_weights=True)
    assert len(population.losses) > 30
    for individual in range(len(population.losses)):
        comparisons = decode(population, individual, shape, task.vocabulary)
        link = np.max if shape == Shape.OR else np.min
        printed = link([evaluate(sum_of(terms), table) for terms in comparisons], axis=0)
        assert problem.margins(population, individual, shape) == pytest.approx(printed, rel=1e-3, abs=1e-3)
        worded = [
            simplify(Comparison(word(terms, table).expression, ">", Constant(1))) for terms in comparisons
        ]
        assert sum(map(size, worded)) + len(worded) - 1 <= population.sizes[individual]
