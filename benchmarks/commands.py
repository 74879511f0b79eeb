"""Every other command, and the Python API, on small, large, long and wide inputs."""

import logging
import time
from dataclasses import replace

import numpy as np

import gpsearch as api
from benchmarks.features import SHARED, generate_pairs, write_pairs
from benchmarks.inputs import RTE3_DEV, corpus_table, pair_file, planted, scratch
from benchmarks.processes import gpsearch, new_folder, seconds
from benchmarks.section import markdown_table
from benchmarks.startup import PAIR, RICH_RULE
from gpsearch.sources.tables import write_table

TITLE = "Other commands and the Python API"
GENERATIONS = 12
PAIRS_IN_A_LONG_ONE = 400


def measure(quick):
    large, long, wide = (5000, 3, 100) if quick else (100_000, 100, 2000)
    long_pairs = _long_pairs(long)
    write_pairs(long_pairs, scratch("long.tsv"))
    write_table(_wide_table(wide), scratch("wide.csv"))
    length = round(np.mean([len(text) for text in long_pairs.texts]), -3)
    inputs = {
        "800 pairs": (RTE3_DEV, PAIR),
        f"{large:,} pairs": (pair_file("rte", large), None),
        f"{long} texts of {length:,.0f} characters": (
            scratch("long.tsv"),
            (long_pairs.texts[0], long_pairs.hypotheses[0]),
        ),
        f"Table of 800 x {wide:,}": (scratch("wide.csv"), None),
    }
    logging.getLogger("gpsearch").setLevel(logging.ERROR)  # Scoring the training pairs is no news here.
    _time_api(RTE3_DEV, PAIR)  # Imports everything.
    wordnet = SHARED / "nltk_data" / "corpora" / "wordnet.zip"
    alone = {"demo": ["demo"], "compile-wordnet": ["compile-wordnet", wordnet, "-o", scratch("wordnet.npz")]}
    return {
        "commands": {name: _time_commands(*given) for name, given in inputs.items()},
        "api": {name: _time_api(*given) for name, given in inputs.items()},
        "alone": {name: seconds(gpsearch(*one)) for name, one in alone.items() if not quick},
    }


def _long_pairs(count):
    pairs, step = generate_pairs("rte", count * PAIRS_IN_A_LONG_ONE), PAIRS_IN_A_LONG_ONE
    texts, hypotheses = (
        [" ".join(side[start : start + step]) for start in range(0, len(side), step)]
        for side in (pairs.texts, pairs.hypotheses)
    )
    labels = [("entailment", "not_entailment")[number % 2] for number in range(count)]
    return api.Pairs(pairs.ids[:count], texts, hypotheses, labels)


def _wide_table(columns):
    table = corpus_table(RTE3_DEV)
    values = np.random.default_rng(0).random((len(table), columns)).round(6)
    names = tuple(f"x{number}" for number in range(columns))
    return planted(replace(table, names=names, values=values, settings=None), "x1 * x2 - x3")


def _is_table(data):
    return data.suffix == ".csv"


def _time_commands(data, pair):
    run, table = new_folder(), data if _is_table(data) else scratch("table.csv")
    commands = {
        "features": not _is_table(data) and [data, "-o", table],
        "evolve": [table, "--generations", GENERATIONS, "-o", run],
        "resume": [run, "--generations", GENERATIONS],
        "front": [run],
        "report": [run],
        "score": [table, "--rule", run],
        "predict": [run, data, "-o", scratch("predictions.csv")],
        "retune": [run, table, "-o", scratch("rule.json")],
        "export": [run, "--to", "python"],
        "ablate": not _is_table(data) and [data],
        "explain": pair and [RICH_RULE, *pair],
    }
    return {name: seconds(gpsearch(name, *arguments)) for name, arguments in commands.items() if arguments}


def _time_api(data, pair):
    times = {}

    def timed(name, function, *arguments, **keywords):
        began = time.perf_counter()
        result = function(*arguments, **keywords)
        times[name] = time.perf_counter() - began
        return result

    table = timed("read", api.read, data)
    if not _is_table(data):
        table = timed("compute_features", api.compute_features, table)
    rule = timed("evolve", api.evolve, table, generations=GENERATIONS).rule
    timed("score", api.score, table, [rule])
    timed("predict", api.predict, rule, table)
    timed("export", api.export, rule, "sql")
    if pair:
        timed("explain", api.explain, RICH_RULE, *pair)
    model = api.ConditionClassifier(generations=GENERATIONS, random_state=0)
    timed("ConditionClassifier.fit", model.fit, table.values, table.labels)
    timed("ConditionClassifier.predict", model.predict, table.values)
    return times


def checks(figures):
    return ()


def describe(figures):
    alone = "".join(f" `{name}` takes {value:.1f} s." for name, value in figures["alone"].items())
    return f"""Seconds for a whole process, on every core.{alone}

{_grid("Command", figures["commands"], 2)}

Seconds for a call, on one core, in a process that has already imported what it needs.

{_grid("Function", figures["api"], 3)}

- Searches run {GENERATIONS} generations. `predict` (the command), `ablate` and `explain` start from the
  sentences; the others that take data start from the feature table."""


def _grid(corner, inputs, decimals):
    rows = [
        [f"`{name}`", *(f"{times[name]:.{decimals}f}" if name in times else "" for times in inputs.values())]
        for name in next(iter(inputs.values()))
    ]
    return markdown_table([corner, *inputs], rows)
