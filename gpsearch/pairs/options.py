"""What a user can say about a file that does not say it itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from gpsearch.errors import InputError

LABELS_EXAMPLE = "--labels 1=entailment,0=not_entailment"


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    """UTF-8, with or without a byte order mark, where None."""
    labels: Mapping[str, str] | None = None
    """What the file's labels mean, such as `{"1": "entailment", "0": "not_entailment"}`."""
    text_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None


DEFAULT_OPTIONS = ReadOptions()


def parse_labels(mapping: str) -> dict[str, str]:
    """The value of `--labels`, as `ReadOptions.labels` takes it."""
    meanings: dict[str, str] = {}
    for item in filter(str.strip, mapping.split(",")):
        written, _, meaning = map(str.strip, item.rpartition("="))
        if not written or not meaning:
            raise InputError(f"--labels: '{item.strip()}' is not LABEL=MEANING. Example: {LABELS_EXAMPLE}")
        if meanings.setdefault(written, meaning) != meaning:
            raise InputError(f"--labels gives '{written}' two meanings.")
    return meanings
