"""Whether the default search finds a known inequality again, and what it finds on the real labels."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import gpsearch
from benchmarks.accuracy.markdown import code, percent
from benchmarks.accuracy.plan import Figures, Goal, Job, Page, Plan, Runs, Section, at_least, key
from benchmarks.accuracy.searching import search_job
from benchmarks.section import markdown_table
from gpsearch.labels import ENTAILMENT
from gpsearch.search.settings import DEFAULT_SECONDS

PLANE = "rel_t,rel_h"
PLANTED = {
    "dirrel-3": PLANE,
    "dirrel-4": PLANE,
    "rel_h > rel_t + 0.4": PLANE,
    "rel_t * rel_h > 0.25": PLANE,
    "(rel_h - 0.7)^2 + (rel_t - 0.35)^2 < 0.06": PLANE,
    "rel_h > 0.6 and rel_t < 0.4": PLANE,
    "rel_h_idf^2 > rel_t + 0.15": "all",
    "rel_h * cos_word_log > 0.25": "all",
    "rel_h_idf > 0.6 and cos_syn_log < 0.5": "all",
}
"""Each planted rule, and the features that the search is given."""

AGREEMENT = 0.99
REAL = "real labels"
REAL_ACCURACY = 0.66


def jobs(plan: Plan) -> Iterator[Job]:
    split, seconds = plan.corpora.split("RTE-3"), plan.seconds(DEFAULT_SECONDS)
    yield search_job(REAL, *split, seconds)
    for rule, features in PLANTED.items():
        train, test = (replace(part, labels=gpsearch.predict(rule, part).labels) for part in split)
        yield search_job(key(rule), train, test, seconds, features=features)


def page(results: Mapping[str, Runs]) -> Page:
    real = results["planted"][REAL]
    found = {rule: run for rule, run in results["planted"].items() if rule in PLANTED}
    scores = {"evolved": real["accuracy"], **real["conditions"]}
    blocks = [
        f"RTE-3 dev is relabelled by a known rule, and the default search ({DEFAULT_SECONDS:g} s, seed 0) is "
        "scored by its agreement with that rule on RTE-3 test.",
        markdown_table(
            ["Planted", "Features", "Holds for", "Agreement", "Found"],
            [[code(rule), PLANTED[rule], *_cells(run)] for rule, run in found.items()],
        ),
        f"On the real labels, with all features, the same search finds {code(real['formula'])}:",
        markdown_table(
            ["Rule", "RTE-3 test accuracy"], [[name, percent(score)] for name, score in scores.items()]
        ),
    ]
    return Page(blocks, [_recovery_goal([run["accuracy"] for run in found.values()]), _real_goal(real)])


def _cells(run: Figures) -> list[str]:
    share = run["classes"][ENTAILMENT]["pairs"] / run["pairs"]
    return [percent(share), percent(run["accuracy"]), code(run["formula"])]


def _recovery_goal(agreements: list[float]) -> Goal:
    recovered = sum(at_least(agreement, AGREEMENT) for agreement in agreements)
    return Goal(
        f"Every planted rule is recovered to {percent(AGREEMENT)} agreement",
        f"{recovered} of {len(agreements)}; lowest {percent(min(agreements))}",
        recovered == len(agreements),
    )


def _real_goal(run: Figures) -> Goal:
    best = max(run["conditions"].values())
    return Goal(
        f"Default run on RTE-3: {percent(REAL_ACCURACY)} or more, and above all three conditions",
        f"{percent(run['accuracy'])}; best condition {percent(best)}",
        at_least(run["accuracy"], REAL_ACCURACY) and run["accuracy"] > best,
    )


SECTION = Section("planted", "Planted rules", jobs, page)
