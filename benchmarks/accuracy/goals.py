"""The default search on each corpus, against its accuracy goal."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import gpsearch
from benchmarks.accuracy.corpora import NAMES
from benchmarks.accuracy.markdown import code, percent, with_interval
from benchmarks.accuracy.plan import Figures, Goal, Job, Page, Plan, Runs, Section, at_least, key, under
from benchmarks.accuracy.searching import estimate_text, median_run, search_job
from benchmarks.section import markdown_table
from gpsearch.rules.training import trained_on

SECONDS = 60
SEEDS = 5
ACCURACY = {"RTE-1": 0.60, "RTE-2": 0.63, "RTE-3": 0.70, "SICK": 0.85}
MOST_NODES = {2: 25, 3: 50}

_METHOD = f"""\
Default settings, {SECONDS} s and {SEEDS} seeds, trained on each training set alone. SICK is three-way, but
condition (4) is a two-way rule: compare it with the two-way column. The saved rule is that of the median
seed, which is chosen by test accuracy."""


def jobs(plan: Plan) -> Iterator[Job]:
    for name in NAMES:
        for seed in plan.repeats(SEEDS):
            yield search_job(key(name, seed), *plan.corpora.split(name), plan.seconds(SECONDS), seed=seed)


def save_rules(plan: Plan, runs: Runs, output: Path) -> None:
    for name in NAMES:
        rule = replace(gpsearch.load_rule(median_run(under(runs, name))["formula"]), name=name)
        train, _ = plan.corpora.split(name)
        gpsearch.export(trained_on(rule, train), "json", output / _rule_file(name))


def _rule_file(name: str) -> str:
    return f"rules/{name.lower().replace('-', '')}.json"


def page(results: Mapping[str, Runs]) -> Page:
    seeds = {name: under(results["goals"], name) for name in NAMES}
    medians = {name: median_run(runs) for name, runs in seeds.items()}
    summary = markdown_table(
        ["Test set", "Goal", "Median accuracy (95% interval)", "Two-way", "Condition (4)", "Saved rule"],
        [
            [
                *(name, percent(ACCURACY[name]), with_interval(run["accuracy"], *run["accuracy_interval"])),
                *(percent(run["two_way_accuracy"]), percent(run["conditions"]["dirrel-4"])),
                f"[seed {run['seed']}]({_rule_file(name)})",
            ]
            for name, run in medians.items()
        ],
    )
    every_seed = markdown_table(
        ["Test set", "Seed", "Accuracy", "Printed estimate", "Size", "Generations", "Rule"],
        [[name, *_seed_cells(run)] for name, runs in seeds.items() for run in runs],
    )
    goals = [
        Goal(
            f"{name}: median test accuracy of {percent(ACCURACY[name])} or more",
            f"{100 * run['accuracy']:.2f}",
            at_least(run["accuracy"], ACCURACY[name]),
        )
        for name, run in medians.items()
    ]
    for ways, most in MOST_NODES.items():
        largest = max(run["size"] for run in results["goals"].values() if run["ways"] == ways)
        goals.append(Goal(f"Size of a {ways}-way rule at most {most}", f"largest {largest}", largest <= most))
    return Page([_METHOD, summary, every_seed], goals)


def _seed_cells(run: Figures) -> list[object]:
    accuracy, generations = percent(run["accuracy"]), f"{run['generations']:,}"
    return [run["seed"], accuracy, estimate_text(run), run["size"], generations, code(run["formula"])]


SECTION = Section("goals", "Evolved rules on the test sets", jobs, page, save_rules)
