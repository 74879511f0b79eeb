"""What a fitted rule remembers of its training data."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.labels import MOST_CLASSES, NO_LABEL, is_entailment_task
from gpsearch.rules.evaluate import margin_label
from gpsearch.rules.rule import Rule
from gpsearch.rules.storage import HASH_BYTES
from gpsearch.rules.structure import labels_of
from gpsearch.rules.tokens import quoted
from gpsearch.table import PAIR_HASH, Table

_HASH = np.dtype(f">u{HASH_BYTES}")


def labelled_rows(table: Table) -> Table:
    """The rows that have a gold label; there must be some."""
    has_label = table.labels != NO_LABEL
    if not has_label.any():
        raise InputError(
            f"{table.source} has no gold labels. Name their column with `label_column`, or use"
            " predict to label the data."
        )
    return table if has_label.all() else table.take(has_label)


def own_classes(rules: Sequence[Rule], gold: Collection[str], source: str) -> tuple[str, ...] | None:
    """The user's class names, with the first rule's `margin_label` first; None where the task is entailment.

    Refuses rules whose labels are not those of the data. Either side may lack a class of the other.
    """
    classes = dict.fromkeys([margin_label(rules[0]), *(it for rule in rules for it in labels_of(rule))])
    classes |= dict.fromkeys(sorted(gold))
    if is_entailment_task(classes):
        return None
    for rule in rules:
        # A calibration knows a class of the training data even where the formula never gives it.
        labels = rule.calibration.labels if rule.calibration else labels_of(rule)
        if not (set(labels_of(rule)) <= set(gold) or set(gold) <= set(labels)):
            raise InputError(
                f"The rule '{rule.name}' answers {_listed(labels)}, but the labels of {source} are"
                f" {_listed(sorted(gold))}. Name the same classes in both, as in"
                f" 'if CONDITION then {quoted(min(gold))} else {quoted(max(gold))}'."
            )
    if not 1 < len(classes) <= MOST_CLASSES:
        raise InputError(
            f"Two or three classes are needed, but {source} and the rules have {_listed(classes)}."
        )
    return tuple(classes)


def _listed(labels: Collection[str]) -> str:
    shown = [f"'{label}'" for label in labels][: MOST_CLASSES + 1]
    return ", ".join(shown) + ", ..." * (len(labels) > len(shown))


def training_pairs(table: Table) -> bytes:
    """The value for `Rule.training_pairs`: each distinct pair hash, sorted; empty without hashes."""
    return np.unique(_pair_hashes(table)).astype(_HASH).tobytes() if PAIR_HASH in table.meta else b""


def trained_on(rule: Rule, table: Table) -> Rule:
    """The rule, with the table's feature settings and pair hashes."""
    return replace(rule, settings=table.settings, training_pairs=training_pairs(table))


def seen_in_training(rule: Rule, table: Table) -> int | None:
    """How many rows hold a pair that the rule was trained on; None where either side has no hashes."""
    if not rule.training_pairs or PAIR_HASH not in table.meta:
        return None
    known, hashes = np.sort(np.frombuffer(rule.training_pairs, _HASH).astype(np.uint64)), _pair_hashes(table)
    hashes.sort()
    return int(np.count_nonzero(known.take(np.searchsorted(known, hashes), mode="clip") == hashes))


def _pair_hashes(table: Table) -> NDArray[np.uint64]:
    column = table.meta[PAIR_HASH].tolist()
    try:
        hashes = bytes.fromhex("".join(column))
    except ValueError:
        hashes = b""
    if len(hashes) != HASH_BYTES * len(column) or set(map(len, column)) - {2 * HASH_BYTES}:
        raise InputError(
            f"The column meta_{PAIR_HASH} of {table.source} must hold {2 * HASH_BYTES} hex digits in every "
            "row. A spreadsheet may have turned some into numbers: make the table again, or drop the column."
        )
    return np.frombuffer(hashes, _HASH).astype(np.uint64)
