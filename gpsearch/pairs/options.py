"""What a user can say about a file that does not say it itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from gpsearch.arguments import check_fields
from gpsearch.errors import InputError

LABELS_EXAMPLE = '`labels="1=entailment,0=not_entailment"`'


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    """UTF-8, with or without a byte order mark, where None."""
    labels: Mapping[Any, str] | str | None = None
    """What the file's labels mean: `{"1": "entailment", "0": "not_entailment"}`, or `"1=spam,0=ham"`."""
    text_column: str | int | None = None
    """A name, or a position counted from 1. So are the next three."""
    hypothesis_column: str | int | None = None
    label_column: str | int | None = None
    id_column: str | int | None = None
    no_header: bool = False
    """Whether the first row is data. The columns are then called column_1, column_2 and so on."""
    multiline: bool = False
    """Whether a quoted cell is one cell even where its lines look like whole rows."""
    label_use: Literal["interpret", "copy", "verbatim", "ignore"] = "interpret"
    """`copy` lets numbers pass without a meaning, `verbatim` changes no label, and `ignore` reads none."""

    def __post_init__(self) -> None:
        check_fields(self)

    def label_meanings(self) -> dict[str, str]:
        given = parse_labels(self.labels) if isinstance(self.labels, str) else self.labels or {}
        return {str(written): str(meaning) for written, meaning in given.items()}

    def expecting(self, classes: Iterable[str]) -> Self:
        """The options for data that rules of these classes will be scored on."""
        return self if self.labels else replace(self, labels={name: name for name in classes if name})

    def columns(self) -> dict[str, str]:
        """The columns that were named, by their role."""
        named = {role: getattr(self, f"{role}_column") for role in ("text", "hypothesis", "label", "id")}
        return {role: str(name) for role, name in named.items() if name not in (None, "")}


DEFAULT_OPTIONS = ReadOptions()


def parse_labels(mapping: str) -> dict[str, str]:
    """Text such as `1=entailment,0=not_entailment`, as a dict."""
    meanings: dict[str, str] = {}
    for item in filter(str.strip, mapping.split(",")):
        written, _, meaning = map(str.strip, item.rpartition("="))
        if not written or not meaning:
            raise InputError(f"`labels`: '{item.strip()}' is not LABEL=MEANING. Example: {LABELS_EXAMPLE}")
        if meanings.setdefault(written, meaning) != meaning:
            raise InputError(f"`labels` gives '{written}' two meanings.")
    return meanings
