"""Whether a longer search helps or harms on unseen data."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from benchmarks.accuracy.corpora import NAMES, RTE
from benchmarks.accuracy.markdown import code, percent, points
from benchmarks.accuracy.plan import Goal, Job, Page, Plan, Runs, Section, at_least, key, under
from benchmarks.accuracy.searching import search_job
from benchmarks.section import markdown_table

SHORT, LONG = "10 s", "10 min"
SHORT_SEEDS = 5
ALLOWED_FALL = 0.005


def jobs(plan: Plan) -> Iterator[Job]:
    budgets = {SHORT: (10, max(SHORT_SEEDS, plan.long_seeds)), LONG: (600, plan.long_seeds)}
    for name in NAMES:
        split = plan.corpora.split(name)
        for budget, (seconds, seeds) in budgets.items():
            for seed in plan.repeats(seeds):
                yield search_job(key(name, budget, seed), *split, plan.seconds(seconds), seed=seed)


def page(results: Mapping[str, Runs]) -> Page:
    runs = results["budget"]
    short_seeds, long_seeds = (len(under(runs, NAMES[0], budget)) for budget in (SHORT, LONG))

    def means(budget: str, seeds: int) -> dict[str, float]:
        return {name: fmean(run["accuracy"] for run in under(runs, name, budget)[:seeds]) for name in NAMES}

    long = means(LONG, long_seeds)
    shorts = {"same seeds": means(SHORT, long_seeds), "all seeds": means(SHORT, short_seeds)}
    columns = [*shorts.values(), long]
    rows = [[name, *(percent(column[name]) for column in columns), _range(runs, name)] for name in NAMES]
    rows.append(["Mean of RTE", *(percent(_rte_mean(column)) for column in columns), ""])
    formulas = [
        [name, run["seed"], percent(run["accuracy"]), run["size"], code(run["formula"])]
        for name in NAMES
        for run in under(runs, name, LONG)
    ]
    blocks = [
        f"Mean test accuracy. Seeds for each test set: {long_seeds} at {LONG}, and {short_seeds} at {SHORT}. "
        "Read each difference against the range between seeds.",
        markdown_table(
            ["Test set", *(f"{SHORT}, {seeds}" for seeds in shorts), LONG, f"Range at {SHORT}"], rows
        ),
        markdown_table(["Test set", "Seed", "Accuracy", "Size", f"Rule after {LONG}"], formulas),
    ]
    return Page(blocks, [goal for seeds, short in shorts.items() for goal in _goals(seeds, short, long)])


def _range(runs: Runs, name: str) -> str:
    accuracies = [run["accuracy"] for run in under(runs, name, SHORT)]
    return f"{percent(min(accuracies))} to {percent(max(accuracies))}"


def _rte_mean(accuracies: Mapping[str, float]) -> float:
    return fmean(accuracies[name] for name in RTE)


def _goals(seeds: str, short: Mapping[str, float], long: Mapping[str, float]) -> Iterator[Goal]:
    rte, sick = _rte_mean(long) - _rte_mean(short), long["SICK"] - short["SICK"]
    span = f"From {SHORT} ({seeds}) to {LONG}"
    yield Goal(f"{span}: RTE's mean falls by half a point at most", points(rte), at_least(rte, -ALLOWED_FALL))
    yield Goal(f"{span}: SICK rises", points(sick), not at_least(0, sick))


SECTION = Section("budget", "Short and long searches", jobs, page)
