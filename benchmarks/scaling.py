"""Two workers against one."""

import json

from benchmarks.extraction import features_command
from benchmarks.inputs import SICK_TRAIN, pair_file
from benchmarks.processes import gpsearch, new_folder, seconds
from benchmarks.section import at_least, markdown_table

TITLE = "Two workers"
JOBS = (1, 2)
TARGET = 1.8


def measure(quick):
    budget = 6 if quick else 20
    search = {
        "work": f"search, SICK, {budget} s",
        "unit": "formulas/s",
        "rates": [_search_rate(budget, jobs) for jobs in JOBS],
    }
    return [search, *(_feature_rates(count) for count in ([10_000] if quick else [100_000, 400_000]))]


def _search_rate(budget, jobs):
    run = new_folder()
    seconds(gpsearch("evolve", SICK_TRAIN, "--ways", 2, "--time", budget, "--jobs", jobs, "-o", run))
    summary = json.loads((run / "summary.json").read_text(encoding="utf-8"))
    return summary["evaluations"] / summary["search_seconds"]


def _feature_rates(count):
    rates = [count / seconds(features_command(pair_file("rte", count), "all", jobs)) for jobs in JOBS]
    return {"work": f"all features, {count:,} pairs", "unit": "pairs/s", "rates": rates}


def checks(figures):
    for one in figures:
        yield at_least(f"Two workers: {one['work']}", one["rates"][1] / one["rates"][0], TARGET, "x one")


def describe(figures):
    rows = [[one["work"], *(f"{rate:,.0f} {one['unit']}" for rate in one["rates"])] for one in figures]
    return f"""{markdown_table(["", *(f"`--jobs {jobs}`" for jobs in JOBS)], rows)}

- The search has its default settings. Its rate is over the loop's wall time, with the workers' start.
- Features are timed as a whole process. Starting, reading and writing use one core. So does the vocabulary,
  until there is text enough for each worker to have a process of its own; below that, workers are threads."""
