"""Hidden inequalities: the search gets noisy labels and idle columns, and must find the boundary again."""

import numpy as np

from gpsearch import Table
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT
from gpsearch.rules.evaluate import evaluate
from gpsearch.rules.parser import parse_rule

COLUMNS = tuple("abcdefghij")
LOW, HIGH = 0.3, 2.5
TRAINING_ROWS, TEST_ROWS = 2000, 20_000
FLIPPED = 0.05

TUNING = {
    "ratio of sums": "(a + b) / (c + d * e)",
    "two ratios": "a / b - c / d",
    "inverse square": "a * b / (c + d)^2",
    "distance to a point": "(a - 1.2)^2 + (b - 1.6)^2 + (c - 1)^2",
    "distance of two points": "sqrt((a - b)^2 + (c - d)^2) - e",
    "two differences": "(a - b) * (c - d)",
    "three differences": "(a - b) * (c - d) * (e - f)",
    "band": "abs(a * b - 1.5)",
    "slanted band": "abs(a + b - 2 * c) - 0.4 * d",
    "decay": "a * exp(-1.5 * b) - 0.2 * c",
    "decay of a product": "a * exp(-b * c) + 0.1 * d",
    "logarithm": "a * log(b / c) - 0.3 * d",
}
PUBLISHED = {
    "ratio of products": "a * b / (c * d)",
    "ratio of a difference": "(a - b) / (c + d) - 0.2 * e",
    "parallel resistors": "a * b / (a + b) - 0.5 * c",
    "ellipse": "(a - 1.5)^2 + 3 * (b - 1.1)^2",
    "city blocks": "abs(a - b) + abs(c - d)",
    "discriminant": "b^2 - 2 * a * c + d",
    "saddle": "(a - 1.3) * (b - 1.6) + 0.3 * (c - d)",
    "differences with a constant": "(a - 1.4) * (b - c) * (d - e)",
    "ring": "abs((a - 1.4)^2 + (b - 1.4)^2 - 0.6)",
    "band of a ratio": "abs(a / b - c)",
    "bell": "a * exp(-2 * (b - 1.4)^2) - 0.3 * c",
    "two decays": "a * exp(-b) - c * exp(-2 * d)",
}
"""No default was chosen on these. A row is positive where its expression is above the median."""


def split(expression: str, seed: int = 0) -> tuple[Table, Table]:
    """Training rows with some labels flipped, and test rows with none."""
    rng, rows = np.random.default_rng(seed), TRAINING_ROWS + TEST_ROWS
    ids = np.arange(rows).astype(str).astype(object)
    table = Table(ids, ids, COLUMNS, rng.uniform(LOW, HIGH, (rows, len(COLUMNS))).round(4))
    values = evaluate(parse_rule(f"{expression} > 0").clauses[0].condition.left, table)
    is_training = np.arange(rows) < TRAINING_ROWS
    is_positive = (values > np.median(values)) ^ (is_training & (rng.random(rows) < FLIPPED))
    table = Table(
        ids, np.where(is_positive, ENTAILMENT, NOT_ENTAILMENT).astype(object), COLUMNS, table.values
    )
    return table.take(is_training), table.take(~is_training)
