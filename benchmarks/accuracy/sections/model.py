"""Rules that may use an NLI model, beside that model alone."""

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import CORPORA, TITLES
from benchmarks.accuracy.plan import Figures, Plan, rows_of
from benchmarks.section import markdown_table
from gpsearch.labels import ways_of

SEEN_BY_MODELS = ("csnli", "mnli")
RTE = ("rte1", "rte2", "rte3")
ALONE = {
    2: "nli_entailment > 0",
    3: "if nli_contradiction > 0 then contradiction else if nli_entailment > 0 then entailment else unknown",
}


def measure(plan: Plan) -> Figures:
    names, search = plan.among([it for it in CORPORA if it not in SEEN_BY_MODELS]), plan.search("model")
    rows = md.where(rows_of(plan.study(["model"], plan.data(names))), search="model")
    settings = gpsearch.FeatureSettings(model=search["model"])
    for name in names:
        train, test = plan.tables(name, settings=settings)
        rule = gpsearch.retune(ALONE[ways_of(train.labels)], train)
        accuracy = gpsearch.score(test, rule).rules[0].accuracy
        rows.append({"data": name, "search": "alone", "accuracy": accuracy, "formula": str(rule)})
    return {"search": search, "rows": rows}


def page(figures: Figures) -> str:
    rows, runs = figures["rows"], md.where(figures["rows"], search="model")
    ours, alone = md.column(rows, "model"), md.column(rows, "alone")
    missing = [name for name in CORPORA if name not in (*ours, *SEEN_BY_MODELS)]
    on_rte = (
        f"The rules' mean on RTE-1, 2 and 3 is {md.percent(sum(ours.get(it, 0) for it in RTE) / len(RTE))}."
    )
    formulas = [[TITLES[it["data"]], md.code(it["formula"])] for it in md.where(runs, shown=True)]
    return md.blocks(
        "## With an NLI model",
        f"""The search also gets the log-odds of `{figures["search"]["model"]}`;
        {md.budget(figures["search"])}. The model alone has its threshold refitted on the same training set,
        or two thresholds where the corpus is three-way. {md.listed(SEEN_BY_MODELS)} are left out, because
        such models are trained on SNLI and MultiNLI.
        {f"Not measured: {md.listed(missing)}." if missing else ""}""",
        md.percent_table({"Evolved": ours, "Model alone": alone}),
        f"""The mean difference is {md.lead(ours, alone)} points. Corpora more than a standard error below the
        model: {md.listed(md.clearly_below(ours, alone, runs))}.
        {on_rte if ours.keys() >= set(RTE) else ""}""",
        md.folded("The rules", markdown_table(["Corpus", "Rule"], formulas)),
    )
