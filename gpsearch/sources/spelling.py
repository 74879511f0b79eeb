"""Labels as files spell them, to the labels of `gpsearch.labels` or the user's own class names."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gpsearch.errors import InputError, suggestion
from gpsearch.labels import (
    CONTRADICTION,
    ENTAILMENT,
    MOST_CLASSES,
    NO_LABEL,
    NOT_ENTAILMENT,
    UNKNOWN,
    is_entailment_task,
)
from gpsearch.pairs.options import LABELS_EXAMPLE, ReadOptions
from gpsearch.sources.numbers import is_number
from gpsearch.sources.roles import LABEL_NAMES, folded
from gpsearch.sources.sheet import listed

_SPELLINGS = {
    ENTAILMENT: "entailment entails entailed entail supports supported yes true",
    NOT_ENTAILMENT: "notentailment noentailment nonentailment notentailed notentails unsupported notsupported"
    " no false",
    CONTRADICTION: "contradiction contradicts contradictory refutes refuted",
    UNKNOWN: "unknown neutral notenoughinfo notenoughinformation nei",
    NO_LABEL: "none hidden na n/a #n/a nan null ?",
}
_MEANINGS = {"": NO_LABEL} | {word: label for label, words in _SPELLINGS.items() for word in words.split()}
_ANSWERS = {"yes", "no", "true", "false"}
_EVERYDAY_WORDS = _ANSWERS | {"unknown", "neutral"}
"""Spellings that other tasks use too."""
_TASK_WORDS = {word for word, label in _MEANINGS.items() if label} - _EVERYDAY_WORDS
_BLANKS_OR_CLASSES = {"none", "hidden"}
_INTEGER = re.compile(r"\+?(-?\d+)(?:[.,]0*)?")
_HUGGING_FACE_NO_LABEL = "-1"
# Similarities, on difflib's scale of 0 to 1, from which a word counts as a misspelling.
_LIKE_A_LONG_WORD = 0.8
_LIKE_AN_EVERYDAY_WORD = 0.65
_RARE_SHARE = 0.05

log = logging.getLogger("gpsearch")


class LabelColumn(NamedTuple):
    name: str
    cells: Sequence[str]
    source: str
    at: Callable[[int], str]
    """Names the place of a row."""
    is_of_pairs: bool
    """False for a table of the user's own numbers, which need not be about entailment."""


def read_labels(column: LabelColumn, options: ReadOptions) -> list[str]:
    """The labels of a whole file."""
    if options.label_use == "ignore":
        return [NO_LABEL] * len(column.cells)
    if options.label_use == "verbatim":
        return list(map(str, column.cells))
    counts, given = Counter(column.cells), options.label_meanings()
    if _names_own_classes(given):
        labels = _given_classes(counts, given)
    else:
        labels = _entailment_labels(counts, given, column.source)
        others = [spelling for spelling in counts if spelling not in labels]
        says_entailment = any(_MEANINGS[_key(meaning)] for meaning in given.values())
        if not says_entailment and _holds_own_classes(column, labels, others):
            labels = _own_classes(counts, {it for it in counts if _key(it) in map(_key, given)}) or labels
        elif others and options.label_use == "copy" and not given and all(map(is_number, others)):
            return list(map(str, column.cells))
        elif not others and _ANSWERS.isdisjoint(map(_key, given)):
            _report_answers(column, labels)
    if others := [spelling for spelling in counts if spelling not in labels]:
        raise InputError(f"{column.at(column.cells.index(others[0]))}: {_complaint(others, labels, given)}")
    return list(map(labels.__getitem__, column.cells))


def standard_labels(classes: Sequence[str]) -> list[str]:
    """Where the classes spell entailment labels, those of `gpsearch.labels`; otherwise the classes."""
    labels = [_MEANINGS.get(_key(name), NO_LABEL) for name in classes]
    are_distinct_labels = all(labels) and len(set(labels)) == len(labels)
    return labels if are_distinct_labels and _spells_entailment(classes) else list(classes)


