"""The section of the results page on adapting `general` to a few labels."""

from dataclasses import replace
from statistics import fmean

import numpy as np

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import HELD_OUT
from benchmarks.accuracy.plan import Figures, Plan
from benchmarks.general.ready_made import HARD_PAIRS, left_out_rules
from benchmarks.general.training import GENERAL
from benchmarks.section import markdown_table
from gpsearch import Rule, Table
from gpsearch.labels import ENTAILMENT

LABELS = (20, 40, 80, 160, 320)
DRAWS = 5
GENERATIONS = 100
LEAST_OF_A_CLASS = 2
WAYS = {
    "as it is": "`general` as it is",
    "retune": "`retune general`",
    "fresh": "`evolve`",
    "start": "`evolve --start general`",
}


def measure(plan: Plan) -> Figures:
    counts, draws, generations = (LABELS[:1], 1, 1) if plan.quick else (LABELS, DRAWS, GENERATIONS)
    hard, runs = gpsearch.compute_features(HARD_PAIRS), {}
    for name, start in left_out_rules(GENERAL, plan).items():
        train, test = plan.tables(name, ways=2)
        for count in counts:
            for draw in range(draws):
                runs[name, count, draw] = (_drawn(train, count, draw), test, hard, start, generations)
    rows = [
        {"data": name, "labels": count, "draw": draw, "way": way, **figures}
        for (name, count, draw), ways in plan.run(_adapted, runs).items()
        for way, figures in ways.items()
    ]
    return {"draws": draws, "generations": generations, "rows": rows}


def _drawn(train: Table, count: int, draw: int) -> Table:
    rng = np.random.default_rng([count, draw])
    while True:
        sample = train.take(rng.choice(len(train), count, replace=False))
        if LEAST_OF_A_CLASS <= (sample.labels == ENTAILMENT).sum() <= count - LEAST_OF_A_CLASS:
            return sample


def _adapted(train: Table, test: Table, hard: Table, start: Rule, generations: int) -> Figures:
    start = replace(start, training_pairs=b"")  # as it ships
    rules = {
        "as it is": start,
        "retune": gpsearch.retune(start, train),
        "fresh": gpsearch.evolve(train, generations=generations).rule,
        "start": gpsearch.evolve(train, generations=generations, start=start).rule,
    }
    return {
        way: {"accuracy": _accuracy(rule, test), "hard_pairs": _accuracy(rule, hard)}
        for way, rule in rules.items()
    }


def _accuracy(rule: Rule, table: Table) -> float:
    return round(float(np.mean(gpsearch.predict(rule, table).labels == table.labels)), 4)


def page(figures: Figures) -> str:
    rows = figures["rows"]
    counts = dict.fromkeys(row["labels"] for row in rows)
    held_out = [row for row in rows if row["data"] in HELD_OUT]

    def table(own: list[Figures], key: str) -> str:
        return markdown_table(
            ["Labels", *map(str, counts)],
            [
                [
                    title,
                    *(md.percent(fmean(it[key] for it in md.where(own, way=way, labels=n))) for n in counts),
                ]
                for way, title in WAYS.items()
            ],
        )

    return md.blocks(
        "## Adapting `general` to a few labels",
        f"""Pairs are drawn at random from a training set, {figures["draws"]} times for each number of labels,
        and a search gets {figures["generations"]} generations. In place of `general` stands the rule that was
        evolved without that corpus. The figures are two-way accuracy, averaged over the draws and the test
        sets.""",
        table(rows, "accuracy"),
        """The share of the [hard pairs](#hard-pairs) that the same rules get right shows what they still know
        of negation, numbers and roles:""",
        table(rows, "hard_pairs"),
        *([md.folded(f"{md.listed(HELD_OUT)} alone", table(held_out, "accuracy"))] if held_out else []),
    )
