"""Checking where a result will go, before the work that makes it."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from gpsearch.errors import InputError
from gpsearch.features.settings import FeatureSettings, UserFile
from gpsearch.sources.tables import settings_path

RESULTS = Path("results")
_CHECKPOINT = "checkpoint.npz"
_FILES_OF_A_RUN = re.compile(
    r"(rule|front|summary|sources)\.json|checkpoint\.npz|report\.html|\.lock|"
    r"(train|test(-\d+)?)\.csv(\.settings\.json)?"
)


def prepare_output(output: str | Path, *inputs: object) -> Path:
    """Refuse an output that would replace an input or a part of a run; make its folder."""
    path = Path(output)
    if output == "-":
        raise InputError("Cannot write to '-'. Name a file.")
    if _FILES_OF_A_RUN.fullmatch(path.name) and path.with_name(_CHECKPOINT).exists():
        raise InputError(f"{path} belongs to the run in that folder. Name another file.")
    if path.exists():
        if not path.is_file():
            raise InputError(f"Cannot write to {path}: it is a folder or a device. Name a file.")
        for source in filter(None, map(existing_path, [*inputs, *_companions(inputs)])):
            if any(map(source.samefile, [path, *path.resolve().parents])) and not _is_result(path, source):
                raise InputError(f"Writing {path} would overwrite the input {source}. Name another file.")
    if blocker := next(filter(Path.is_file, path.parents), None):
        raise InputError(f"Cannot write to {path}: {blocker} is a file, not a folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _companions(inputs: Sequence[object]) -> list[object]:
    """The files that the inputs bring along: a table's settings file, and those that settings name."""
    beside = [settings_path(path) for path in map(existing_path, inputs) if path and path.is_file()]
    sources = [it for given in inputs if isinstance(given, FeatureSettings) for it in vars(given).values()]
    return [*beside, *(source.path for source in sources if isinstance(source, UserFile))]


def _is_result(path: Path, source: Path) -> bool:
    """An earlier result in a folder of topics, or in a WordNet's, may be replaced: no input there is one."""
    return source.is_dir() and path.suffix in (".csv", ".json", ".npz")


def existing_path(source: object) -> Path | None:
    """The file or folder that `source` names; None for data in memory, corpus names and formulas."""
    try:
        return Path(source) if isinstance(source, str | Path) and source and Path(source).exists() else None
    except OSError:  # A formula may be longer than any file name.
        return None


def fresh_run_folder(name: str) -> Path:
    """The first of `results/NAME-1`, `results/NAME-2`, ... that does not exist."""
    return next(path for number in count(1) if not (path := RESULTS / f"{name}-{number}").exists())
