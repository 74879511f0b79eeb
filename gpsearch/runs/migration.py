"""Checkpoints of earlier formats, as today's."""

from typing import Any

import numpy as np

from gpsearch.search.folds import NO_FOLD, fold_left_out_by
from gpsearch.search.genome import CONSTANT, LEAST_NOISE
from gpsearch.search.settings import EVOLVED_OPERATORS

_FORMAT_1_OPERATORS = ("add", "sub", "mul", "min", "max", "damp", "abs", "square", "cube")

Record = dict[str, Any]


def from_format_1(record: Record, arrays: Record) -> tuple[Record, Record]:
    """Each island gets the formulas of an old one that searched on the same pairs.

    Format 1 gave island 0 all pairs, and three islands to each fold: the middle one had all pairs but that
    fold, and the other two had samples of those.
    """
    state = record["state"]
    places, chromosomes = 0, []
    for island in state["islands"]:
        chromosomes.append(places + np.arange(sum(count for *_, count in island["fronts"])))
        places += sum(count for fronts in (island["fronts"], *island["past_fronts"]) for *_, count in fronts)
    islands, taken = [], [np.zeros(0, int)]
    for number in range(len(state["islands"])):
        fold = fold_left_out_by(number)
        source = 0 if fold == NO_FOLD else 2 + 3 * fold
        old = state["islands"][source if source < len(state["islands"]) else 0]
        # A fold that no old island left out starts with no formula, since all have seen its pairs.
        is_known = old["number"] == source
        taken.append(chromosomes[source] if is_known else taken[0])
        empty = [(clause, shape, 0) for clause, shape, _ in old["fronts"]]
        gain = {"generation": state["generations"]}
        islands.append(
            {
                "number": number,
                "order": old["order"],
                "archive": old["fronts"] if is_known else empty,
                "fronts": empty,
                "generations": state["generations"],
                "archive_record": gain,
                "record": gain,
                "held_out": (0.0, 0),
            }
        )
    changes = {"priors": {}, "state": state | {"islands": islands}, "played": [], "is_migrated": True}
    return record | changes, _renumbered(arrays, np.concatenate(taken)) if islands else {}


def _renumbered(arrays: Record, places: Any) -> Record:
    new = {name: array[places] for name, array in arrays.items() if name != "record"}
    symbols, old_constant = new["symbols"], len(_FORMAT_1_OPERATORS)
    operators = np.array([EVOLVED_OPERATORS.index(name) for name in _FORMAT_1_OPERATORS], symbols.dtype)
    is_operator = symbols < old_constant
    new["symbols"] = np.where(
        is_operator, operators.take(symbols, mode="clip"), symbols + CONSTANT - old_constant
    )
    return new | {
        "noise": np.full((len(places), 2), LEAST_NOISE, np.float32),
        "complexities": np.zeros(len(places)),
    }
