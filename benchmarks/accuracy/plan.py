"""What a section may ask for: a part of the study, a corpus's features, or other runs on all the cores.

Whatever is finished stays in the plan's folder, and is not done again.
"""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import Memory, Parallel, delayed

import gpsearch
from benchmarks.accuracy.corpora import PARTS, STUDY, path_of, read_pairs
from gpsearch import InputError, Pairs, Study, Table
from gpsearch.api.evolving import prepare
from gpsearch.features.store import FolderStore
from gpsearch.files import write_text
from gpsearch.search.settings import parse_duration
from gpsearch.studies.entries import shown_entry
from gpsearch.studies.folder import FORMAT, StudyFolder

QUICK_SECONDS = 0.3

Figures = dict[str, Any]

log = logging.getLogger("gpsearch")


@dataclass(frozen=True)
class Plan:
    folder: Path
    """For runs and features."""
    output: Path
    """For what is published."""
    corpora: tuple[str, ...]
    quick: bool
    """Tiny budgets, and each training set stands in for its test set."""
    jobs: int
    long_search: str
    long_inequalities: str

    def seconds(self, time: str) -> float:
        return QUICK_SECONDS if self.quick else parse_duration(time)

    def among(self, names: Iterable[str]) -> list[str]:
        if not (chosen := [name for name in names if name in self.corpora]):
            raise InputError(f"This section needs one of the corpora {', '.join(names)}.")
        return chosen

    def pairs(self, name: str) -> tuple[Pairs, Pairs]:
        train, test = (read_pairs(name, self._part(part)) for part in PARTS)
        return train, test

    def tables(self, name: str, **keywords: Any) -> tuple[Table, Table]:
        """The training and test rows, as `evolve` sees them with these keywords."""
        train, [test], _ = prepare(*self.pairs(name), **keywords)
        return train, test.with_features(train.names)

    def data(self, names: Iterable[str]) -> dict[str, Figures]:
        """These corpora's tables of the study file."""
        return {
            name: STUDY["data"][name] | {part: str(path_of(name, self._part(part))) for part in PARTS}
            for name in names
        }

    def search(self, name: str) -> Figures:
        """A search of the study file, with the seeds and the seconds that it gets here."""
        given = {"seeds": STUDY["seeds"], "time": STUDY["time"]} | STUDY["search"][name]
        time = self.long_search if name == "long" else given["time"]
        return given | {"time": self.seconds(time), "seeds": given["seeds"][: 1 if self.quick else None]}

    def study(self, searches: Iterable[str], data: Mapping[str, Figures]) -> Study:
        """Every part of the study goes to one folder, so that all share their features and runs."""
        part = {"data": data, "search": {name: self.search(name) for name in searches}}
        write_text(file := self.folder / "study.toml", "".join(toml_lines(part)))
        found = gpsearch.study(file, self.folder / "study", jobs=self.jobs)
        if found.failures:
            raise InputError("\n".join(found.problems()))
        if not found.finished:
            raise KeyboardInterrupt
        return found

    def feature_store(self) -> FolderStore:
        """The study's own. A study refuses a folder that has features and no record, so this writes one."""
        folder = StudyFolder(self.folder / "study")
        if not (record := folder.path / "study.json").exists():
            folder.path.mkdir(parents=True, exist_ok=True)
            write_text(record, json.dumps({"format": FORMAT, "cells": {}}))
        return folder.features

    def run(self, function: Callable[..., Figures], runs: Mapping[tuple, tuple]) -> dict[tuple, Figures]:
        """`function` of each run's arguments, one run to a core."""
        kept = Memory(self.folder / "runs", verbose=0).cache(function)
        pool = Parallel(self.jobs, return_as="generator", batch_size=1, max_nbytes=None)
        found = {}
        for key, figures in zip(runs, pool(delayed(kept)(*it) for it in runs.values()), strict=True):
            found[key] = figures
            log.info(f"[{len(found)}/{len(runs)}] {'/'.join(map(str, key))}")
        return found

    def _part(self, part: str) -> str:
        return "train" if self.quick else part


def toml_lines(table: Mapping[str, Any], keys: tuple[str, ...] = ()) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from toml_lines(value, (*keys, key))
        else:
            *path, written = (json.dumps(it, ensure_ascii=False) for it in (*keys, key, value))
            yield f"{'.'.join(path)} = {written}\n"


def rows_of(study: Study) -> list[Figures]:
    """The study's rows without the paths of this machine, and with the rule that it shows marked."""
    shown = {(*group, shown_entry(seeds).seed) for group, seeds in study.groups.items()}
    return [
        row | {"test": Path(row["test"]).name, "shown": (row["data"], row["search"], row["seed"]) in shown}
        for row in study.rows
    ]
