"""A corpus the size of SNLI, against a tenth of it."""

from benchmarks.inputs import pair_file, scratch
from benchmarks.processes import gpsearch, new_folder, seconds_and_memory
from benchmarks.section import at_most, markdown_table

TITLE = "Large corpora"
GENERATIONS = 24


def measure(quick):
    return [_measure_on(count) for count in ((1000, 10_000) if quick else (55_000, 550_000))]


def _measure_on(count):
    pairs, run = pair_file("short", count), new_folder()
    commands = {
        "features": gpsearch("features", pairs, "-o", scratch("table.csv")),
        "evolve": gpsearch("evolve", pairs, "--generations", GENERATIONS, "-o", run),
        "predict": gpsearch("predict", run, pairs, "-o", scratch("predictions.csv")),
    }
    return {"pairs": count, "commands": {name: seconds_and_memory(one) for name, one in commands.items()}}


def checks(figures):
    small, large = figures
    for name, cost in large["commands"].items():
        work = f"`{name}`, {large['pairs']:,} short pairs"
        growth = cost["seconds"] / large["pairs"] / (small["commands"][name]["seconds"] / small["pairs"])
        yield at_most(f"{work}: memory", cost["bytes"] / 1e9, 2, " GB")
        yield at_most(f"{work}: time a pair, against {small['pairs']:,}", growth, 1.3, "x")


def describe(figures):
    def cell(cost):
        return f"{cost['seconds']:.1f} s, {cost['bytes'] / 1e9:.2f} GB"

    rows = [
        [f"`{name}`", *(cell(one["commands"][name]) for one in figures)] for name in figures[0]["commands"]
    ]
    return f"""{markdown_table(["", *(f"{one['pairs']:,} pairs" for one in figures)], rows)}

- Each command starts from the pair file and uses every core. `evolve` runs {GENERATIONS} generations on the
  default features, three-way. The pairs are generated from SICK's.
- Memory is the peak of the resident sizes, summed over the command and its workers."""
