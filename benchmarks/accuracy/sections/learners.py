"""Other learners on the default search's features."""

from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.peers import MOST_NODES, PEERS, peer_score
from benchmarks.accuracy.plan import Figures, Plan, rows_of


def measure(plan: Plan) -> Figures:
    search, study = plan.search("default"), plan.study(["default"], plan.data(plan.corpora))
    tables = {name: plan.tables(name) for name in plan.corpora}
    runs = {(name, peer): (peer, *tables[name], search["time"]) for peer in PEERS for name in tables}
    rows = [{"data": name, "search": peer, **it} for (name, peer), it in plan.run(peer_score, runs).items()]
    return {"search": search, "rows": [*md.where(rows_of(study), search="default"), *rows]}


def page(figures: Figures) -> str:
    ours, peers = md.column(figures["rows"], "default"), {it: md.column(figures["rows"], it) for it in PEERS}
    leads = md.listed(f"{md.lead(ours, theirs)} against {peer}" for peer, theirs in peers.items())
    return md.blocks(
        "## Other learners on the same features",
        md.percent_table({"gpsearch": ours, **peers}),
        f"In the mean, gpsearch is at {leads}.",
        f"""gpsearch is {md.budget(figures["search"])}, and the others ran once. Logistic regression's penalty
        and the forest's leaf size are tuned on the training set. gplearn and Operon get the same time,
        standardised features, formulas of up to {MOST_NODES} nodes and a fitted threshold; three-way, they
        find two formulas in half the time each. A weighted feature is one node in gpsearch and Operon, and
        three in gplearn. Their other settings are not tuned, while gpsearch's defaults were chosen on most of
        these training sets.""",
    )
