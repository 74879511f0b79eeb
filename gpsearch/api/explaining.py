"""Why a rule gives its verdict on one pair."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from gpsearch.api.data import Dataset
from gpsearch.api.rules import RuleSource, load_rule
from gpsearch.evaluation.layout import printable, table_text
from gpsearch.features.catalogue import DESCRIPTIONS
from gpsearch.features.explain import WordMatch, word_matches
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.rules.evaluate import margin_label, predict, rule_margin
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of
from gpsearch.sources.pairs import checked_text


@dataclass(frozen=True, repr=False)
class Explanation:
    rule: Rule
    verdict: str
    margin: float
    """Positive where the rule says entailment; NaN where the formula is undefined."""
    values: dict[str, float]
    """The features that the rule uses."""
    matches: list[WordMatch]
    """Each content word of the hypothesis, and the word of the text that covers it."""

    @property
    def uncovered(self) -> list[str]:
        return [match.word for match in self.matches if not match.weight]

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "formula": str(self.rule),
            "filled_in": rule_text(self.rule, self.values),
            "margin": self.margin if math.isfinite(self.margin) else None,
            "features": self.values,
            "matches": [asdict(match) for match in self.matches],
            "uncovered": self.uncovered,
        }

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        clause_break = "\n" + " " * len("Verdict:   ")
        margin = "undefined" if math.isnan(self.margin) else f"{self.margin:+.4g}"
        yield f"Verdict:   {self.verdict}"
        yield f"Rule:      {rule_text(self.rule, separator=clause_break)}"
        yield f"Filled in: {rule_text(self.rule, self.values, clause_break)}"
        yield f"Margin:    {margin} (above 0 is {margin_label(self.rule)})"
        features = [[name, f"{value:.4g}", DESCRIPTIONS[name]] for name, value in self.values.items()]
        yield f"\n{table_text(['Feature', 'Value', 'Meaning'], features, 3)}\n"
        covered = [
            [printable(match.word), printable(match.covered_by), str(match.relation), f"{match.weight:.2f}"]
            for match in self.matches
            if match.covered_by is not None
        ]
        if covered:
            yield table_text(["Word of H", "Covered by", "Relation", "Weight"], covered, 3)
        yield f"Uncovered: {printable(', '.join(self.uncovered)) or 'nothing'}"


def explain(
    rule: RuleSource, text: str, hypothesis: str, *, settings: FeatureSettings | None = None
) -> Explanation:
    """The verdict on one pair, the numbers behind it, and which words of the text cover the hypothesis."""
    loaded = load_rule(rule)
    text, hypothesis = checked_text(text, "The text"), checked_text(hypothesis, "The hypothesis")
    dataset = Dataset(Pairs(["1"], [text], [hypothesis], [NO_LABEL], source="a bare pair"), settings=settings)
    [table] = dataset.tables_for([loaded])
    used = FeatureSettings.from_json(table.settings) if table.settings else DEFAULT_SETTINGS
    return Explanation(
        loaded,
        verdict=predict(loaded, table)[0],
        margin=float(rule_margin(loaded, table)[0]),
        values={name: float(table.column(name)[0]) for name in features_of(loaded)},
        matches=_matcher(loaded)(text, hypothesis, used),
    )


def _matcher(rule: Rule) -> Callable[[str, str, FeatureSettings], list[WordMatch]]:
    """The alignment where the rule rests on it, otherwise the matches behind the paper's `rel_h`."""
    if RICH_FEATURES.keys().isdisjoint(features_of(rule)):
        return word_matches
    from gpsearch.features.rich.explain import aligned_words

    return aligned_words
