"""What it takes to repeat a run."""

import shlex
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from gpsearch.rules.rule import Rule
from gpsearch.runs.folder import TARGET_FILE
from gpsearch.search.outcome import Outcome
from gpsearch.search.settings import SearchSettings, operators_text

_DEFAULTS = SearchSettings()
_IN_THE_COMMAND = ("seed", "islands", "metric", "max_size", "starts", "operators", "directions")


def evolve_words(outcome: Outcome, run: str, target: Rule | None) -> list[str]:
    """The command, an option at a time, quoted for a shell.

    It reads the run's own table, which has just the features, labels and feature settings that were searched.
    The target is given by its file, since a bare formula would only seed the search.
    """
    files = {str(target): PurePath(run, TARGET_FILE)} if target else {}
    summary, settings = outcome.summary, outcome.summary.settings
    options = [
        ("--seed", settings.seed),
        ("--generations", summary.generations),
        ("--islands", settings.islands),
        ("--metric", settings.metric),
        *([("--max-size", settings.max_size)] if settings.max_size else []),
        *(
            [("--operators", operators_text(settings.operators))]
            if settings.operators != _DEFAULTS.operators
            else []
        ),
        *([] if settings.directions else [("--directions", "off")]),
        *(("--start", files.get(start, start)) for start in settings.starts),
    ]
    command = shlex.join(["gpsearch", "evolve", str(PurePath(run, "train.csv"))])
    return [command, *(shlex.join([option, str(value)]) for option, value in options)]


def further_settings(outcome: Outcome) -> dict[str, str]:
    """What the command leaves unsaid, under its heading."""
    summary = outcome.summary
    python_only = {
        name: value
        for name, value in vars(summary.settings).items()
        if name not in _IN_THE_COMMAND and value != getattr(_DEFAULTS, name)
    }
    groups = {
        "Features": summary.features,
        "Feature settings": outcome.rule.settings,
        "Search settings made in Python": python_only,
        "Environment": summary.environment,
    }
    return {heading: _text(group) for heading, group in groups.items() if group}


def _text(value: Mapping[str, Any] | tuple[str, ...]) -> str:
    if isinstance(value, Mapping):
        return ", ".join(
            f"{name} ({_text(part)})" if isinstance(part, Mapping | tuple) else f"{name} {part}"
            for name, part in value.items()
        )
    return ", ".join(value)
