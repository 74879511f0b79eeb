"""Formulas a second on one core, ours beside the peers'."""

import time
from statistics import fmean, median

from benchmarks.inputs import table_of
from benchmarks.section import at_least, markdown_table
from gpsearch.runs.run import search
from gpsearch.search.islands.epoch import SHAPES
from gpsearch.search.settings import Budget, SearchSettings

TITLE = "Search rate"
TARGETS = {800: 4, 50_000: 2.5}
OPERATORS = ("add", "sub", "mul", "min", "max", "damp", "abs", "square")
COMPARISON_NODES = round(fmean(3 * shape.comparisons - 1 for shape in SHAPES), 1)
"""Each comparison and its threshold, and an `and` or `or` in the epochs that have one."""
OPERON_SETTINGS = [
    {"population_size": population, "objectives": [objective]}
    for population, objective in ((100, "c2"), (300, "c2"), (1000, "c2"), (300, "r2"))
]
SIZE_TOLERANCE = 0.05
_MATCHING_TRIES = 4


def measure(quick):
    return [_measure_on(table_of(rows), quick) for rows in TARGETS]


def _measure_on(table, quick):
    from benchmarks.python_peers import geppy_rate, gplearn_rate

    seconds, seeds = (1.5, range(1)) if quick else (3, range(5))
    formulas = round(seconds * 2e8 / (len(table) + 1000))
    size = _our_rate(table, seconds, 0, fit_constants=False)["size"] - COMPARISON_NODES
    candidates = OPERON_SETTINGS[1:2] if quick else OPERON_SETTINGS
    trials = [_matched_operon(table, formulas // 2, size, settings, 0) for settings in candidates]
    # A setting that is fast only because its formulas stayed small is not the best at this size.
    merits = [(abs(trial["size"] / size - 1) <= 2 * SIZE_TOLERANCE, trial["rate"]) for trial in trials]
    best = candidates[merits.index(max(merits))]
    ours, theirs = [], []
    for seed in seeds:  # in turns, so that a drift in the machine's speed meets both
        ours.append(_our_rate(table, seconds, seed, fit_constants=False))
        theirs.append(_matched_operon(table, formulas, ours[-1]["size"] - COMPARISON_NODES, best, seed))
    slow_formulas = min(formulas // 3, 1000 if quick else 5000)
    return {
        "rows": len(table),
        "features": len(table.names),
        "gpsearch": _middle(ours),
        "fitting": _our_rate(table, seconds, 0, fit_constants=True),
        "pyoperon": _middle(theirs),
        "pyoperon_trials": trials,
        "geppy": geppy_rate(table, slow_formulas, size),
        "gplearn": gplearn_rate(table, slow_formulas, size),
    }


def _our_rate(table, seconds, seed, fit_constants):
    settings = SearchSettings(
        seed, fit_constants=fit_constants, islands=1, max_rows=len(table), operators=OPERATORS
    )
    wall, cpu = time.perf_counter(), time.process_time()
    summary = search(table, settings, Budget(seconds)).summary
    cpu_share = (time.process_time() - cpu) / (time.perf_counter() - wall)
    if summary.mean_rows != len(table):
        raise RuntimeError(f"Formulas were computed on {summary.mean_rows} rows, not on all {len(table)}.")
    return {"rate": summary.evaluations / (summary.search_seconds * cpu_share), "size": summary.mean_size}


def _matched_operon(table, formulas, size, settings, seed):
    """The run whose measured mean size is nearest to `size`, found by moving Operon's size limit."""
    from benchmarks import operon

    runs, limit = {}, round(size * 1.3)
    while limit not in runs and len(runs) < _MATCHING_TRIES:
        runs[limit] = run = operon.rate(table, formulas, limit, settings, seed)
        if abs(run["size"] / size - 1) <= SIZE_TOLERANCE:
            break
        limit = max(round(limit * size / run["size"]), 3)
    return min(runs.values(), key=lambda run: abs(run["size"] - size))


def _middle(runs):
    rates, sizes = ([run[name] for run in runs] for name in ("rate", "size"))
    return {"rate": median(rates), "size": fmean(sizes), "runs": runs}


def checks(figures):
    for one in figures:
        ratio = one["gpsearch"]["rate"] / one["pyoperon"]["rate"]
        check = at_least(f"Search, one core, {one['rows']:,} rows", ratio, TARGETS[one["rows"]], "x pyoperon")
        # Larger formulas than ours would slow pyoperon unfairly.
        is_fair = one["pyoperon"]["size"] <= (1 + SIZE_TOLERANCE) * (
            one["gpsearch"]["size"] - COMPARISON_NODES
        )
        yield (
            check
            if is_fair
            else check._replace(measured=f"{check.measured}, at unmatched sizes", is_met=False)
        )


def describe(figures):
    names = {
        "gpsearch": "gpsearch, constants evolved",
        "fitting": "gpsearch as by default: weights fitted for every formula",
        **{peer: peer for peer in ("pyoperon", "geppy", "gplearn")},
    }
    header = [cell for one in figures for cell in (f"Formulas/s, {one['rows']:,} rows", "Mean size")]
    rows = [
        [name, *(cell for one in figures for cell in (f"{one[key]['rate']:,.0f}", f"{one[key]['size']:.1f}"))]
        for key, name in names.items()
    ]
    chosen = "; ".join(
        f"population {run['population_size']} and `{run['objectives'][0]}` on {one['rows']:,} rows"
        for one in figures
        for run in one["pyoperon"]["runs"][:1]
    )
    return f"""{markdown_table(["", *header], rows)}

- The tables have {figures[0]["features"]} features: RTE-3 dev, and generated pairs of its kind.
- Operators are `+ - * min max abs`, square, and `a / (1 + abs(b))`, for which pyoperon has `aq`.
- Only formulas computed on every row count: gpsearch's cache hits do not. It runs one island here.
- Time is the CPU time of the evolution loop, without set-up, compilation or the final choice of model.
  gpsearch (constants evolved) and pyoperon take turns; each figure is the median
  of {len(figures[0]["gpsearch"]["runs"])} seeds.
- Sizes are measured over each run. gpsearch's include {COMPARISON_NODES} nodes, on average, for comparisons
  and thresholds, so pyoperon's size limit is moved until its mean is near ours less that.
- pyoperon has no local search, and the fastest of {len(figures[0]["pyoperon_trials"])} settings:
  {chosen}."""
