"""Cross-validation folds, and which pairs each island may see.

Island 0 searches on all pairs, and gives the exported rule. Each of the next five leaves out one fold,
on which its own rule is then scored. Any further islands search on all pairs.
"""

import numpy as np
from numpy.typing import NDArray

from gpsearch.table import TEXT_HASH, Table

FOLDS = 5
NO_FOLD = -1
LEAST_GROUPS = 3 * FOLDS
_RARE_COINCIDENCE = 0.01

Rows = NDArray[np.intp]


def fold_left_out_by(island: int) -> int:
    return island - 1 if island <= FOLDS else NO_FOLD


def groups_of(table: Table) -> Rows:
    """Pairs that share a text share a number. Where the text is not known, copies of a row do."""
    texts = table.meta.get(TEXT_HASH, [""] * len(table))
    originals = range(len(table)) if all(texts) else _originals(table.values).tolist()
    numbers: dict[object, int] = {}
    return np.array(
        [numbers.setdefault(text or row, len(numbers)) for row, text in zip(originals, texts, strict=True)]
    )


def _originals(values: NDArray[np.float64]) -> Rows:
    """For each row, the first that it is a copy of, or itself.

    Equal rows are no copies where chance explains them, as with a few flags, or where they are a large part
    of the table, as rows of zeros can be. New data will hold those rows too.
    """
    rows, seen = np.arange(len(values)), dict[int, int]()
    firsts = np.array([seen.setdefault(hash(row.tobytes()), place) for place, row in enumerate(values)])
    if len(seen) == len(rows):
        return rows
    by_chance = np.full(len(rows), float(len(rows)))
    for column in values.T:
        _, places, counts = np.unique(column, return_inverse=True, return_counts=True)
        by_chance *= counts[places] / len(rows)
    equals = np.bincount(firsts)[firsts]
    is_copy = (by_chance < _RARE_COINCIDENCE * equals) & (equals * LEAST_GROUPS <= len(rows))
    return np.where(is_copy, firsts, rows)


def can_cross_validate(groups: Rows, classes: NDArray[np.int8]) -> bool:
    """Whether there are texts enough, of every class, to hold some out."""
    texts_of_class = (len(np.unique(groups[classes == label])) for label in np.unique(classes))
    return bool(groups.max() + 1 >= LEAST_GROUPS and min(texts_of_class) >= FOLDS)


def assign_folds(
    groups: Rows, classes: NDArray[np.int8], folds: int, rng: np.random.Generator
) -> NDArray[np.int8]:
    """A fold for each pair. Pairs of one group stay together, and each class is spread evenly."""
    rarity = np.argsort(np.argsort(np.bincount(classes), kind="stable")).astype(np.int8)
    absent = len(rarity)
    rarest = np.full(groups.max() + 1, absent, np.int8)
    for rank in reversed(range(absent)):
        rarest[groups[rarity[classes] == rank]] = rank
    shuffled = rng.permutation(len(rarest))
    fold_of_group = np.empty(len(rarest), np.int8)
    fold_of_group[shuffled[np.argsort(rarest[shuffled], kind="stable")]] = np.arange(len(rarest)) % folds
    return fold_of_group[groups]


def at_most(rows: Rows, count: int, rng: np.random.Generator) -> Rows:
    return rows if len(rows) <= count else np.sort(rng.choice(rows, count, replace=False))
