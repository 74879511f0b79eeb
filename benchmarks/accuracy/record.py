"""A section's raw figures on disk."""

import json
import os
import platform
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Self

from benchmarks.accuracy.plan import Figures
from gpsearch import InputError
from gpsearch.files import write_text

VERSION = 1
_LIBRARIES = ("gpsearch", "numpy", "numba", "scikit-learn")


@dataclass
class Record:
    quick: bool
    planned: list[str] = field(default_factory=list)
    machines: list[str] = field(default_factory=list)
    runs: dict[str, Figures] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path, quick: bool) -> Self:
        if not path.exists():
            return cls(quick)
        data = json.loads(path.read_text(encoding="utf-8"))
        if data.pop("version") != VERSION:
            raise InputError(f"{path} has another format than version {VERSION}. Use --fresh.")
        if data["quick"] != quick:
            raise InputError(f"Quick and full figures cannot share {path.parent}. Name another --output.")
        return cls(**data)

    @property
    def missing(self) -> list[str]:
        return [key for key in self.planned if key not in self.runs]

    @property
    def finished(self) -> bool:
        return bool(self.planned) and not self.missing

    def planned_runs(self) -> dict[str, Figures]:
        return {key: self.runs[key] for key in self.planned}

    def add(self, key: str, figures: Figures, machine: str) -> None:
        self.runs = dict(sorted({**self.runs, key: figures}.items()))
        self.machines = sorted({*self.machines, machine})

    def save(self, path: Path) -> None:
        write_text(path, json.dumps({"version": VERSION, **asdict(self)}, indent=1, allow_nan=False) + "\n")


def describe_machine(parallel: int) -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return (
        f"{_processor()}, {os.cpu_count()} cores, {platform.system()}, {parallel} at a time; "
        f"Python {platform.python_version()}, {libraries}"
    )


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.processor() or platform.machine())
