"""The feature stage as a whole process, beside plain NLTK."""

import sys
from statistics import median

from benchmarks.inputs import pair_file, scratch
from benchmarks.processes import gpsearch, seconds
from benchmarks.section import at_least, at_most, markdown_table

TITLE = "Features"


def _our_seconds(pairs, features):
    return seconds(
        gpsearch("features", pairs, "-o", scratch("table.csv"), "--features", features, "--jobs", 1)
    )


def measure(quick):
    count, repeats = (2000, 1) if quick else (100_000, 3)
    pairs = pair_file("rte", count)
    baseline = [sys.executable, "-m", "benchmarks.features", "baseline", str(pairs), str(scratch("nltk.csv"))]

    def ours():
        return [{group: _our_seconds(pairs, group) for group in ("paper", "plain")} for _ in range(repeats)]

    before, nltk, after = ours(), seconds(baseline), ours()
    medians = {group: median(run[group] for run in before + after) for group in before[0]}
    return {"pairs": count, "repeats": 2 * repeats, "nltk": nltk, **medians}


def checks(figures):
    work = f"The papers' features, {figures['pairs']:,} pairs"
    yield at_least(work, figures["nltk"] / figures["paper"], 20, "x plain NLTK")
    yield at_most("The default features", figures["plain"] / figures["paper"], 4, "x the papers'")


def describe(figures):
    names = {
        "nltk": "Plain NLTK, the papers' five",
        "paper": "gpsearch, the papers' five",
        "plain": "gpsearch, the default features",
    }
    rows = [
        [name, f"{figures[key]:.2f}", f"{figures['pairs'] / figures[key]:,.0f}"]
        for key, name in names.items()
    ]
    return f"""{markdown_table(["", "Seconds", "Pairs/s"], rows)}

- Each is the wall time of a whole process on one core, from a TSV file of {figures["pairs"]:,} pairs to a CSV
  table. gpsearch's is the median of {figures["repeats"]} runs, half before NLTK's and half after.
- The pairs are distinct: RTE training pairs with 30% of their content words replaced by words drawn from
  English by frequency, so the vocabulary grows as that of real text does.
- Plain NLTK is the implementation that the tests hold ours against, with its per-word caches. It shares
  gpsearch's cleaner and tokeniser."""
