"""Which pairs each island may see.

Island 0 searches on all pairs, and gives the exported rule. Each outer fold has an island that searches
without that fold, and resampling islands that leave out that fold and a random quarter of the rest.

A *scope* is all pairs, or all but one outer fold. A scope's rule depends only on islands that searched inside
it, and on pairs inside it, so an outer fold is new data to the whole procedure.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpsearch.table import TEXT_HASH, Table

OUTER_FOLDS = 5
INNER_FOLDS = 4
WHOLE = -1
"""The scope that leaves no fold out."""
LEAST_GROUPS = 3 * OUTER_FOLDS
_RARE_COINCIDENCE = 0.01

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Role:
    scope: int
    resamples: bool

    def informs(self, scope: int) -> bool:
        """Whether this island's formulas and held-out scores may shape the rule of that scope."""
        return self != Role(scope, False) and scope in (WHOLE, self.scope)


def role_of(island: int) -> Role:
    """Whole folds come first, three islands each, so that a few islands still give some estimate."""
    if island == 0:
        return Role(WHOLE, False)
    if island <= 3 * OUTER_FOLDS:
        fold, place = divmod(island - 1, 3)
        return Role(fold, place != 1)
    return Role(island % OUTER_FOLDS, True)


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


def can_resample(groups: Rows, classes: NDArray[np.int8]) -> bool:
    """Whether there are texts enough, of every class, to hold some out twice over."""
    texts_of_class = (len(np.unique(groups[classes == label])) for label in np.unique(classes))
    return bool(groups.max() + 1 >= LEAST_GROUPS and min(texts_of_class) >= OUTER_FOLDS)


def deal(groups: Rows, classes: NDArray[np.int8], folds: int, rng: np.random.Generator) -> NDArray[np.int8]:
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
