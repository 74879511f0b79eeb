"""The file beside a table that records the settings which made it.

Each row of the table carries a stamp of those settings. That ties the two files together however the
rows are later sorted, filtered or added to, and shows when one of them has been overwritten.
"""

import hashlib
import json
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gpsearch.errors import InputError, refuse_newer_format
from gpsearch.files import write_text

FORMAT = "gpsearch-table"
VERSION = 1
STAMP = "settings"
"""The name of the meta column."""


@dataclass(frozen=True)
class Recorded:
    settings: Mapping[str, Any]
    features: Sequence[str]


def settings_path(table: Path) -> Path:
    return table.with_name(table.name + ".settings.json")


def stamp_of(settings: Mapping[str, Any]) -> str:
    # The letter keeps spreadsheets from reading it as a number.
    return "s" + hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:8]


def write_settings(table: Path, recorded: Recorded) -> None:
    data = {
        "format": FORMAT,
        "version": VERSION,
        "settings": recorded.settings,
        "features": recorded.features,
    }
    write_text(settings_path(table), json.dumps(data, indent=2) + "\n")


def read_settings(table: Path, stamps: Collection[str]) -> Recorded | None:
    """What is recorded beside a table whose rows carry these stamps."""
    path = settings_path(table)
    if not path.is_file():
        return None
    if not any(stamps):
        logging.getLogger("gpsearch").warning(
            "%s has no meta_%s column, so %s is taken to be left from an earlier table."
            " The numbers count as your own features.",
            *(table, STAMP, path.name),
        )
        return None
    recorded = _load(path)
    if {stamp.casefold() for stamp in stamps if stamp} != {stamp_of(recorded.settings)}:
        raise InputError(
            f"{table} has rows that were not made with the settings in {path.name}. Make the table again with"
            " 'gpsearch features', or delete that file to use the numbers as your own features."
        )
    return recorded


def _load(path: Path) -> Recorded:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        data = None
    match data:
        case {"format": str(kind), "version": int(version)} if kind == FORMAT:
            refuse_newer_format(path, version, VERSION)
            settings, features = data.get("settings"), data.get("features")
            if isinstance(settings, dict) and isinstance(features, list):
                return Recorded(settings, list(map(str, features)))
    raise InputError(
        f"{path} is damaged or unreadable. Make the table again with 'gpsearch features',"
        " or delete this file to use the numbers as your own features."
    )