def _key(spelling: str) -> str:
    integer = _INTEGER.fullmatch(spelling.strip().replace("\N{MINUS SIGN}", "-"))
    return integer[1] if integer else folded(spelling)


def _spells_entailment(names: Iterable[str]) -> bool:
    return any(_MEANINGS[key] == ENTAILMENT for key in _TASK_WORDS.intersection(map(_key, names)))


def _belongs_to_the_task(name: str) -> bool:
    """Whether a name is a word of the entailment task, or a misspelling of one of its labels."""
    key, labels = _key(name)[:40], (ENTAILMENT, folded(NOT_ENTAILMENT), CONTRADICTION)
    return key in _TASK_WORDS or bool(get_close_matches(key, labels, cutoff=_LIKE_A_LONG_WORD))


def _names_own_classes(given: Mapping[str, str]) -> bool:
    """Whether the meanings are class names of the user's own. Labels that map to themselves always are."""
    meanings = list(given.values())
    others = [meaning for meaning in meanings if _key(meaning) not in _MEANINGS]
    if len(given) > 1 and list(given) == meanings:
        return bool(others) or not (_spells_entailment(meanings) or is_entailment_task(meanings))
    if others and any(map(_belongs_to_the_task, meanings)):
        raise InputError(
            f"`labels`: '{others[0]}' is not a label.{suggestion(others[0], _SPELLINGS)}"
            " Use entailment, not_entailment, contradiction, unknown or none."
        )
    return bool(others)


def _given_classes(spellings: Collection[str], given: Mapping[str, str]) -> dict[str, str]:
    exact = {written: NO_LABEL if written != it == "none" else it for written, it in given.items()}
    exact = {name: name for name in exact.values()} | exact
    blanks = [_HUGGING_FACE_NO_LABEL, *(key for key, label in _MEANINGS.items() if not label)]
    by_key = dict.fromkeys(blanks, NO_LABEL) | {_key(written): name for written, name in exact.items()}
    labels = {it: exact.get(it, by_key[_key(it)]) for it in spellings if _key(it) in by_key}
    others = [it for it in spellings if it not in labels]
    # A rule for three classes may never answer one of them.
    is_third = (
        list(given) == list(given.values())
        and set(given) <= set(labels.values())
        and len(given) + len(others) == MOST_CLASSES
    )
    return labels | {it: it for it in others if is_third}


def _entailment_labels(spellings: Collection[str], given: Mapping[str, str], source: str) -> dict[str, str]:
    """The label of each spelling that has one."""
    chosen = {_key(written): _MEANINGS[_key(meaning)] for written, meaning in given.items()}
    keys = {spelling: _key(spelling) for spelling in spellings}
    meanings = _MEANINGS | chosen
    found = set(map(meanings.get, keys.values()))
    if UNKNOWN in found and CONTRADICTION not in found:
        meanings["no"] = CONTRADICTION  # Three-way RTE-3.
    # Beside 1 alone, -1 may well be the negative class.
    if set(keys.values()) == {_HUGGING_FACE_NO_LABEL} or len(set(chosen.values())) > 1:
        meanings[_HUGGING_FACE_NO_LABEL] = NO_LABEL
    meanings |= chosen
    labels = {spelling: meanings[key] for spelling, key in keys.items() if key in meanings}
    three_way = {CONTRADICTION, UNKNOWN}
    if NOT_ENTAILMENT in labels.values() and three_way & set(labels.values()) and len(labels) == len(keys):
        log.warning("%s mixes two-way and three-way labels, so all are read as two-way.", source)
        return {spelling: NOT_ENTAILMENT if it in three_way else it for spelling, it in labels.items()}
    return labels


