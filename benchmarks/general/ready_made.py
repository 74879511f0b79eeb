"""The section of the results page on the accuracy of the ready-made rules."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import balanced_accuracy_score

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import TITLES
from benchmarks.accuracy.plan import Figures, Plan
from benchmarks.general.templates import KINDS
from benchmarks.general.training import (
    GENERAL,
    GENERAL_NLI,
    RECIPES,
    Recipe,
    evolved,
    training_tables,
    two_way,
)
from benchmarks.section import markdown_table
from gpsearch import Pairs, Rule
from gpsearch.labels import ENTAILMENT

BASELINE = "support > 0.826"
HARD_PAIRS = Path(__file__).with_name("hard_pairs.csv")


def measure(plan: Plan) -> Figures:
    """A quick trial leaves out the rule that needs a model."""
    tests = {name: two_way(plan.pairs(name)[1]) for name in plan.corpora}
    scores = {BASELINE: {name: _balanced_accuracy(BASELINE, test) for name, test in tests.items()}}
    hard, formulas = {BASELINE: _right_by_kind(BASELINE)}, {}
    for recipe in RECIPES[:1] if plan.quick else RECIPES:
        rule, names = gpsearch.load_rule(recipe.name), plan.among(recipe.corpora)
        scores[rule.name] = {name: _balanced_accuracy(rule, tests[name]) for name in names}
        scores[f"{rule.name}, left out"] = {
            name: _balanced_accuracy(own, tests[name]) for name, own in left_out_rules(recipe, plan).items()
        }
        hard[rule.name], formulas[rule.name] = _right_by_kind(rule), str(rule)
    return {"formulas": formulas, "balanced_accuracy": scores, "hard_pairs": hard}


def left_out_rules(recipe: Recipe, plan: Plan) -> dict[str, Rule]:
    """For each corpus, the recipe's rule as it is evolved without that corpus."""
    names = plan.among(recipe.corpora)
    search = replace(recipe, corpora=tuple(names), generations=1) if plan.quick else recipe
    tables = training_tables(search)
    return {name: evolved(search, (it for key, it in tables.items() if key != name)) for name in names}


def _balanced_accuracy(rule: Rule | str, pairs: Pairs) -> float:
    return float(balanced_accuracy_score(pairs.labels, gpsearch.predict(rule, pairs).labels))


def _right_by_kind(rule: Rule | str) -> dict[str, list[int]]:
    """For each kind: the supported pairs accepted, their number, the others rejected, and their number."""
    pairs = gpsearch.read(HARD_PAIRS)
    gold, kinds = np.array(pairs.labels), np.array(pairs.columns["kind"])
    is_right, is_supported = gpsearch.predict(rule, pairs).labels == gold, gold == ENTAILMENT
    return {
        kind: [
            int((counted & side & (kinds == kind)).sum())
            for side in (is_supported, ~is_supported)
            for counted in (is_right, True)
        ]
        for kind in dict.fromkeys(pairs.columns["kind"])
    }


def page(figures: Figures) -> str:
    scores, hard = figures["balanced_accuracy"], figures["hard_pairs"]
    return md.blocks(
        "## The ready-made rules",
        markdown_table(
            ["Rule", "Formula"], [[name, md.code(it)] for name, it in figures["formulas"].items()]
        ),
        f"""`make rules` evolves both. `general` learns from {2 * GENERAL.pairs_per_label:,} pairs of each
        training set, half of them entailed, and from {2 * GENERAL.texts_per_kind * len(KINDS):,}
        template-made, model-labelled pairs. `general-nli` gets {2 * GENERAL_NLI.pairs_per_label:,} and
        {2 * GENERAL_NLI.texts_per_kind * len(KINDS):,}. It leaves out counterfactual SNLI and MultiNLI,
        which its model has learnt from, and its WiCE pairs are repeats of
        {2 * GENERAL_NLI.most_distinct["wice"]}.""",
        """To stay small, the rules keep no record of their training pairs, so gpsearch cannot warn you if you
        score them on one of those training sets.""",
        f"""The table gives two-way balanced accuracy on each test set: the mean of the shares of entailed
        and of other pairs that are judged rightly. *Left out* is a rule evolved in the same way without
        that corpus, and is the better guide to your own data. It is still optimistic where related corpora
        remain, as with RTE, and because the features were designed on eight of the training sets.
        `{BASELINE}` is the first release's rule, on today's `support`.""",
        _accuracy_table(scores),
        f"""On corpora that it has not seen, `general` leads `{BASELINE}` by
        {md.lead(scores["general, left out"], scores[BASELINE])} points on average.""",
        "### Hard pairs",
        """These [model-written, model-labelled pairs](../../benchmarks/general/hard_pairs.csv) are not from
        the templates, and no rule was trained on them. They did guide the choice of features, so the counts
        are optimistic. Each cell gives the supported claims that were accepted, then the others that were
        rejected.""",
        markdown_table(
            ["Kind", *map(md.code, hard)],
            [[kind, *(_counts(*it[kind]) for it in hard.values())] for kind in hard[BASELINE]],
        ),
    )


def _accuracy_table(scores: Figures) -> str:
    rows = [
        [TITLES[name], *(md.percent(it[name]) if name in it else "" for it in scores.values())]
        for name in scores[BASELINE]
    ]
    for names in dict.fromkeys(map(frozenset, scores.values())):
        means = (
            f"**{md.percent(fmean(map(it.get, names)))}**" if it.keys() >= names else ""
            for it in scores.values()
        )
        rows.append([f"**Mean of {len(names)}**", *means])
    return markdown_table(["Corpus", *(md.code(it) if it == BASELINE else it for it in scores)], rows)


def _counts(accepted: int, supported: int, rejected: int, unsupported: int) -> str:
    shares = ((accepted, supported), (rejected, unsupported))
    return ", ".join(f"{right} of {count}" if count else "none" for right, count in shares)
