"""Formulas a second on one core, ours beside the peers'."""

import time
from statistics import fmean, median

from benchmarks.inputs import table_of
from benchmarks.section import at_least, markdown_table
from gpsearch.api.priors import priors_of
from gpsearch.features.catalogue import feature_info
from gpsearch.parallel.workers import Workers
from gpsearch.search.islands.epoch import SHAPES
from gpsearch.search.islands.island import Work
from gpsearch.search.islands.rounds import Archipelago, new_archipelago, play_round, round_length
from gpsearch.search.precompiling import compile_breeding, compile_scoring
from gpsearch.search.settings import SearchSettings
from gpsearch.search.task import new_task
from gpsearch.search.toolbox import default_toolbox

TITLE = "Search rate"
TARGETS = {800: 4.5, 50_000: 8}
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

    seconds, seeds = (1.5, range(1)) if quick else (3, range(3))
    formulas = round(seconds * 2e8 / (len(table) + 1000))
    size = _our_rate(table, seconds, 0)["size"] - COMPARISON_NODES
    candidates = OPERON_SETTINGS[1:2] if quick else OPERON_SETTINGS
    trials = [_matched_operon(table, formulas // 2, size, settings, 0) for settings in candidates]
    # A setting that is fast only because its formulas stayed small is not the best at this size.
    merits = [(abs(trial["size"] / size - 1) <= 2 * SIZE_TOLERANCE, trial["rate"]) for trial in trials]
    best = candidates[merits.index(max(merits))]
    ours, theirs = [], []
    for seed in seeds:  # in turns, so that a drift in the machine's speed meets both
        ours.append(_our_rate(table, seconds, seed))
        theirs.append(_matched_operon(table, formulas, ours[-1]["size"] - COMPARISON_NODES, best, seed))
    slow_formulas = min(formulas // 3, 1000 if quick else 5000)
    return {
        "rows": len(table),
        "features": len(table.names),
        "gpsearch": _middle(ours),
        "pyoperon": _middle(theirs),
        "pyoperon_trials": trials,
        "geppy": geppy_rate(table, slow_formulas, size),
        "gplearn": gplearn_rate(table, slow_formulas, size),
    }


def _our_rate(table, seconds, seed):
    """The default search's rounds, with every row on every island but those that leave out a fold."""
    settings = SearchSettings(seed, max_rows=len(table))
    task = new_task(table, settings, priors_of(table, feature_info(table.names, table.settings)))
    compile_breeding()
    compile_scoring()
    state, work, began = new_archipelago(task), Work(), time.process_time()
    with Workers(1, [task]) as workers:
        while time.process_time() - began < seconds:
            generations = round_length(task, state.rounds)
            islands, works = zip(
                *play_round(task, state, generations, default_toolbox(), workers), strict=True
            )
            state, work = Archipelago(islands, state.rounds + 1), sum(works, work)
    whole_formulas = work.rows / len(table)
    return {"rate": whole_formulas / (time.process_time() - began), "size": work.nodes / work.formulas}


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
        "gpsearch": "gpsearch, default settings",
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
- gpsearch and pyoperon have the same operators: `+ - * / min max abs sqrt log exp` and the square.
- gpsearch fits each formula's weights by least squares over every row, as pyoperon fits a scale and an
  offset. Sums that a child shares with its parent are reused. The best eighth of a population also gets its
  exact loss.
- Repeats, invalid and oversized formulas do not count. A formula on an island that leaves out a fold counts
  as four fifths of one. The limit of 20,000 rows for an island is lifted here.
- Time is the CPU time of the evolution loop, without set-up, compilation or the final choice of model.
  gpsearch and pyoperon take turns; each figure is the median of {len(figures[0]["gpsearch"]["runs"])} seeds.
- Sizes are measured over each run. gpsearch's include {COMPARISON_NODES} nodes, on average, for comparisons
  and thresholds, so pyoperon's size limit is moved until its mean is near ours less that.
- pyoperon has no local search, and the fastest of {len(figures[0]["pyoperon_trials"])} settings:
  {chosen}."""
