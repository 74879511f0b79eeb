"""The performance page, from the stored figures."""

import os
import platform
from datetime import date
from importlib.metadata import version

import psutil
from llvmlite import binding

from benchmarks.section import markdown_table

PACKAGES = ("gpsearch", "numpy", "numba", "nltk", "pyoperon", "geppy", "gplearn")
_INTRODUCTION = """# Performance

`make bench` measures gpsearch and its peers side by side, keeps the raw figures in `benchmarks/figures.json`,
and writes this page from them. `python -m benchmarks SECTION` measures one section again. The benchmarks need
the RTE and SICK training sets in the folder that `GPSEARCH_SHARED` names.

Compiled code is cached, and all times are with that cache filled. The first run says that it is compiling."""


def machine():
    hardware = (
        f"{os.cpu_count()} {platform.machine()} cores ({binding.get_host_cpu_name()}), "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}"
    )
    versions = [f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in PACKAGES)]
    return {"date": date.today().isoformat(), "hardware": hardware, "versions": ", ".join(versions)}


def page(sections, records):
    """`sections` and `records` are by name. A section with no record is left out."""
    measured = [(section, records[name]) for name, section in sections.items() if name in records]
    checks = [
        [check.work, check.measured]
        for section, record in measured
        for check in section.checks(record["figures"])
    ]
    parts = [_INTRODUCTION]
    if any(record["quick"] for _, record in measured):
        parts.append("**Some of these figures are from `--quick`, which only tries the benchmarks out.**")
    parts += ["## At a glance", markdown_table(["Work", "Measured"], checks)]
    for section, record in measured:
        parts += [f"## {section.TITLE}", section.describe(record["figures"])]
    parts += ["## Hardware and versions", _machines(sections, records)]
    return "\n\n".join(parts) + "\n"


def _machines(sections, records):
    names_on = {}
    for name in filter(records.__contains__, sections):
        names_on.setdefault(tuple(records[name]["machine"].values()), []).append(f"`{name}`")
    rows = [[", ".join(names), *details] for details, names in names_on.items()]
    return markdown_table(["Sections", "Date", "Hardware", "Versions"], rows)
