"""The keys of a study file, which are the options of `evolve`, and the arguments that they stand for."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args, get_type_hints

from gpsearch.api.evolving import evolve
from gpsearch.api.outputs import existing_path
from gpsearch.arguments import checked_argument
from gpsearch.errors import InputError
from gpsearch.features.settings import FeatureSettings, WordWeights
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.corpus import CORPUS_NAMES

_NOT_IN_A_FILE = ("output", "settings", "options", "toolbox", "on_progress", "label_use")
_PARAMETERS = inspect.signature(evolve).parameters
_OWNERS: dict[str, Any] = {
    **dict.fromkeys(_PARAMETERS, evolve),
    **{field.name: kind for kind in (ReadOptions, FeatureSettings) for field in fields(kind)},
}
"""The function or class that takes each key."""

KEYS = tuple(key for key in _OWNERS if key not in _NOT_IN_A_FILE)
COMMAND_LINE_NAMES = {"word_weights": "weights"}
_DATA_KEYS = ("train", "test")
_SWITCHES = {"on": True, "off": False}


def value_of(key: str, written: Any, folder: Path) -> Any:
    """What `evolve` takes for a value written in a file in `folder`. A wrong type is refused."""
    owner = _OWNERS[key]
    hint = get_type_hints(owner)[key]
    if (_allows(hint, Path) or key == "features") and not all(map(_is_name, listed(written))):
        raise InputError(f"`{key}` must be a name in quotes, not {written!r}.")
    if key in _DATA_KEYS:
        return [_data_source(item, folder) for item in listed(written)]
    if _allows(hint, WordWeights) and isinstance(written, str | dict):
        text = written if isinstance(written, str) else ",".join(f"{k}={v}" for k, v in written.items())
        return WordWeights.parse(text)
    if _allows(hint, bool) and isinstance(written, str):
        written = _SWITCHES.get(written, written)
    value = checked_argument(owner, key, written)
    if not _allows(hint, Path):
        return value
    return [_beside(folder, item) for item in value] if isinstance(value, list) else _beside(folder, value)


def evolve_arguments(
    values: Mapping[str, Any], settings_of: Callable[..., FeatureSettings]
) -> dict[str, Any]:
    """The keyword arguments of `evolve`, with the reading options and feature settings gathered."""
    arguments, reading, settings = (
        {key: value for key, value in values.items() if _OWNERS[key] is owner}
        for owner in (evolve, ReadOptions, FeatureSettings)
    )
    return arguments | {
        "options": ReadOptions(**reading),
        "settings": settings_of(**settings) if settings else None,
    }


def called_as_by_evolve[Result](function: Callable[..., Result], arguments: Mapping[str, Any]) -> Result:
    """Calls a step of `evolve` with those of its arguments, or their defaults, that the step takes."""
    names = inspect.signature(function).parameters
    return function(**{name: arguments.get(name, _PARAMETERS[name].default) for name in names})


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _allows(hint: Any, kind: type) -> bool:
    return hint is kind or any(_allows(part, kind) for part in get_args(hint))


def _is_name(written: Any) -> bool:
    return isinstance(written, str) and written != "" and "\0" not in written


def _data_source(written: str, folder: Path) -> str:
    path = folder / Path(written).expanduser()
    return written if written.casefold() in CORPUS_NAMES and not path.exists() else str(path)


def _beside(folder: Path, written: str) -> str:
    """A path is taken from `folder`. Other text, such as a formula or a model's name, stays as it is."""
    path = str(folder / Path(written).expanduser())
    # One that exists only in the working folder is not what the file means, and must not be found there.
    candidates = (path, path.rpartition("@")[0], written)  # RUN@SIZE names a rule of a run's front.
    return path if any(map(existing_path, candidates)) else written
