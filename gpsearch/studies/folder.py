"""A study's folder: a run folder for each cell, the stored features, and the tables."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gpsearch.errors import InputError, refuse_newer_format
from gpsearch.features.store import FolderStore
from gpsearch.files import PARTIAL_SUFFIX, write_text
from gpsearch.runs.folder import locked
from gpsearch.runs.stored import reading
from gpsearch.studies.checking import Job
from gpsearch.studies.plan import Cell

FORMAT = 1
OUTPUTS = ("results.csv", "paired_tests.csv", "table.md", "table.tex", "report.html")
RESULTS, PAIRED_TESTS, MARKDOWN, LATEX, REPORT = OUTPUTS
_RECORD, _RUNS, _SUPERSEDED, _FEATURES = "study.json", "runs", "superseded", "features"


@dataclass(frozen=True)
class StudyFolder:
    path: Path

    @property
    def features(self) -> FolderStore:
        return FolderStore(self.path / _FEATURES)

    def run_path(self, cell: Cell) -> Path:
        return self.path / _RUNS / str(cell)

    def require_usable(self) -> None:
        """It may be new, an earlier study's, or hold only files that a study does not write."""
        if blocker := next(filter(Path.is_file, [self.path, *self.path.parents]), None):
            raise InputError(f"Cannot write to {self.path}: {blocker} is a file, not a folder.")
        taken = [name for name in (*OUTPUTS, _RUNS, _SUPERSEDED, _FEATURES) if (self.path / name).exists()]
        if taken and not (self.path / _RECORD).exists():
            raise InputError(
                f"{self.path} holds '{taken[0]}', and is not a study's folder. Choose another `output`."
            )

    @contextmanager
    def held(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            for folder in (self.path, self.path / _FEATURES):
                for partial in folder.glob(f".*{PARTIAL_SUFFIX}"):
                    partial.unlink()
            yield

    def assign(self, jobs: Sequence[Job]) -> list[Path]:
        """Leaves in each cell's place only a run of that very cell. Returns where others were moved to.

        Runs are moved out before the record changes, and back after it, so a kill at any point mixes nothing.
        """
        recorded = self._fingerprints()
        changed = [job for job in jobs if recorded.get(str(job.cell)) != job.fingerprint]
        moved = []
        for cell in (job.cell for job in changed if self.run_path(job.cell).exists()):
            moved.append(aside := self._superseded_path(cell, recorded.get(str(cell), "unknown")))
            if aside.exists():
                raise InputError(
                    f"{self.run_path(cell)} is of another search, and {aside} is taken. Move one."
                )
            _move(self.run_path(cell), aside)
        if changed:
            for name in OUTPUTS:
                (self.path / name).unlink(missing_ok=True)
            cells = recorded | {str(job.cell): job.fingerprint for job in changed}
            write_text(self.path / _RECORD, json.dumps({"format": FORMAT, "cells": cells}, indent=1) + "\n")
        for job in jobs:
            earlier = self._superseded_path(job.cell, job.fingerprint)
            if earlier.exists() and not self.run_path(job.cell).exists():
                _move(earlier, self.run_path(job.cell))
        return moved

    def _superseded_path(self, cell: Cell, fingerprint: str) -> Path:
        return self.path / _SUPERSEDED / f"{cell}-{fingerprint}"

    def _fingerprints(self) -> dict[str, str]:
        if not (path := self.path / _RECORD).exists():
            return {}
        with reading(path):
            record = json.loads(path.read_bytes())
            refuse_newer_format(path, record["format"], FORMAT)
            return dict(record["cells"])


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
