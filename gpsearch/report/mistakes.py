"""The mistakes that a rule made with the widest margins."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from gpsearch.features.hashes import hash_pairs
from gpsearch.pairs import Pairs
from gpsearch.report.judged import Judged
from gpsearch.rules.structure import features_of
from gpsearch.table import PAIR_HASH, Table

SHOWN_OF_EACH_KIND = {2: 4, 3: 2}
"""By the number of labels."""


@dataclass(frozen=True)
class Mistake:
    id: str
    margin: float
    features: dict[str, float]
    sentences: tuple[str, str] | None


@dataclass(frozen=True)
class Kind:
    """One wrong cell of the confusion matrix."""

    gold: str
    predicted: str
    count: int
    worst: list[Mistake]


def confident_mistakes(judged: Judged, pairs: Pairs | None) -> list[Kind]:
    """The commonest kind first. Margins of different conditions do not compare, so each is ranked apart."""
    shown = SHOWN_OF_EACH_KIND.get(len(judged.labels), 1)
    found = []
    for predicted, gold in permutations(range(len(judged.labels)), 2):
        rows = np.flatnonzero((judged.gold == gold) & (judged.predicted == predicted))
        if len(rows):
            widest = np.argsort(-judged.confidence[rows], kind="stable")[:shown]
            found.append((judged.labels[gold], judged.labels[predicted], len(rows), rows[widest].tolist()))
    table, names = judged.table, features_of(judged.rule)
    sentences = sentences_of((row for *_, rows in found for row in rows), table, pairs) if pairs else {}

    def mistake(row: int) -> Mistake:
        values = {name: float(table.column(name)[row]) for name in names}
        return Mistake(table.ids[row], float(judged.confidence[row]), values, sentences.get(row))

    kinds = [Kind(gold, predicted, count, list(map(mistake, rows))) for gold, predicted, count, rows in found]
    return sorted(kinds, key=lambda kind: -kind.count)


def sentences_of(rows: Iterable[int], table: Table, pairs: Pairs) -> dict[int, tuple[str, str]]:
    """The text and hypothesis of those rows that `pairs` hold. Ids may repeat, so the hash decides."""
    if PAIR_HASH not in table.meta:
        return {}
    rows = list(rows)
    ids = set(table.ids[rows])
    places = [place for place, pair_id in enumerate(pairs.ids) if pair_id in ids]
    texts, hypotheses = ([side[place] for place in places] for side in (pairs.texts, pairs.hypotheses))
    by_hash = dict(zip(hash_pairs(texts, hypotheses)[1], zip(texts, hypotheses, strict=True), strict=True))
    return {row: by_hash[found] for row in rows if (found := table.meta[PAIR_HASH][row]) in by_hash}
