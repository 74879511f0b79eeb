"""Reading a study file into its cells: one search for each data set, `search` table and seed."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gpsearch.errors import InputError, suggestion
from gpsearch.features.settings import FeatureSettings
from gpsearch.rules.papers import BUILT_IN
from gpsearch.studies.keys import COMMAND_LINE_NAMES, KEYS, evolve_arguments, listed, value_of

MAJORITY = "majority"
"""The name of the baseline that always gives the commonest label."""

_SECTIONS = ("data", "search")
_OF_THE_WHOLE_STUDY = ("jobs", "scheduler")
_FOLDER_NAME = re.compile(r"\w(?:[\w.+ -]{0,62}[\w+-])?")
_KEYWORD = re.compile(r"`(\w+)(?:=([^`]+))?`")


class Cell(NamedTuple):
    data: str
    search: str
    seed: int

    def __str__(self) -> str:
        return f"{self.data}/{self.search}/seed-{self.seed}"


@dataclass(frozen=True)
class Experiment:
    """One search on one data set, to be repeated with each seed."""

    data: str
    search: str
    seeds: tuple[int, ...]
    arguments: Mapping[str, Any]
    """For `evolve`, but for the seed."""

    @property
    def cells(self) -> list[Cell]:
        return [Cell(self.data, self.search, seed) for seed in self.seeds]

    @property
    def place(self) -> str:
        return f"[data.{self.data}] with [search.{self.search}]"


@dataclass(frozen=True)
class Plan:
    path: Path
    text: str
    experiments: tuple[Experiment, ...]
    data_arguments: Mapping[str, Mapping[str, Any]]
    """Each data set's arguments before any search adds its own. The baselines are computed from these."""
    jobs: int | None
    scheduler: str | None


def read_plan(path: Path) -> Plan:
    """A key in a `search` table overrides the same key in a `data` table, and that overrides the top."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        top = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"Cannot read the study {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}.") from None
    data_sets, searches = (_section(path, kind, top.pop(kind, {})) for kind in _SECTIONS)
    with placed(path, "the top"):
        shared = _values(top, path.parent, is_top=True)
    jobs, scheduler = (shared.pop(key, None) for key in _OF_THE_WHOLE_STUDY)
    experiments, data_arguments = [], {}
    settings_of = cache(FeatureSettings)  # Making them hashes any model that they name.
    for data, own in (data_sets or {"data": {}}).items():
        with placed(path, f"[data.{data}]"):
            data_arguments[data] = evolve_arguments(_without_seeds(shared | own), settings_of)
        for search, further in (searches or {"default": {}}).items():
            values: dict[str, Any] = {"seeds": (0,), "test": []} | shared | own | further
            with placed(path, f"[data.{data}] with [search.{search}]"):
                if not values.get("train"):
                    raise InputError('There is no training data. Give it as `train="FILE"`.')
                arguments = evolve_arguments(_without_seeds(values), settings_of)
            experiments.append(Experiment(data, search, values["seeds"], arguments))
    return Plan(path, text, tuple(experiments), data_arguments, jobs, scheduler)


@contextmanager
def placed(path: Path, place: str) -> Iterator[None]:
    """Says where in the study file a fault lies, and spells its options as the file does."""
    try:
        yield
    except InputError as error:
        message = _KEYWORD.sub(lambda it: f"{it[1]} = {it[2]}" if it[2] else f"'{it[1]}'", str(error))
        raise InputError(f"{path}, {place}: {message}") from None


def _section(path: Path, kind: str, tables: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f"{path}: each {kind} table needs a name, as in [{kind}.first].")
    found: dict[str, dict[str, Any]] = {}
    for name, table in tables.items():
        with placed(path, f"[{kind}.{name}]"):
            if not _FOLDER_NAME.fullmatch(name):
                raise InputError("The name becomes a folder's. Use up to 64 letters, digits, '-' and '_'.")
            if name.casefold() in map(str.casefold, found):
                raise InputError("Another table's name differs from this only in case. Rename one.")
            if kind == "search" and name.removesuffix("-retuned") in (*BUILT_IN, MAJORITY):
                raise InputError("That is the name of a baseline. Choose another.")
            found[name] = _values(table, path.parent, is_top=False)
    return found


def _values(table: Mapping[str, Any], folder: Path, is_top: bool) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for spelt, written in table.items():
        key = spelt.replace("-", "_")
        key = "seeds" if key == "seed" else COMMAND_LINE_NAMES.get(key, key)
        if key not in (*KEYS, "seeds"):
            hint = suggestion(key, [*KEYS, *COMMAND_LINE_NAMES, "seeds", *(_SECTIONS if is_top else ())])
            raise InputError(f"There is no key '{spelt}'.{hint or ' The keys are the options of evolve.'}")
        if key in _OF_THE_WHOLE_STUDY and not is_top:
            raise InputError(f"`{key}` holds for the whole study. Move it to the top of the file.")
        if key in values:
            raise InputError(f"`{key}` is given twice, in two spellings.")
        values[key] = _seeds(spelt, written, folder) if key == "seeds" else value_of(key, written, folder)
    return values


def _seeds(key: str, written: Any, folder: Path) -> tuple[int, ...]:
    if key == "seeds" and not isinstance(written, list):  # `seeds = 3` could mean three seeds, or seed 3.
        raise InputError("`seeds` must be a list, such as [0, 1, 2].")
    seeds = tuple(value_of("seed", seed, folder) for seed in listed(written))
    if not seeds or len(set(seeds)) < len(seeds):
        raise InputError("`seeds` must hold one or more seeds, each once.")
    return seeds


def _without_seeds(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key != "seeds"}
