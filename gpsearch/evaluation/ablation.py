"""The ablation table of the relatedness paper."""

from dataclasses import dataclass
from typing import Any

from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.layout import table_text, wrapped
from gpsearch.evaluation.metrics import Confusion
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size
from gpsearch.table import Table

SYSTEMS = {"full": "full system", "abl1": "without WordNet", "abl2": "without WordNet and the tagger"}


@dataclass(frozen=True)
class System:
    name: str
    confusion: Confusion
    rel_prec: float
    """The full system's precision minus this one's: positive where the removed parts helped."""
    rel_rec: float


@dataclass(frozen=True, repr=False)
class Ablation:
    rule: Rule
    source: str
    pairs: int
    unlabelled: int
    systems: tuple[System, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "unlabelled": self.unlabelled,
            "name": self.rule.name,
            "formula": str(self.rule),
            "size": size(self.rule),
            "ways": len(self.systems[0].confusion.labels),
            "systems": [
                {
                    "name": system.name,
                    "description": SYSTEMS[system.name],
                    **system.confusion.headline(),
                    "rel_prec": system.rel_prec,
                    "rel_rec": system.rel_rec,
                }
                for system in self.systems
            ],
        }

    def __repr__(self) -> str:
        header = ["", "Components", "Precision", "RelPrec", "Recall", "RelRec", "F1", "Accuracy"]
        lines = [
            wrapped(f"{self.source}: {self.pairs:,} pairs"),
            wrapped(f"{self.rule.name}: {self.rule}"),
            "",
            table_text(header, [_row(system) for system in self.systems], 2),
            "",
            "In percent. RelPrec and RelRec are the full system minus the ablated one.",
        ]
        return "\n".join(lines)


def ablate(
    rule: Rule, full: Table, without_wordnet: Table, without_tagger: Table, ways: int | None = None
) -> Ablation:
    """Relatedness paper, section 4, Table 2: one unchanged rule on three tables of the same pairs.

    `without_tagger` lacks WordNet too.
    """
    scores = compare([rule] * len(SYSTEMS), [full, without_wordnet, without_tagger], ways)
    confusions = [score.confusion for score in scores.rules]
    whole = confusions[0]
    systems = tuple(
        System(name, part, whole.precision() - part.precision(), whole.recall() - part.recall())
        for name, part in zip(SYSTEMS, confusions, strict=True)
    )
    return Ablation(rule, scores.source, scores.pairs, scores.unlabelled, systems)


def _row(system: System) -> list[str]:
    accuracy, precision, recall, f1 = (f"{100 * value:.2f}" for value in system.confusion.headline().values())
    rel_prec, rel_rec = (
        "" if system.name == "full" else f"{100 * value:+.2f}" for value in (system.rel_prec, system.rel_rec)
    )
    return [system.name, SYSTEMS[system.name], precision, rel_prec, recall, rel_rec, f1, accuracy]
