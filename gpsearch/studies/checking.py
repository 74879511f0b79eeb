"""Checking every option and input of a study before any work, and noting what each cell depends on."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from gpsearch.api.evolving import plan_search, prepare
from gpsearch.api.outputs import existing_path
from gpsearch.api.starts import load_starts
from gpsearch.errors import InputError
from gpsearch.features.selection import require_known
from gpsearch.features.store import Floats, features_from
from gpsearch.pairs import Pairs
from gpsearch.rules.structure import features_of
from gpsearch.runs.folder import source_digest
from gpsearch.studies.keys import called_as_by_evolve
from gpsearch.studies.plan import Cell, Experiment, Plan, placed


@dataclass(frozen=True)
class Job:
    """A cell that has been checked, with all that a worker needs to run it."""

    cell: Cell
    arguments: Mapping[str, Any]
    """For `evolve`."""
    digests: Mapping[str, str]
    """Of each input file, as it was when checked."""
    fingerprint: str
    """A hash of all that decides the cell's results. Where the files lie is no part of it."""
    feature_count: int
    seconds: float | None

    def require_unchanged_inputs(self) -> None:
        for source, digest in self.digests.items():
            if _digest(source) != digest:
                raise InputError(f"{source} has changed since the study began. Give the study again.")


def checked_jobs(plan: Plan) -> list[Job]:
    """Takes each cell through the steps with which `evolve` begins, with zeros for the features."""
    jobs: list[Job] = []
    with features_from(_zeros):
        for experiment in plan.experiments:
            with placed(plan.path, experiment.place):
                jobs += _jobs_of(experiment)
    return jobs


def _jobs_of(experiment: Experiment) -> list[Job]:
    given = experiment.arguments
    searches = [called_as_by_evolve(plan_search, {**given, "seed": seed}) for seed in experiment.seeds]
    train = called_as_by_evolve(prepare, given).train
    digests = {source: _digest(source) for source in (*given["train"], *given["test"])}
    if len({digests[source] for source in given["test"]}) < len(given["test"]):
        raise InputError("`test` names the same data twice.")
    # The rules stand in for their files from here on, so that no later change to those reaches a cell.
    starts = load_starts(given.get("start", ()), train)
    for start in starts.rules:
        require_known(features_of(start), train.names, replace(train, source="The search"))
    data = {
        "train": [digests[source] for source in given["train"]],
        "test": [digests[source] for source in given["test"]],
        "options": asdict(given["options"]),
        "ways": given.get("ways"),
        "features": train.names,
        "settings": _without_paths(train.settings),
    }
    if starts.target:
        data["target"] = str(starts.target)
    return [
        Job(
            cell,
            {**given, "seed": cell.seed, "start": starts.rules},
            digests,
            _fingerprint([data, asdict(replace(search, starts=starts.formulas)), asdict(budget)]),
            len(train.names),
            budget.seconds,
        )
        for cell, (search, budget) in zip(experiment.cells, searches, strict=True)
    ]


def _zeros(pairs: Pairs, names: Sequence[str], *_: object) -> Floats:
    return np.zeros((len(pairs), len(names)))


def _digest(source: str) -> str:
    """A corpus such as `rte3-dev` is known by its name."""
    path = existing_path(source)
    return source if path is None else source_digest(path)


def _without_paths(settings: Any) -> Any:
    """The settings, with each of the user's files and models as its hash alone."""
    if not isinstance(settings, Mapping):
        return settings
    return settings.get("sha256") or {key: _without_paths(value) for key, value in settings.items()}


def _fingerprint(record: Any) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True, default=str).encode()).hexdigest()[:16]
