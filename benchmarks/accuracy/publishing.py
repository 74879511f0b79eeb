"""Keeping each section's figures as JSON, and writing the page from those that have any."""

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path
from string import Template
from types import ModuleType

from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.plan import Figures
from benchmarks.accuracy.sections import (
    conditions,
    estimates,
    hidden,
    learners,
    longer,
    main,
    model,
    papers,
    released,
    tabular,
)
from benchmarks.general import few_labels, ready_made, unsure
from gpsearch.files import write_text

SECTIONS: dict[str, ModuleType] = {
    section.__name__.rpartition(".")[2]: section
    for section in (
        main,
        learners,
        longer,
        model,
        ready_made,
        unsure,
        few_labels,
        conditions,
        papers,
        hidden,
        tabular,
        estimates,
        released,
    )
}
_LIBRARIES = ("gpsearch", "numpy", "numba", "scikit-learn")


def save(name: str, figures: Figures, output: Path, jobs: int) -> None:
    record = {"machine": _machine(jobs), "figures": figures}
    write_text(output / f"{name}.json", json.dumps(record, indent=1, allow_nan=False) + "\n")


def write_page(output: Path) -> Path:
    paths = {name: output / f"{name}.json" for name in SECTIONS}
    records = {name: json.loads(path.read_bytes()) for name, path in paths.items() if path.exists()}
    by_machine: dict[str, list[str]] = {}
    for name, record in records.items():
        by_machine.setdefault(record["machine"], []).append(f"[{name}]({name}.json)")
    page = Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8")).substitute(
        sections="\n\n".join(SECTIONS[name].page(it["figures"]).strip() for name, it in records.items()),
        files=md.blocks(*(f"{md.listed(files)}, measured on {it}." for it, files in by_machine.items())),
    )
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "README.md", page)
    return output / "README.md"


def _machine(jobs: int) -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return (
        f"{next(models, platform.machine())}, {os.cpu_count()} cores, {platform.system()}, {jobs} at a time; "
        f"Python {platform.python_version()}, {libraries}"
    )
