"""Tables and seeded random formulas for the tests of rules and of the evaluator."""

import random

import numpy as np

from gpsearch.rules.formula import Apply, Comparison, Constant, Feature, Junction
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.rule import Clause, Rule
from gpsearch.table import Table

ODD_NAMES = (
    "two words",
    'say "hi"',
    "it's",
    "and",
    "select",
    "1st",
    "a-b",
    "größe",
    "x²",
    "new\nline",
    "back\\slash",
    '"""',
    "{0}",
    "50% $&#_^~",
    "`tick`",
    "min",
    "step1_0",
)
TIDY_VALUES = (0.0, 1.0, -1.0, 2.0, 3.0, 0.5, -0.5, 0.1, 0.2, 0.3, -2.0, 0.4527)
HARSH_VALUES = (*TIDY_VALUES, -0.0, 1e200, -1e200, 1e-200, 1.5e308)


def make_table(labels=None, meta=None, **columns):
    values = np.array(list(columns.values()), dtype=np.float64).T
    return Table(
        ids=np.array([str(row) for row in range(len(values))], dtype=object),
        labels=np.array([""] * len(values) if labels is None else list(map(str, labels)), dtype=object),
        names=tuple(columns),
        values=values,
        meta={name: np.array(column, dtype=object) for name, column in (meta or {}).items()},
    )


def random_table(names="abc", values=HARSH_VALUES, rows=200):
    """Few distinct values, so that ties and zeros are common."""
    generator = np.random.default_rng(0)
    return make_table(**{name: generator.choice(values, rows) for name in names})


class RandomFormulas:
    def __init__(self, seed, names="abc", values=HARSH_VALUES, operators=tuple(OPERATORS)):
        self.random = random.Random(seed)
        self.names, self.values, self.operators = names, values, operators

    def expression(self, depth=3):
        if depth == 0 or self.random.random() < 0.2:
            if self.random.random() < 0.35:
                return Constant(self.random.choice(self.values))
            return Feature(self.random.choice(self.names))
        operator = OPERATORS[self.random.choice(self.operators)]
        return Apply(operator.name, tuple(self.expression(depth - 1) for _ in range(operator.arity)))

    def condition(self, depth=2):
        if depth == 0 or self.random.random() < 0.6:
            relation = self.random.choice(["<", "<=", ">", ">="])
            return Comparison(self.expression(), relation, self.expression(self.random.randrange(3)))
        parts = tuple(self.condition(depth - 1) for _ in range(self.random.choice([2, 3])))
        return Junction(self.random.choice(["and", "or"]), parts)

    def rule(self, labels=("entailment", "contradiction", "unknown")):
        if self.random.random() < 0.4:
            return Rule((Clause("entailment", self.condition()),), "not_entailment")
        count = self.random.choice([1, 2, 3])
        clauses = tuple(Clause(self.random.choice(labels), self.condition()) for _ in range(count))
        return Rule(clauses, self.random.choice(labels))