def _holds_own_classes(column: LabelColumn, labels: Mapping[str, str], others: Sequence[str]) -> bool:
    """`labels` are the spellings that could be entailment labels, and `others` the rest."""
    known = {_key(spelling) for spelling, label in labels.items() if label}
    if known & _TASK_WORDS or any(map(_belongs_to_the_task, others[: MOST_CLASSES + 1])):
        return False
    if column.is_of_pairs:
        return bool(others) and not known & _ANSWERS and not any(map(is_number, others))
    if not others:
        return bool(known) and folded(column.name) not in LABEL_NAMES
    return not known or not any(
        get_close_matches(_key(name)[:40], _EVERYDAY_WORDS, cutoff=_LIKE_AN_EVERYDAY_WORD) for name in others
    )


def _own_classes(counts: Counter[str], unlabelled: set[str]) -> dict[str, str] | None:
    """Each spelling's class, which is its commonest form in any letter case. None for too many classes."""
    names: dict[str, str] = {}
    labels = {}
    for spelling, _ in counts.most_common():
        name = _key(spelling) if _INTEGER.fullmatch(spelling) else spelling
        labels[spelling] = NO_LABEL if spelling in unlabelled else names.setdefault(name.casefold(), name)
    classes = set(labels.values()) - {NO_LABEL}
    blanks = {name for name in classes if _MEANINGS.get(_key(name)) == NO_LABEL}
    if len(classes) > MOST_CLASSES:
        classes -= blanks
    elif len(classes - blanks) > 1:  # Beside one other class, "-" or "NA" must be the second.
        classes -= {name for name in blanks if _key(name) not in _BLANKS_OR_CLASSES}
    if len(classes) > MOST_CLASSES:
        return None
    slip = _misspelt_class([name for name in names.values() if name in classes], counts)
    return {it: name if name in classes else NO_LABEL for it, name in labels.items() if name != slip}


def _misspelt_class(classes: Sequence[str], counts: Counter[str]) -> str | None:
    """A third class that is very rare, and nearly spells just one of the others."""
    if len(classes) < MOST_CLASSES or is_number(rarest := classes[-1]):
        return None
    alike = get_close_matches(rarest[:40], classes[:-1], cutoff=_LIKE_A_LONG_WORD)
    is_rare = len(alike) == 1 and counts[rarest] <= max(1, _RARE_SHARE * counts[alike[0]]) < counts[alike[0]]
    return rarest if is_rare else None


def _report_answers(column: LabelColumn, labels: Mapping[str, str]) -> None:
    """Yes may answer "is it supported?" or "is it made up?", so the reading is said aloud."""
    answers = [f"{it!r} as {label}" for it, label in sorted(labels.items()) if _key(it) in _ANSWERS]
    if answers and not _belongs_to_the_task(column.name) and ENTAILMENT not in folded(column.name):
        log.log(
            logging.INFO if folded(column.name) in LABEL_NAMES else logging.WARNING,
            f"{column.source}, column '{column.name}': reading {', '.join(answers)}."
            " If they mean something else, say so with `labels`.",
        )


def _complaint(others: Sequence[str], known: Iterable[str], given: Mapping[str, str]) -> str:
    unknown = f"unknown label{'s' * (len(others) > 1)} {listed(others, 30)}."
    if _names_own_classes(given):
        classes = list(dict.fromkeys(given.values()))
        return f"{unknown} The classes are {listed(classes)}. Say which each label is with `labels`."
    if len(others) <= MOST_CLASSES + 1 and all(map(_INTEGER.fullmatch, others)):
        return (
            f"{unknown} Corpora differ on what numbers mean. Say it with {LABELS_EXAMPLE}, or for Hugging"
            ' Face\'s RTE `labels="0=entailment,1=not_entailment"`, or for its SNLI and MNLI'
            ' `labels="0=entailment,1=unknown,2=contradiction"`.'
        )
    hint = suggestion(others[0][:40], [*known, *_SPELLINGS]) if len(others) == 1 else ""
    limit = " A rule tells two or three classes apart." * (len(others) > MOST_CLASSES)
    return (
        f'{unknown}{hint}{limit} Say what each means with `labels="LABEL=entailment,OTHER=not_entailment"`,'
        " or name another column with `label_column`."
    )
