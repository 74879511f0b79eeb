"""Labels as files spell them, to the labels of `gpsearch.labels`."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence

from gpsearch.errors import InputError, suggestion
from gpsearch.labels import CONTRADICTION, ENTAILMENT, NO_LABEL, NOT_ENTAILMENT, UNKNOWN
from gpsearch.pairs.options import LABELS_EXAMPLE
from gpsearch.sources.roles import folded
from gpsearch.sources.sheet import shown

_SPELLINGS = {
    ENTAILMENT: "entailment entails entailed entail yes true",
    NOT_ENTAILMENT: "notentailment noentailment nonentailment notentailed notentails no false",
    CONTRADICTION: "contradiction contradicts contradictory",
    UNKNOWN: "unknown neutral",
    NO_LABEL: "none na n/a #n/a nan null hidden ?",
}
_MEANINGS = {"": NO_LABEL} | {word: label for label, words in _SPELLINGS.items() for word in words.split()}
_INTEGER = re.compile(r"\+?(-?\d+)(?:[.,]0*)?")
_HUGGING_FACE_NO_LABEL = "-1"


def read_labels(
    written: Sequence[str], mapping: Mapping[str, str] | None, at: Callable[[int], str], source: str
) -> list[str]:
    """The labels of a whole file. `at` names the place of a row."""
    keys = {spelling: _key(spelling) for spelling in dict.fromkeys(written)}
    meanings = _meanings(set(keys.values()), _checked(mapping or {}))
    for spelling, key in keys.items():
        if key not in meanings:
            raise InputError(f"{at(written.index(spelling))}: {_complaint(spelling)}")
    labels = {spelling: meanings[key] for spelling, key in keys.items()}
    if NOT_ENTAILMENT in labels.values() and {CONTRADICTION, UNKNOWN} & set(labels.values()):
        logging.getLogger("gpsearch").warning(
            "%s mixes two-way and three-way labels, so all are read as two-way.", source
        )
        three_way = (CONTRADICTION, UNKNOWN)
        labels = {spelling: NOT_ENTAILMENT if it in three_way else it for spelling, it in labels.items()}
    return list(map(labels.__getitem__, written))


def standard_labels(classes: Sequence[str]) -> list[str]:
    """Where one class spells entailment, the classes as `gpsearch.labels` has them; otherwise unchanged."""
    labels = [_MEANINGS.get(_key(name)) or name for name in classes]
    spells_it = any(_key(name).startswith("entail") for name in classes) and ENTAILMENT in labels
    return labels if spells_it and len(set(labels)) == len(labels) else list(classes)


def _key(spelling: object) -> str:
    integer = _INTEGER.fullmatch(str(spelling).strip().replace("\N{MINUS SIGN}", "-"))
    return integer[1] if integer else folded(str(spelling))


def _checked(mapping: Mapping[str, str]) -> dict[str, str]:
    for meaning in mapping.values():
        if _key(meaning) not in _MEANINGS:
            raise InputError(
                f"--labels: '{meaning}' is not a label.{suggestion(str(meaning), _SPELLINGS)}"
                " Use entailment, not_entailment, contradiction, unknown or none."
            )
    return {_key(spelling): _MEANINGS[_key(meaning)] for spelling, meaning in mapping.items()}


def _meanings(present: set[str], given: dict[str, str]) -> dict[str, str]:
    meanings = _MEANINGS | given
    found = {meanings.get(key) for key in present}
    if UNKNOWN in found and CONTRADICTION not in found:
        meanings["no"] = CONTRADICTION  # Three-way RTE-3.
    # Beside 1 alone, -1 may well be the negative class.
    if present == {_HUGGING_FACE_NO_LABEL} or len(set(given.values())) > 1:
        meanings[_HUGGING_FACE_NO_LABEL] = NO_LABEL
    return meanings | given


def _complaint(spelling: str) -> str:
    if _INTEGER.fullmatch(spelling):
        return (
            f"the label {shown(spelling)} is a number, and corpora differ on what numbers mean. Say it with"
            f" {LABELS_EXAMPLE}, or for Hugging Face's RTE --labels 0=entailment,1=not_entailment,"
            " or for its SNLI and MNLI --labels 0=entailment,1=unknown,2=contradiction."
        )
    return (
        f"unknown label {shown(spelling)}.{suggestion(spelling[:40], _SPELLINGS)} Say what it means with"
        " --labels LABEL=entailment,OTHER=not_entailment, or name another column with --label-column."
    )
