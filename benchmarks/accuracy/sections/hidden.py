"""Finding hidden inequalities again, beside Operon."""

from statistics import fmean

import gpsearch
from benchmarks.accuracy import inequalities
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.peers import MOST_NODES, OPERONS, peer_score
from benchmarks.accuracy.plan import Figures, Plan
from benchmarks.section import markdown_table
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import features_of

TIME = "10s"


def measure(plan: Plan) -> Figures:
    problems = dict([*inequalities.TUNING.items()][:2]) if plan.quick else inequalities.PUBLISHED
    seconds = {"long": plan.seconds(plan.long_inequalities), "short": plan.seconds(TIME)}
    ours = {(name, search): (problems[name], seconds[search]) for search in seconds for name in problems}
    theirs = {(name, peer): (peer, problems[name], seconds["short"]) for peer in OPERONS for name in problems}
    found = plan.run(_search, ours) | plan.run(_peer, theirs)
    rows = [{"data": name, "search": search, **it} for (name, search), it in found.items()]
    return {"problems": problems, "seconds": seconds, "rows": rows}


def _search(expression: str, seconds: float) -> Figures:
    train, test = inequalities.split(expression)
    rule = gpsearch.evolve(train, time=seconds).rule
    idle = sorted(set(features_of(rule)) - set(features_of(parse_rule(f"{expression} > 0"))))
    return {"accuracy": gpsearch.score(test, rule).rules[0].accuracy, "formula": str(rule), "idle": idle}


def _peer(peer: str, expression: str, seconds: float) -> Figures:
    return peer_score(peer, *inequalities.split(expression), seconds)


def page(figures: Figures) -> str:
    rows, problems = figures["rows"], figures["problems"]
    times = {search: md.duration(figures["seconds"][search]) for search in ("short", "long")}
    columns = {f"gpsearch, {time}": md.column(rows, search) for search, time in times.items()}
    columns |= {f"Operon, {peer}": md.column(rows, peer) for peer in OPERONS}
    error = {it: 1 - fmean(md.column(rows, it).values()) for it in ("short", *OPERONS)}
    ratios = md.listed(f"{error[peer] / error['short']:.1f} with {peer}" for peer in OPERONS)
    idle = md.listed(
        f"{sum(bool(it['idle']) for it in md.where(rows, search=search))} of {len(problems)} at {time}"
        for search, time in times.items()
    )
    found = [
        [it["data"], md.code(problems[it["data"]]), md.code(it["formula"])]
        for it in md.where(rows, search="long")
    ]
    return md.blocks(
        "## Hidden inequalities",
        f"""A row is positive where a hidden expression is above its median. The search gets
        {inequalities.TRAINING_ROWS:,} rows with {inequalities.FLIPPED:.0%} of the labels flipped, and
        {len(inequalities.COLUMNS)} columns, of which the expression leaves some idle. The figures are
        agreement with the true labels of {inequalities.TEST_ROWS:,} new rows, for one seed. No default was
        chosen on these problems. Operon has {times["short"]} and {MOST_NODES} nodes, fits its constants, and
        picks from its front by BIC; it regresses on the labels, and its threshold is then fitted.""",
        md.percent_table(columns, "Problem"),
        f"""At equal time, the ratio of Operon's errors to gpsearch's is {ratios}. Rules with an idle column:
        {idle}.""",
        md.folded(
            f"The rules found in {times['long']}", markdown_table(["Problem", "Hidden", "Found"], found)
        ),
    )
