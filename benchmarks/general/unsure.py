"""The section of the results page on passing the pairs that `general` is unsure of to `general-nli`."""

import os
from contextvars import Context
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time
from unittest.mock import patch

from sklearn.metrics import balanced_accuracy_score

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.plan import Figures, Plan
from benchmarks.general.training import GENERAL, GENERAL_NLI, balanced_sample, two_way
from benchmarks.section import markdown_table
from gpsearch import Pairs
from gpsearch.features.nli.cache import FOLDER_VARIABLE

LEAST_CHANCES = (0.6, 0.7, 0.8, 0.9)
TIMED_PER_LABEL = 20
QUICK_PER_LABEL = 5
CORPORA = tuple(name for name in GENERAL_NLI.corpora if name != "wice")
"""The model's time on WiCE's long texts would swamp a mean."""


def measure(plan: Plan) -> Figures:
    tests = {name: two_way(plan.pairs(name)[1]) for name in plan.among(CORPORA)}
    if plan.quick:
        tests = {name: balanced_sample(test, QUICK_PER_LABEL) for name, test in tests.items()}
    timed_per_label = QUICK_PER_LABEL if plan.quick else TIMED_PER_LABEL
    rows = []
    for name, test in tests.items():
        sample = balanced_sample(test, timed_per_label)
        first, second = (_seconds_per_pair(recipe.name, sample) for recipe in (GENERAL, GENERAL_NLI))
        ways = {"general": (gpsearch.predict(GENERAL.name, test), 0.0, first)}
        for chance in LEAST_CHANCES:
            found = gpsearch.predict(GENERAL.name, test, unsure=chance, fallback=GENERAL_NLI.name)
            share = float(found.unsure.mean())
            ways[f"--unsure {chance}"] = (found, share, first + share * second)
        ways["general-nli"] = (gpsearch.predict(GENERAL_NLI.name, test), 1.0, second)
        for way, (found, share, seconds) in ways.items():
            balanced = float(balanced_accuracy_score(test.labels, found.labels))
            rows.append({"data": name, "way": way, "share": share, "balanced": balanced, "seconds": seconds})
    return {"timed_pairs": 2 * timed_per_label, "rows": rows}


def _seconds_per_pair(rule: str, pairs: Pairs) -> float:
    """With the model loaded, but none of its results cached. An empty context has no store of features."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, {FOLDER_VARIABLE: folder}):
        Context().run(gpsearch.predict, rule, ("The model is loaded.", "The model is ready."))
        began = process_time()
        Context().run(gpsearch.predict, rule, pairs)
        return (process_time() - began) / len(pairs)


def page(figures: Figures) -> str:
    rows, table = figures["rows"], []
    for way in dict.fromkeys(row["way"] for row in rows):
        own = md.where(rows, way=way)
        share, balanced, seconds = (
            fmean(row[key] for row in own) for key in ("share", "balanced", "seconds")
        )
        table.append([md.code(way), md.percent(share), md.percent(balanced), f"{1000 * seconds:.1f}"])
    return md.blocks(
        "## Passing unsure pairs to the model",
        f"""`predict general --unsure P --fallback general-nli` runs the model only where the chance of
        `general`'s verdict is below P. The first and last rows are each rule alone. Figures are means over
        the test sets of {md.listed(dict.fromkeys(row["data"] for row in rows))}.""",
        markdown_table(["Decided by", "Sent to the model, %", "Balanced accuracy", "CPU ms a pair"], table),
        f"""The times are estimates. Each rule was timed on {figures["timed_pairs"]} pairs of each corpus,
        with the model loaded and none of its results cached, and the model's time is scaled by the share
        sent on.""",
    )
