"""Which column holds the text, the hypothesis, the label and the id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpsearch.errors import InputError, suggestion
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.sheet import listed

# Folded names, the likeliest first.
TEXT_NAMES = ("premise", "text", "sentence1", "sentencea", "text1", "texta", "t")
HYPOTHESIS_NAMES = ("hypothesis", "sentence2", "sentenceb", "text2", "textb", "h")
LABEL_NAMES = ("goldlabel", "label", "entailmentjudgment", "entailmentlabel", "entailment", "labels", "gold")
ID_NAMES = ("id", "pairid", "idx", "uid", "index")

SURE_NAMES = ("id", "label", "goldlabel")
"""Those that no feature would have."""
NO_FEATURE_NAMES = ID_NAMES + SURE_NAMES

_FIXED_LAYOUTS = ({"t", "h"}, {"metasettings"})
"""What marks RTE's XML, and our own tables."""
_PANDAS_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__", re.IGNORECASE)
_WORD_BREAKS = re.compile(r"[\s_-]+")


@dataclass(frozen=True)
class Roles:
    """Positions in the header, or None where there is no such column."""

    text: int | None
    hypothesis: int | None
    label: int | None
    id: int | None


def folded(name: str) -> str:
    return _WORD_BREAKS.sub("", name).casefold()


def is_unnamed(name: str) -> bool:
    """True for a column with no header, and for what pandas makes of one."""
    return _PANDAS_INDEX.fullmatch(name) is not None


def names_a_role(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether a row holds names that a header would."""
    present = set(map(folded, cells))
    chosen = (options.text_column, options.hypothesis_column, options.label_column, options.id_column)
    has_pair = not present.isdisjoint(TEXT_NAMES) and not present.isdisjoint(HYPOTHESIS_NAMES)
    known = {*SURE_NAMES, *(folded(name) for name in chosen if name)}
    return has_pair or not present.isdisjoint(known)


def find_roles(names: Sequence[str], options: ReadOptions, source: str) -> Roles:
    wanted = {
        "text": (options.text_column, TEXT_NAMES),
        "hypothesis": (options.hypothesis_column, HYPOTHESIS_NAMES),
        "label": (options.label_column, LABEL_NAMES),
        "id": (options.id_column, ID_NAMES),
    }
    keys = list(map(folded, names))
    if any(layout <= set(keys) for layout in _FIXED_LAYOUTS):
        # One set of options serves all of a command's files, so here they may be meant for another.
        wanted = {
            role: (name if name and suggestion(name, names) else None, known)
            for role, (name, known) in wanted.items()
        }
    chosen = {role: _chosen(name, role, names, source) for role, (name, _) in wanted.items() if name}
    if len(set(chosen.values())) < len(chosen):
        raise InputError(f"{source}: two of the --...-column options name the same column.")
    free = {position: key for position, key in enumerate(keys) if position not in chosen.values()}
    usual = {
        role: _usual(known, role, free, names, source) for role, (name, known) in wanted.items() if not name
    }
    return Roles(**usual, **chosen)


def _chosen(name: str, role: str, names: Sequence[str], source: str) -> int:
    exact = [position for position, other in enumerate(names) if other == name]
    matches = exact or [position for position, other in enumerate(names) if folded(other) == folded(name)]
    if not matches:
        raise InputError(
            f"{source} has no column '{name}' (--{role}-column).{suggestion(name, names)}"
            f" Its columns are {listed(names)}."
        )
    return _only(matches, role, names, source)


def _usual(
    known: Sequence[str], role: str, free: dict[int, str], names: Sequence[str], source: str
) -> int | None:
    for name in known:
        if matches := [position for position, key in free.items() if key == name]:
            return _only(matches, role, names, source)
    return None


def _only(matches: list[int], role: str, names: Sequence[str], source: str) -> int:
    if len(matches) > 1:
        raise InputError(
            f"{source}: columns {matches[0] + 1} and {matches[1] + 1} are both called"
            f" '{names[matches[0]]}', so either could hold the {role}. Rename one."
        )
    return matches[0]
