"""The first release's published rules, on today's features."""

from pathlib import Path

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import FIRST_RELEASE
from benchmarks.accuracy.plan import Figures, Plan

RULES = Path(__file__).parents[3] / "tests" / "released" / "format-1" / "published"


def measure(plan: Plan) -> Figures:
    names = plan.among(sorted(path.stem for path in RULES.glob("*.json")))
    scores = {name: gpsearch.score(plan.pairs(name)[1], RULES / f"{name}.json") for name in names}
    return {"accuracy": {name: it.rules[0].accuracy for name, it in scores.items()}}


def page(figures: Figures) -> str:
    return md.blocks(
        "## Stored rules after an upgrade",
        "The rules that were published with the first release, unchanged, on their test sets.",
        md.percent_table({"On today's features": figures["accuracy"], "As published": FIRST_RELEASE}),
    )
