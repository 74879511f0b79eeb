"""What it takes to repeat a run."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from gpsearch.features.catalogue import GROUPS
from gpsearch.rules.structure import rule_ways
from gpsearch.search.outcome import Outcome
from gpsearch.search.settings import SearchSettings

_DEFAULTS = SearchSettings()


def evolve_words(outcome: Outcome) -> list[str]:
    """The command, an option at a time, quoted for a shell."""
    summary, settings = outcome.summary, outcome.summary.settings
    groups = {names: group for group, names in GROUPS.items()}
    options = [
        ("--seed", settings.seed),
        ("--generations", summary.generations),
        ("--islands", settings.islands),
        ("--ways", rule_ways(outcome.rule)),
        ("--metric", settings.metric),
        *([("--max-size", settings.max_size)] if settings.max_size else []),
        *(("--start", start) for start in settings.starts),
        ("--features", groups.get(summary.features, ",".join(summary.features))),
    ]
    return ["gpsearch evolve TRAIN", *(shlex.join([option, str(value)]) for option, value in options)]


def further_settings(outcome: Outcome) -> Iterator[tuple[str, str]]:
    """The name and value of each setting that the command leaves out."""
    for name in ("operators", "fit_constants", "max_rows"):
        if (value := getattr(outcome.summary.settings, name)) != getattr(_DEFAULTS, name):
            yield f"Search setting: {name}", _text(value)
    for name, value in (outcome.rule.settings or {}).items():
        yield f"Feature setting: {name}", _text(value)


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={part}" for name, part in value.items())
    return ", ".join(value) if isinstance(value, tuple) else str(value)
