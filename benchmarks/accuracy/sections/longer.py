"""What a longer search buys on the corpora."""

from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.plan import Figures, Plan, rows_of

SEARCHES = ("default", "long")


def measure(plan: Plan) -> Figures:
    rows = rows_of(plan.study(SEARCHES, plan.data(plan.corpora)))
    return {
        **{it: plan.search(it) for it in SEARCHES},
        "rows": [it for it in rows if it["search"] in SEARCHES],
    }


def page(figures: Figures) -> str:
    short, long = (md.column(figures["rows"], search) for search in SEARCHES)
    same_seeds = [row for row in figures["rows"] if row["seed"] in figures["long"]["seeds"]]
    short_time, long_time = (md.duration(figures[search]["time"]) for search in SEARCHES)
    columns = {
        f"{short_time}, all seeds": short,
        f"{short_time}, same seed": (alike := md.column(same_seeds, "default")),
        long_time: long,
    }
    return md.blocks(
        "## A longer search",
        f"""Going from {md.budget(figures["default"])} to {md.budget(figures["long"])} changes the mean test
        accuracy by {md.lead(long, short)} points, or by {md.lead(long, alike)} against the same seed.""",
        md.folded("Each corpus", md.percent_table(columns)),
    )
