"""The best conditions over the papers' own features, beside the published ones."""

import numpy as np

from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import TITLES
from benchmarks.accuracy.plan import Figures, Plan, rows_of
from benchmarks.section import markdown_table
from gpsearch.rules.papers import BUILT_IN
from gpsearch.sources.tables import concatenate, write_table

SEARCHES = {"relatedness": "`rel_t`, `rel_h`", "five": "The five"}
TOGETHER = "together"
MOST_PAIRS = 800
"""From each corpus, so that the large ones do not decide the rule for all."""
LEVEL = 0.05
RETUNED = [f"{name}-retuned" for name in BUILT_IN]


def measure(plan: Plan) -> Figures:
    study = plan.study(SEARCHES, plan.data(plan.corpora) | {TOGETHER: _pooled(plan)})
    tests = [
        {key: test[key] for key in ("data", "search", "against", "lead", "p_value")}
        for test in study.paired_tests
        if test["against"] in RETUNED and test["data"] != TOGETHER
    ]
    return {"search": plan.search("five"), "rows": rows_of(study), "paired_tests": tests}


def _pooled(plan: Plan) -> Figures:
    """The corpora are read with different options, so the study gets them as feature tables."""
    parts, paths = [], {name: plan.folder / f"{name}.csv" for name in (*plan.corpora, TOGETHER)}
    for name in plan.corpora:
        train, test = plan.tables(name, features=plan.search("five")["features"], ways=2)
        parts.append(train.take(np.sort(np.random.default_rng(0).permutation(len(train))[:MOST_PAIRS])))
        write_table(test, paths[name])
    write_table(concatenate(parts), paths[TOGETHER])
    return {"train": str(paths.pop(TOGETHER)), "test": [str(path) for path in paths.values()]}


def page(figures: Figures) -> str:
    rows, titles = figures["rows"], TITLES | {TOGETHER: "All together"}
    columns = {
        search: md.column(rows, search, "two_way_accuracy") for search in (*SEARCHES, *BUILT_IN, *RETUNED)
    }
    scores = [
        [
            titles[name],
            *(md.percent(columns[search][name]) for search in SEARCHES),
            *(
                " / ".join(md.percent(columns[it][name]) for it in pair)
                for pair in zip(BUILT_IN, RETUNED, strict=True)
            ),
        ]
        for name in columns["five"]
    ]
    formulas = [
        [titles[name], *(md.code(md.where(rows, data=name, search=it)[0]["formula"]) for it in SEARCHES)]
        for name in columns["five"]
    ]
    return md.blocks(
        "## Better conditions over the papers' features?",
        f"""The relatedness paper searched for conditions over `rel_t` and `rel_h`, and printed (2), (3) and
        (4). Here the search has those two features, or the papers' five, which add the three cosines;
        two-way, {md.budget(figures["search"])}. Each condition is given as printed / retuned. *All together*
        is one rule from up to {MOST_PAIRS} training pairs of each corpus, and its mean over the test
        sets.""",
        markdown_table(
            ["Corpus", *SEARCHES.values(), *(f"({it.removeprefix('dirrel-')})" for it in BUILT_IN)], scores
        ),
        *(_verdict(search, columns, figures["paired_tests"]) for search in SEARCHES),
        md.folded("The conditions found", markdown_table(["Corpus", *SEARCHES.values()], formulas)),
    )


def _verdict(search: str, columns: dict[str, md.Column], tests: list[md.Row]) -> str:
    best = {name: max(columns[it][name] for it in RETUNED) for name in columns[search]}
    corpora = [name for name in best if name != TOGETHER]
    closest = [min(md.where(tests, data=name, search=search), key=lambda it: it["lead"]) for name in corpora]
    better = [it["data"] for it in closest if it["lead"] > 0 and it["p_value"] < LEVEL]
    return f"""Over {SEARCHES[search].lower()}, corpora where the rule is no better than the best retuned
        condition: {md.listed(it["data"] for it in closest if it["lead"] <= 0)}. Corpora where it is better at
        p < {LEVEL} by McNemar's test: {md.listed(better)}. All together, the difference is
        {md.lead(columns[search], best, [TOGETHER])} points."""
