"""The default search on each corpus."""

from dataclasses import replace
from statistics import fmean

from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import FIRST_RELEASE, HELD_OUT, TITLES
from benchmarks.accuracy.plan import Figures, Plan, rows_of
from benchmarks.section import markdown_table
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.storage import save_rule


def measure(plan: Plan) -> Figures:
    study = plan.study(["default"], plan.data(plan.corpora))
    (plan.output / "rules").mkdir(exist_ok=True)
    for name in plan.corpora:
        save_rule(replace(study.rule(name), name=TITLES[name]), plan.output / "rules" / f"{name}.json")
    return {"search": plan.search("default"), "rows": rows_of(study)}


def page(figures: Figures) -> str:
    rows = figures["rows"]
    ours, runs = md.column(rows, "default"), md.where(rows, search="default")
    shown = md.where(runs, shown=True)
    columns = {
        "Evolved": ours,
        "First release": FIRST_RELEASE,
        "Evolved, two-way": md.column(rows, "default", "two_way_accuracy"),
        "Best condition, printed": _best_condition(rows, ""),
        "Best condition, retuned": _best_condition(rows, "-retuned"),
    }
    return md.blocks(
        "## Evolved rules",
        f"""The default search on each training set alone, {md.budget(figures["search"])}. *First release* is
        commit 798cf80 with its defaults. Three-way corpora
        ({md.listed(it["data"] for it in shown if it["ways"] == 3)}) are also scored two-way, which is all
        that the [relatedness paper's conditions](../../docs/papers.md) can answer. Of its three conditions,
        the best on each test set is given.""",
        md.percent_table(columns),
        f"""The mean differs from the first release's by {md.lead(ours, FIRST_RELEASE)} points. Corpora more
        than a standard error below it: {md.listed(md.clearly_below(ours, FIRST_RELEASE, runs))}.
        {_carry_over(ours)}""",
        "### The rules and their estimates",
        f"""Each corpus's rule is chosen among the seeds [without its test score](../../docs/study.md). A run
        prints an estimate of its accuracy, from training data alone. Its 95% interval holds the test accuracy
        for {_covered(shown)} rules below, and for {_covered(runs)} runs. Calibration error is the mean gap
        between a rule's probabilities and the rates observed; over all runs it is
        {fmean(it["calibration_error"] for it in runs):.3f}. [The list of features](../../docs/features.md)
        defines each term.""",
        markdown_table(["Corpus", "Test", "Estimate", "Calibration error", "Rule"], map(_rule_row, shown)),
    )


def _best_condition(rows: list[md.Row], suffix: str) -> md.Column:
    columns = [md.column(rows, name + suffix, "two_way_accuracy") for name in BUILT_IN]
    return {name: max(it[name] for it in columns) for name in columns[0]}


def _carry_over(ours: md.Column) -> str:
    held_out, design = [it for it in ours if it in HELD_OUT], [it for it in ours if it not in HELD_OUT]
    if not (held_out and design):
        return ""
    changes = md.listed(f"{md.lead(ours, FIRST_RELEASE, [it])} on {TITLES[it]}" for it in held_out)
    return f"""Features and defaults were chosen on the training sets of {len(design)} corpora, where the mean
        change is {md.lead(ours, FIRST_RELEASE, design)}. On those kept out of all design work, it is
        {changes}."""


def _covered(runs: list[md.Row]) -> str:
    holding = sum(it["estimate_low"] <= it["accuracy"] <= it["estimate_high"] for it in runs)
    return f"{holding} of the {len(runs)}"


def _rule_row(run: md.Row) -> list[str]:
    return [
        f"[{TITLES[run['data']]}](rules/{run['data']}.json)",
        md.percent(run["accuracy"]),
        md.with_interval(run["estimate"], run["estimate_low"], run["estimate_high"]),
        f"{run['calibration_error']:.3f}",
        md.code(run["formula"]),
    ]
