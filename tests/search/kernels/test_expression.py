"""The compiled formulas are the printed ones, and keep to the features' ranges and directions."""

from dataclasses import replace

import numpy as np
import pytest

from gpsearch.rules.algebra import sum_of
from gpsearch.rules.evaluate import evaluate
from gpsearch.rules.formula import Comparison, Constant
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.printer import expression_text
from gpsearch.rules.simplify import simplify
from gpsearch.rules.structure import size
from gpsearch.search.choice.coefficients import rounded_score
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, Shape
from gpsearch.search.kernels.mutation import FREE_MUTATIONS, Mutation, weighted
from gpsearch.search.priors import Priors
from gpsearch.search.settings import EVOLVED_OPERATORS, SearchSettings
from gpsearch.search.task import new_task
from gpsearch.search.translation import decode, decode_gene

A, B, C = FIRST_FEATURE + np.arange(3)
PRIORS = Priors(
    {"a": 1, "b": -1, "c": 1}, {"a": (0, 1), "b": (0, 3), "c": (-1, 1), "d": (0.1, 2), "e": (0, 1)}
)


@pytest.fixture(scope="module")
def table(planted):
    return planted("a > b", rows=70, transform=lambda it: it | {"c": 2 * it["c"] - 1, "d": it["d"] + 0.1})


@pytest.fixture(scope="module")
def task(table):
    return new_task(table, SearchSettings(max_size=200))


def problem_of(task):
    return task.problem(np.arange(len(task.classes)), (0, 1), 0)


def valid_random_formulas(task, shape, mutate):
    population, problem = (
        mutate(task.silent(300), weighted({Mutation.ADD_TERM: 1}), 2 * shape.comparisons),
        problem_of(task),
    )
    mutate(population, FREE_MUTATIONS, times=3, seed=shape)
    problem.anchor_at(task.silent(0), shape)
    problem.evaluate(population, shape, 200, parsimony=1.0, share=1.0)
    valid = np.flatnonzero(np.isfinite(population.losses))
    assert len(valid) > 20
    return [population.take([place]) for place in valid[:60]]


def margins_of(chromosome, shape, task, table):
    link = np.max if shape == Shape.OR else np.min
    return link(
        [evaluate(sum_of(terms), table) for terms in decode(chromosome, 0, shape, task.vocabulary)], axis=0
    )


@pytest.mark.parametrize("name", EVOLVED_OPERATORS)
def test_each_compiled_operator_equals_its_numpy_form(name, task, table):
    first = "a" if name in ("sqrt", "log") else "c"
    chromosome = task.silent(1)
    chromosome.symbols[0, 0, :3] = EVOLVED_OPERATORS.index(name), A if first == "a" else C, B
    chromosome.weights[0, 0] = 1
    expected = OPERATORS[name].compute(*[table.column(first), table.column("b")][: OPERATORS[name].arity])
    assert problem_of(task).margins(chromosome, Shape.FREE) == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_a_gene_is_read_level_by_level(task):
    add, mul, square = (EVOLVED_OPERATORS.index(name) for name in ("add", "mul", "square"))
    symbols = np.array([add, mul, square, A, CONSTANT, C, B], np.int16)
    constants = np.array([9, 9, 9, 9, 0.5, 9, 9], np.float32)
    assert expression_text(decode_gene(symbols, constants, task.vocabulary)) == "a * 0.5 + c^2"


@pytest.mark.parametrize("shape", [Shape.FREE, Shape.AND, Shape.OR])
def test_random_chromosomes_compute_what_they_print_at_no_more_than_their_size(shape, task, table, mutate):
    problem = problem_of(task)
    for chromosome in valid_random_formulas(task, shape, mutate):
        printed = margins_of(chromosome, shape, task, table)
        assert problem.margins(chromosome, shape) == pytest.approx(printed, rel=1e-3, abs=1e-3)
        scores = [
            rounded_score(terms, lambda it: evaluate(it, table))
            for terms in decode(chromosome, 0, shape, task.vocabulary)
        ]
        comparisons = [simplify(Comparison(score.expression, ">", Constant(1))) for score in scores]
        assert sum(map(size, comparisons)) + len(comparisons) - 1 <= chromosome.sizes[0]


@pytest.mark.parametrize("shape", [Shape.FREE, Shape.AND])
def test_valid_chromosomes_are_defined_and_monotone_throughout_the_ranges(shape, table, mutate):
    task, rng = new_task(table, SearchSettings(max_size=200), PRIORS), np.random.default_rng(0)
    lows, highs = np.array(list(PRIORS.ranges.values())).T
    anywhere = replace(
        table, values=rng.uniform(lows - 0.3, highs + 0.3, table.values.shape).clip(lows, highs)
    )
    more = replace(
        table, values=(anywhere.values + rng.random(table.values.shape) * [1, -1, 1, 0, 0]).clip(lows, highs)
    )
    for chromosome in valid_random_formulas(task, shape, mutate):
        before, after = (margins_of(chromosome, shape, task, it) for it in (anywhere, more))
        assert (after >= before - 1e-9).all()


@pytest.mark.parametrize(
    ("term", "is_valid"),
    [
        *(
            (term, True)
            for term in ["a / d", "log(d)", "sqrt(a)", "a * (3 - b)", "(e - 0.5)^2", "exp(-2 * b)"]
        ),
        *((term, False) for term in ["d / e", "log(e)", "sqrt(c)", "a * b", "c^2", "c * (e - 0.5)"]),
        *((term, False) for term in ["abs(a + e)", "min(a, 2)", "sqrt(e)^3"]),
    ],
)
def test_a_term_is_invalid_if_it_can_be_undefined_moves_both_ways_or_has_an_idle_operator(
    term, is_valid, table
):
    task = new_task(table, SearchSettings(starts=(f"{term} > 1",)), PRIORS)
    chromosome, problem = task.starts[Shape.FREE].take([0]), problem_of(task)
    problem.anchor_at(task.silent(0), Shape.FREE)
    problem.evaluate(chromosome, Shape.FREE, 25, parsimony=1.0)
    assert np.isfinite(chromosome.losses[0]) == is_valid
