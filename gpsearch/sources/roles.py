"""Which column holds the text, the hypothesis, the label and the id."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpsearch.errors import InputError, suggestion
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.sheet import listed

# Folded names, the likeliest first.
TEXT_NAMES = ("premise", "text", "sentence1", "sentencea", "text1", "texta", "t")
HYPOTHESIS_NAMES = ("hypothesis", "sentence2", "sentenceb", "text2", "textb", "h")
EVIDENCE_NAMES = ("evidence", "knowledge", "document", "passage", "context")
CLAIM_NAMES = ("claim", "response", "answer")
LABEL_NAMES = ("goldlabel", "label", "entailmentjudgment", "entailmentlabel", "entailment", "labels", "gold")
ID_NAMES = ("id", "pairid", "idx", "uid", "index")

SURE_NAMES = ("id", "label", "goldlabel")
"""Those that no feature would have."""
NO_FEATURE_NAMES = ID_NAMES + SURE_NAMES

_SENTENCE_NAMES = {*TEXT_NAMES, *HYPOTHESIS_NAMES, *EVIDENCE_NAMES, *CLAIM_NAMES}
_FIXED_LAYOUTS = ({"t", "h"}, {"metasettings"})
"""What marks RTE's XML, and our own tables."""
_PANDAS_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__", re.IGNORECASE)
_WORD_BREAKS = re.compile(r"[\s_-]+")


@dataclass(frozen=True)
class Roles:
    """Positions in the header, or None where there is no such column."""

    text: int | None = None
    hypothesis: int | None = None
    label: int | None = None
    id: int | None = None


def folded(name: str) -> str:
    return _WORD_BREAKS.sub("", name).casefold()


def is_unnamed(name: str) -> bool:
    """True for a column with no header, and for what pandas makes of one."""
    return _PANDAS_INDEX.fullmatch(name) is not None


def may_hold_sentences(name: str, options: ReadOptions) -> bool:
    return folded(name) in _SENTENCE_NAMES or folded(name) in map(folded, options.columns().values())


def has_fixed_layout(names: Sequence[str]) -> bool:
    """Options serve all of a command's files, so beside such a file they may be meant for another."""
    return any(layout <= set(map(folded, names)) for layout in _FIXED_LAYOUTS)


def names_a_role(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether a row holds names that a header would."""
    present = set(map(folded, cells))
    has_pair = _has_both(present, TEXT_NAMES + EVIDENCE_NAMES, HYPOTHESIS_NAMES + CLAIM_NAMES)
    named = [folded(name) for name in options.columns().values() if not name.isdecimal()]
    return has_pair or not present.isdisjoint([*SURE_NAMES, *named])


def find_roles(names: Sequence[str], options: ReadOptions, source: str) -> Roles:
    named = options.columns()
    if has_fixed_layout(names):
        named = {role: name for role, name in named.items() if suggestion(name, names)}
    found = {role: _chosen(name, role, names, source) for role, name in named.items()}
    if len(set(found.values())) < len(found):
        raise InputError(f"{source}: two of the column options name the same column.")
    free = {position: folded(name) for position, name in enumerate(names) if position not in found.values()}
    usual = _sentence_names(set(free.values()), set(found)) | {"label": LABEL_NAMES, "id": ID_NAMES}
    for role, known in usual.items():
        present = [name for name in known if name in free.values()]
        if present and role not in found:
            found[role] = _only([at for at, key in free.items() if key == present[0]], role, names, source)
    return Roles(**found)


def report_rivals(names: Sequence[str], roles: Roles, options: ReadOptions, source: str) -> None:
    """Says which column was taken where a file has, say, both `response` and `answer`."""
    for role, known in (("text", EVIDENCE_NAMES), ("hypothesis", CLAIM_NAMES)):
        taken = names[getattr(roles, role)]
        rivals = [name for name in names if folded(name) in known and name != taken]
        if rivals and folded(taken) in known and role not in options.columns():
            logging.getLogger("gpsearch").warning(
                f"{source}: the {role} is read from '{taken}', not from {listed(rivals)}."
                f" Choose with `{role}_column`."
            )


def _has_both(keys: set[str], texts: Sequence[str], hypotheses: Sequence[str]) -> bool:
    return not keys.isdisjoint(texts) and not keys.isdisjoint(hypotheses)


def _sentence_names(keys: set[str], settled: set[str]) -> dict[str, Sequence[str]]:
    """Names that belong together come first. A lone `context` or `response` may be any table's column."""
    mixed = TEXT_NAMES + EVIDENCE_NAMES, HYPOTHESIS_NAMES + CLAIM_NAMES
    families = (TEXT_NAMES, HYPOTHESIS_NAMES), (EVIDENCE_NAMES, CLAIM_NAMES), mixed
    fallback = mixed if settled & {"text", "hypothesis"} else families[0]
    texts, hypotheses = next((family for family in families if _has_both(keys, *family)), fallback)
    return {"text": texts, "hypothesis": hypotheses}


def _chosen(name: str, role: str, names: Sequence[str], source: str) -> int:
    exact = [position for position, other in enumerate(names) if other == name]
    matches = exact or [position for position, other in enumerate(names) if folded(other) == folded(name)]
    if matches:
        return _only(matches, role, names, source)
    if name.isdecimal() and 1 <= int(name[:9]) <= len(names):
        return int(name) - 1
    hint = " Columns are counted from 1." if name.isdecimal() else suggestion(name, names)
    raise InputError(
        f"{source} has no column '{name}' (`{role}_column`).{hint} Its columns are {listed(names)}."
    )


def _only(matches: list[int], role: str, names: Sequence[str], source: str) -> int:
    if len(matches) > 1:
        raise InputError(
            f"{source}: columns {matches[0] + 1} and {matches[1] + 1} are both called"
            f" '{names[matches[0]]}', so either could hold the {role}. Rename one."
        )
    return matches[0]
