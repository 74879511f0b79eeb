"""The two papers' systems and ablations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import gpsearch
from benchmarks.accuracy.corpora import NAMES
from benchmarks.accuracy.markdown import code, percent, points, with_interval
from benchmarks.accuracy.plan import Figures, Job, Page, Plan, Runs, Section, key, under
from benchmarks.section import markdown_table
from gpsearch import FeatureSettings, Rule, Table
from gpsearch.evaluation.ablation import ablate
from gpsearch.features.settings import NONE
from gpsearch.labels import ways_of

TAGGERS = ("lexicon", "perceptron")
CONDITIONS = ("dirrel-2", "dirrel-3", "dirrel-4")
COSINES = ("cosine", "cosine-log")
_RARELY = 0.05

_METHOD = """\
`dirrel-2`, `dirrel-3` and `dirrel-4` are the relatedness paper's conditions (2), (3) and (4), as printed and
with their constants retuned for accuracy on the training set. `cosine` is the cosine paper's system, fitted
on the training set; `cosine-log` weighs words by -log p in place of 1/p. The cosines use no tagger.
[The papers](../../docs/papers.md) gives the readings. The papers' own RTE-4 and RTE-6 data is not part of
these results.

Precision, recall and F1 are those of entailment. The majority baseline always gives the test set's commonest
label. *z* is the cosine paper's test: standard deviations above uniform guessing, significant at 5% from
1.645. *p* is McNemar's exact two-sided test against the majority baseline, so it is also small for a system
that is clearly worse. Where one label is much the commonest, as on SICK, even a constant answer has a high
*z*: read *p* there."""


def jobs(plan: Plan) -> Iterator[Job]:
    for name in NAMES:
        train, test = plan.corpora.split(name)
        for ways in range(2, ways_of(train.labels) + 1):
            yield Job(key(name, "cosines", ways), 1, partial(_cosines, train, test, ways))
        _, bare = plan.corpora.split(name, FeatureSettings(tagger=NONE, wordnet=NONE))
        for tagger in TAGGERS:
            train, test = plan.corpora.split(name, FeatureSettings(tagger=tagger))
            _, no_wordnet = plan.corpora.split(name, FeatureSettings(tagger=tagger, wordnet=NONE))
            yield Job(key(name, "conditions", tagger), 1, partial(_conditions, train, test))
            yield Job(key(name, "ablation", tagger), 1, partial(_ablation, test, no_wordnet, bare))


def _conditions(train: Table, test: Table) -> Figures:
    retuned = [replace(gpsearch.retune(it, train, ways=2), name=f"{it} retuned") for it in CONDITIONS]
    return _scores(test, [*map(gpsearch.load_rule, CONDITIONS), *retuned], 2)


def _cosines(train: Table, test: Table, ways: int) -> Figures:
    return _scores(test, [gpsearch.load_rule(name, train=train, ways=ways) for name in COSINES], ways)


def _scores(test: Table, rules: list[Rule], ways: int) -> Figures:
    return gpsearch.score(test, rules, ways=ways).to_json()


def _ablation(full: Table, without_wordnet: Table, without_tagger: Table) -> Figures:
    return ablate(gpsearch.load_rule("dirrel-4"), full, without_wordnet, without_tagger, 2).to_json()


def page(results: Mapping[str, Runs]) -> Page:
    runs, blocks = results["papers"], [_METHOD]
    for name in NAMES:
        for cosines in under(runs, name, "cosines"):
            ways = cosines["majority"][0]["ways"]
            taggers = TAGGERS if ways == 2 else ()
            groups = {tagger: runs[key(name, "conditions", tagger)] for tagger in taggers} | {"": cosines}
            blocks.append(f"### {name}, {'two' if ways == 2 else 'three'}-way: {cosines['pairs']:,} pairs")
            blocks += [_systems_table(groups), "\n".join(_degenerate(groups))]
            if seen := cosines["rules"][0]["seen_in_training"]:
                blocks.append(f"Test pairs that also occur in the training set, and are kept: {seen}.")
    blocks += [
        "### Ablations",
        "The relatedness paper's Table 2, for condition (4) as printed, two-way. RelPrec and RelRec are the "
        "full system minus the ablated one.",
        _ablation_table(runs),
    ]
    return Page(blocks, [])


def _systems_table(groups: Mapping[str, Figures]) -> str:
    [majority] = groups[""]["majority"]
    rows = [["majority", "", *_headline(majority), "", "", f"always {majority['label']}"]]
    for tagger, scores in groups.items():
        for rule in scores["rules"]:
            z, p_value = rule["against_chance"]["z"], rule["against_majority"]["p_value"]
            tests = [f"{z:.2f}", "<0.001" if p_value < 0.001 else f"{p_value:.3f}"]
            rows.append([rule["name"], tagger, *_headline(rule), *tests, code(rule["formula"])])
    header = ["System", "Tagger", "Accuracy (95% interval)", "Precision", "Recall", "F1", "z", "p", "Rule"]
    return markdown_table(header, rows)


def _headline(score: Figures) -> list[str]:
    accuracy = with_interval(score["accuracy"], *score["accuracy_interval"])
    return [accuracy, *(percent(score[figure]) for figure in ("precision", "recall", "f1"))]


def _degenerate(groups: Mapping[str, Figures]) -> Iterator[str]:
    """A line for each system that never, or hardly ever, gives some label."""
    for tagger, scores in groups.items():
        for rule in scores["rules"]:
            given = {
                label: sum(row[label] for row in rule["confusion"].values()) for label in rule["classes"]
            }
            faults = [
                f"says {label} for only {count} of the pairs" if count else f"never says {label}"
                for label, count in given.items()
                if count < _RARELY * scores["pairs"]
            ]
            if faults:
                system = f"`{rule['name']}`" + (f" ({tagger})" if tagger else "")
                yield f"- {system} degenerates: it {', and '.join(faults)}."


def _ablation_table(runs: Runs) -> str:
    rows = [
        [
            *(name, tagger, system["description"], percent(system["precision"])),
            "" if system["name"] == "full" else points(system["rel_prec"]),
            percent(system["recall"]),
            "" if system["name"] == "full" else points(system["rel_rec"]),
            percent(system["accuracy"]),
        ]
        for name in NAMES
        for tagger in TAGGERS
        for system in runs[key(name, "ablation", tagger)]["systems"]
    ]
    return markdown_table(
        ["Test set", "Tagger", "System", "Precision", "RelPrec", "Recall", "RelRec", "Accuracy"], rows
    )


SECTION = Section("papers", "The papers' systems", jobs, page)
