"""The time that gpsearch takes to reach the training accuracy that pyoperon has after 10 seconds."""

import time
from statistics import median

from benchmarks.inputs import SICK_TRAIN, corpus_table, planted
from benchmarks.rate import OPERATORS
from benchmarks.section import Check, markdown_table
from gpsearch.runs.run import search
from gpsearch.search.settings import DEFAULT_MAX_SIZE, Budget, SearchSettings

TITLE = "Time to pyoperon's fit"
PLANTED = (
    "0.4527 * rel_h^3 - rel_t",
    "rel_h * cos_syn_log - 0.6 * min(rel_t, cos_word) + abs(rel_t - rel_h)",
)
MAX_SIZE = DEFAULT_MAX_SIZE[2]
OPERON_SETTINGS = (
    {"population_size": 1000, "optimizer_iterations": 0},
    {"population_size": 200, "optimizer_iterations": 3},
    {"population_size": 500, "optimizer_iterations": 10, "local_search_probability": 0.1},
)
TARGET_SHARE = 0.5
BUDGET_SHARES = (0.025, 0.05, 0.1, 0.2, 0.47)
"""Of pyoperon's time."""
MODES = {"default": SearchSettings().islands, "one_island": 1}


def measure(quick):
    sick = corpus_table(SICK_TRAIN)
    tables = {"SICK": sick} | {f"Planted {n}": planted(sick, one) for n, one in enumerate(PLANTED, 1)}
    search(sick, SearchSettings(islands=1), Budget(generations=1))  # Loads the compiled code.
    seconds, seeds = (2, range(1)) if quick else (10, range(3))
    return [{"task": name, **_measure_on(table, seconds, seeds)} for name, table in tables.items()]


def _measure_on(table, seconds, seeds):
    from benchmarks.operon import accuracy_after

    trials = [accuracy_after(table, seconds, MAX_SIZE, settings, seeds[0]) for settings in OPERON_SETTINGS]
    best = OPERON_SETTINGS[trials.index(max(trials))]
    theirs = [max(trials), *(accuracy_after(table, seconds, MAX_SIZE, best, seed) for seed in seeds[1:])]
    ours = {
        mode: [
            _race(
                table,
                SearchSettings(seed, max_size=MAX_SIZE, islands=islands, operators=OPERATORS),
                median(theirs),
                seconds,
            )
            for seed in seeds
        ]
        for mode, islands in MODES.items()
    }
    return {"seconds": seconds, "trials": trials, "settings": best, "pyoperon": theirs, **ours}


def _race(table, settings, goal, their_seconds):
    """The first of ever longer fresh searches to reach the goal, or else the last."""
    for share in BUDGET_SHARES:
        began = time.process_time()
        front = search(table, settings, Budget(share * their_seconds)).front
        seconds, accuracy = time.process_time() - began, max(entry.training for entry in front)
        if accuracy >= goal:
            break
    return {"seconds": seconds, "accuracy": accuracy, "reached": accuracy >= goal}


def _median_run(runs):
    def lateness(run):
        return (0, run["seconds"]) if run["reached"] else (1, -run["accuracy"])

    return sorted(runs, key=lateness)[len(runs) // 2]


def _told(run):
    return f"{'' if run['reached'] else 'not reached: '}{run['accuracy']:.2%} in {run['seconds']:.2f} s"


def checks(figures):
    for one in figures:
        run, limit = _median_run(one["default"]), TARGET_SHARE * one["seconds"]
        yield Check(
            f"Time to pyoperon's fit after {one['seconds']} s, {one['task']}",
            f"at most {limit:g} s",
            f"{run['seconds']:.2f} s" if run["reached"] else "not reached",
            run["reached"] and run["seconds"] <= limit,
        )


def describe(figures):
    header = ["", f"pyoperon after {figures[0]['seconds']} s", "Its population, fitting steps"]
    rows = [
        [
            one["task"],
            f"{median(one['pyoperon']):.2%}",
            f"{one['settings']['population_size']}, {one['settings']['optimizer_iterations']}",
            *(_told(_median_run(one[mode])) for mode in MODES),
        ]
        for one in figures
    ]
    return f"""{markdown_table([*header, "gpsearch, default", "gpsearch, `--islands 1`"], rows)}

- The fit is training accuracy on SICK's training pairs, two-way; each figure is the median of
  {len(figures[0]["pyoperon"])} seeds. Each side has one core, {MAX_SIZE} nodes and the operators above.
- The planted labels say whether an expression of the same features is above its median:
  {" and ".join(f"`{expression}`" for expression in PLANTED)}.
- pyoperon minimises squared error, with the best of {len(OPERON_SETTINGS)} settings for each task. Its fit is
  that of the best formula in its last population, at the best threshold.
- gpsearch's is that of the best rule on its front. Its time is the CPU time of a whole `search` call: the
  first of a series of longer and longer ones that reaches the fit.
- By default most of gpsearch's time goes to cross-validation, which pyoperon does not do.
  One island does none."""
