"""Whether the printed estimate stays at chance when there is nothing to learn."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from benchmarks.accuracy.plan import Figures, Goal, Job, Page, Plan, Runs, Section, key
from benchmarks.accuracy.searching import estimate_text, search_job
from benchmarks.section import markdown_table

SECONDS = 5
SEEDS = 20
LEAST_COVERED = 17
CHANCE = 0.5


def jobs(plan: Plan) -> Iterator[Job]:
    train, _ = plan.corpora.split("RTE-3")
    for seed in plan.repeats(SEEDS):
        noise = replace(train, labels=np.random.default_rng(seed).permutation(train.labels))
        yield search_job(key(seed), noise, None, plan.seconds(SECONDS), seed=seed)


def covers_chance(run: Figures) -> bool:
    return run["estimate"] is not None and run["estimate"]["low"] <= CHANCE <= run["estimate"]["high"]


def page(results: Mapping[str, Runs]) -> Page:
    runs = list(results["shuffled"].values())
    covered = sum(map(covers_chance, runs))
    rows = [
        [run["seed"], estimate_text(run), "yes" if covers_chance(run) else "no", run["size"]] for run in runs
    ]
    blocks = [
        f"RTE-3 dev, with its labels shuffled anew for each seed; {SECONDS} s each.",
        markdown_table(["Seed", "Printed estimate (95% interval)", "Covers 50%", "Size"], rows),
    ]
    wanted = f"Shuffled labels: the interval covers chance in {LEAST_COVERED} of {SEEDS} seeds or more"
    return Page(blocks, [Goal(wanted, f"{covered} of {len(runs)}", covered >= LEAST_COVERED)])


SECTION = Section("shuffled", "Shuffled labels", jobs, page)
