"""Two workers against one."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.inputs import SICK_TRAIN, pair_file
from benchmarks.processes import gpsearch, new_folder, seconds
from benchmarks.section import at_least, markdown_table

TITLE = "Two workers"
TARGET = 1.8


def measure(quick):
    generations = 100 if quick else 1000
    works = {f"search, SICK, {generations:,} generations": partial(_search_seconds, generations)}
    for count in [10_000] if quick else [400_000]:
        works[f"all features, {count:,} pairs"] = partial(_feature_seconds, pair_file("rte", count))
    return [{"work": work, **_timed(run)} for work, run in works.items()]


def _timed(run):
    """Two workers are timed before and after the rest, which evens out a drift in the machine's speed."""
    before, one = run(2), run(1)
    with ThreadPoolExecutor(2) as pool:
        side_by_side = sum(pool.map(run, (1, 1))) / 2
    return {"one": one, "two": (before + run(2)) / 2, "side_by_side": side_by_side}


def _search_seconds(generations, jobs):
    run, budget = new_folder(), ("--generations", generations)
    seconds(gpsearch("evolve", SICK_TRAIN, "--ways", 2, *budget, "--jobs", jobs, "-o", run))
    return json.loads((run / "summary.json").read_text(encoding="utf-8"))["search_seconds"]


def _feature_seconds(pairs, jobs):
    return seconds(gpsearch("features", pairs, "-o", new_folder() / "table.csv", "--jobs", jobs))


def checks(figures):
    for one in figures:
        yield at_least(f"Two workers: {one['work']}", one["one"] / one["two"], TARGET, "x one")


def describe(figures):
    rows = [
        [
            one["work"],
            *(f"{one[key]:.1f}" for key in ("one", "two", "side_by_side")),
            f"{2 * one['one'] / one['side_by_side']:.2f}x",
        ]
        for one in figures
    ]
    header = ["Seconds", "`--jobs 1`", "`--jobs 2`", "Two `--jobs 1` at once", "The machine's limit"]
    return f"""{markdown_table(header, rows)}

- The limit is what two cores gain on separate jobs, which share only the caches and the memory.
- The search does the same work in each column. Its time is the loop's, with the workers' start.
- Features are timed as a whole process. Starting, reading and writing use one core. So does the vocabulary
  while workers are threads; from about 200,000 such pairs they are processes, and each describes its own."""
