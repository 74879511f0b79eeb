"""The printed estimate where it is easiest to fool: on shuffled labels, and on rare positives."""

from dataclasses import asdict, replace

import numpy as np

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.plan import Figures, Plan
from benchmarks.section import markdown_table
from gpsearch import Table
from gpsearch.labels import ENTAILMENT

SHUFFLES, SHUFFLED_TIME = 20, "2s"
RARE_SEEDS, RARE_TIME = 3, "5s"
SHARE, METRIC = 0.05, "recall@0.8"
CHANCE = 0.5


def measure(plan: Plan) -> Figures:
    shuffles, seeds = (range(1 if plan.quick else count) for count in (SHUFFLES, RARE_SEEDS))
    seconds = {"shuffled": plan.seconds(SHUFFLED_TIME), "rare": plan.seconds(RARE_TIME)}
    train, _ = plan.tables("rte3")
    rare = [with_rare_positives(table) for table in plan.tables("sick", ways=2)]
    shuffled = plan.run(_shuffled, {("shuffled", it): (train, seconds["shuffled"], it) for it in shuffles})
    recalled = plan.run(_rare, {("rare", it): (*rare, seconds["rare"], it) for it in seeds})
    return {"seconds": seconds, "shuffled": [*shuffled.values()], "rare": [*recalled.values()]}


def with_rare_positives(table: Table) -> Table:
    """Every negative, and just enough entailments to make up `SHARE`."""
    kept = table.labels != ENTAILMENT
    wanted = round(kept.sum() * SHARE / (1 - SHARE))
    kept[np.random.default_rng(0).choice(np.flatnonzero(~kept), wanted, replace=False)] = True
    return table.take(kept)


def _shuffled(train: Table, seconds: float, seed: int) -> Figures:
    noise = replace(train, labels=np.random.default_rng(seed).permutation(train.labels))
    run = gpsearch.evolve(noise, time=seconds, seed=seed)
    return {"seed": seed, "formula": str(run.rule), **asdict(run.estimate)}


def _rare(train: Table, test: Table, seconds: float, seed: int) -> Figures:
    run = gpsearch.evolve(train, time=seconds, seed=seed, metric=METRIC)
    confusion = gpsearch.score(test, run.rule).rules[0].confusion
    scores = {"positives": confusion.support(ENTAILMENT), **confusion.headline()}
    return {"seed": seed, "formula": str(run.rule), "estimate": asdict(run.estimate), **scores}


def page(figures: Figures) -> str:
    shuffled, rare, seconds = figures["shuffled"], figures["rare"], figures["seconds"]
    rows = [
        [
            run["seed"],
            md.with_interval(*precision) if (precision := run["estimate"]["precision"]) else "none",
            *map(md.percent, (run["precision"], run["estimate"]["quality"], run["recall"])),
        ]
        for run in rare
    ]
    return md.blocks(
        "## Shuffled labels and rare positives",
        f"""With RTE-3's training labels shuffled there is nothing to learn. In searches of
        {md.duration(seconds["shuffled"])}, the estimate's interval holds {CHANCE:.0%} for
        {sum(it["low"] <= CHANCE <= it["high"] for it in shuffled)} of {len(shuffled)} shuffles.""",
        f"""Below, `--metric {METRIC}` searches for {md.duration(seconds["rare"])} on two-way SICK, with
        entailments drawn down to {SHARE:.0%} of the pairs. That leaves {rare[0]["positives"]} in the test
        set, so the figures are noisy.""",
        markdown_table(
            ["Seed", "Estimated precision", "Test precision", "Estimated recall", "Test recall"], rows
        ),
    )
