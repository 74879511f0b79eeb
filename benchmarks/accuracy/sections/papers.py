"""The cosine paper's system, and the relatedness paper's ablation."""

import nltk

import gpsearch
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.corpora import TITLES
from benchmarks.accuracy.plan import Figures, Plan
from benchmarks.features import SHARED
from benchmarks.section import markdown_table
from gpsearch.evaluation.ablation import SYSTEMS

CORPORA = ("rte1", "rte2", "rte3", "sick")
COSINES = ("cosine", "cosine-log")


def measure(plan: Plan) -> Figures:
    nltk.data.path.append(str(SHARED.resolve() / "nltk_data"))
    return {"corpora": {name: _systems(*plan.pairs(name)) for name in plan.among(CORPORA)}}


def _systems(train: gpsearch.Pairs, test: gpsearch.Pairs) -> Figures:
    scores = gpsearch.score(test, COSINES, train=train).to_json()
    tagged = gpsearch.score(test, "dirrel-4", settings=gpsearch.FeatureSettings(tagger="perceptron"))
    return {
        "perceptron": tagged.rules[0].accuracy,
        "majority": max(scores["majority"], key=lambda it: it["ways"])["accuracy"],
        "cosines": [{key: it[key] for key in ("name", "formula", "accuracy")} for it in scores["rules"]],
        "ablation": gpsearch.ablate(test, ways=2).to_json()["systems"],
    }


def page(figures: Figures) -> str:
    rows = [
        [
            TITLES[name],
            *map(md.percent, (found["majority"], *(it["accuracy"] for it in found["cosines"]))),
            " / ".join(map(md.percent, (found["ablation"][0]["accuracy"], found["perceptron"]))),
            *(f"{100 * it['rel_prec']:+.1f} / {100 * it['rel_rec']:+.1f}" for it in found["ablation"][1:]),
        ]
        for name, found in figures["corpora"].items()
    ]
    _, *ablated = SYSTEMS.values()
    return md.blocks(
        "## The papers' systems",
        """On the left is the accuracy of the cosine paper's system, fitted on the training set and three-way
        on SICK; `cosine-log` weighs words by -log p in place of 1/p. Condition (4) is two-way, with the
        lexicon tagger / NLTK's perceptron tagger. On the right is the relatedness paper's ablation of
        condition (4), as RelPrec / RelRec: the precision and recall that are lost with each part. The papers'
        own RTE-4 and RTE-6 data is not among our corpora.""",
        markdown_table(
            ["Corpus", "Majority label", *map(md.code, COSINES), "(4)", *(f"(4) {it}" for it in ablated)],
            rows,
        ),
    )
