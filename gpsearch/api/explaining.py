"""Why a rule gives its verdict on one pair."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gpsearch.api.data import Dataset, Selection
from gpsearch.api.rules import RuleSource, load_rule
from gpsearch.arguments import checked
from gpsearch.errors import InputError, suggestion
from gpsearch.evaluation.layout import printable, table_text
from gpsearch.features.catalogue import FEATURES
from gpsearch.features.explain import WordMatch, word_matches
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.rules.calibration import verdicts
from gpsearch.rules.contributions import contributions
from gpsearch.rules.evaluate import margin_label
from gpsearch.rules.printer import condition_text, rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of
from gpsearch.table import Table

if TYPE_CHECKING:
    from gpsearch.features.rich.explain import Clash, SentenceSupport


class Breakdown(NamedTuple):
    """One comparison of the rule, and what each of its terms added to its margin."""

    comparison: str
    label: str
    """The label that it speaks for."""
    margin: float
    terms: list[tuple[str, float]]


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
    probabilities: dict[str, float] | None
    """Each label's chance; None for a rule that has no calibration."""
    comparisons: list[Breakdown]
    meanings: dict[str, str]
    """What each feature measures. A user's own columns have no entry."""
    sentences: tuple[SentenceSupport, ...] = ()
    """How well the text supports each sentence of the hypothesis, and with which of its own."""
    clashes: tuple[Clash, ...] = ()
    """Where the two disagree in a negation, a number or a role, whether or not the rule heeds it."""

    @property
    def probability(self) -> float | None:
        """The chance of entailment, as `predict` gives it."""
        return None if self.probabilities is None else self.probabilities[margin_label(self.rule)]

    @property
    def uncovered(self) -> list[str]:
        return [match.word for match in self.matches if not match.weight]

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "formula": str(self.rule),
            "filled_in": rule_text(self.rule, self.values),
            "margin": _json_number(self.margin),
            "probability": self.probability,
            "probabilities": self.probabilities,
            "features": self.values,
            "comparisons": [
                {
                    **part._asdict(),
                    "margin": _json_number(part.margin),
                    "terms": [{"term": term, "adds": _json_number(adds)} for term, adds in part.terms],
                }
                for part in self.comparisons
            ],
            "matches": [asdict(match) for match in self.matches],
            "uncovered": self.uncovered,
            "sentences": [asdict(sentence) for sentence in self.sentences],
            "clashes": [asdict(clash) for clash in self.clashes],
        }

    def __repr__(self) -> str:
        blocks = [self._verdict_lines(), *map(self._term_lines, self.comparisons)]
        blocks += [self._feature_lines(), self._word_lines(), self._sentence_lines(), self._clash_lines()]
        return "\n\n".join(filter(None, map("\n".join, blocks)))

    def _verdict_lines(self) -> Iterator[str]:
        clause_break = "\n" + " " * len("Verdict:   ")
        yield f"Verdict:   {printable(self.verdict)}"
        if self.probabilities is not None:
            chances = (f"{printable(label)} {chance:.1%}" for label, chance in self.probabilities.items())
            yield f"Chances:   {', '.join(chances)}"
        yield f"Rule:      {rule_text(self.rule, separator=clause_break)}"
        yield f"Filled in: {rule_text(self.rule, self.values, clause_break)}"
        yield f"Margin:    {_signed(self.margin)} (above 0 is {printable(margin_label(self.rule))})"

    def _term_lines(self, part: Breakdown) -> Iterator[str]:
        if len(self.comparisons) > 1:
            yield printable(f"For {part.label}: {part.comparison}")
        rows = [[printable(term), _signed(adds)] for term, adds in [*part.terms, ("= margin", part.margin)]]
        yield table_text(["Term", "Adds"], rows)

    def _feature_lines(self) -> Iterator[str]:
        rows = [
            [printable(name), f"{value:.4g}", printable(self.meanings.get(name, ""))]
            for name, value in self.values.items()
        ]
        if rows:
            yield table_text(["Feature", "Value", "Meaning" * bool(self.meanings)], rows, 3)

    def _word_lines(self) -> Iterator[str]:
        covered = [
            [printable(match.word), printable(match.covered_by), str(match.relation), f"{match.weight:.2f}"]
            for match in self.matches
            if match.covered_by is not None
        ]
        if covered:
            yield table_text(["Word of H", "Word of T", "Relation", "Weight"], covered, 3)
        if self.matches:
            yield f"Uncovered: {printable(', '.join(self.uncovered)) or 'nothing'}"

    def _sentence_lines(self) -> Iterator[str]:
        if self.sentences:
            yield "Support  Sentence of H, and the sentence of T that supports it best"
        for sentence in self.sentences:
            yield f"{sentence.support:7.2f}  H: {printable(sentence.sentence)}"
            if sentence.passage and sentence.support:
                yield f"{'':7}  T: {printable(sentence.passage[0])}"

    def _clash_lines(self) -> Iterator[str]:
        rows = [[it.kind, printable(it.text) or "(nothing)", printable(it.hypothesis)] for it in self.clashes]
        if rows:
            yield table_text(["Clash", "T says", "H says"], rows, 3)


@checked
def explain(
    rule: RuleSource,
    text: str | None = None,
    hypothesis: str | None = None,
    *,
    values: Mapping[str, Any] | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
) -> Explanation:
    """The verdict on one pair, the numbers behind it, and which words of the text cover the hypothesis.

    `values` gives the rule's features by name, such as a user's own columns. A rule that has all that it
    needs there takes no text.
    """
    loaded = load_rule(rule)
    if (text is None) != (hypothesis is None):
        raise InputError("Give both a text and a hypothesis.")
    pair = Pairs(["1"], [""], [""], [NO_LABEL]) if text is None else (text, hypothesis)
    dataset = Dataset(pair, settings=settings, features=features)
    given = {name: _number(name, values[name]) for name in features_of(loaded) if values and name in values}
    computed = [name for name in features_of(loaded) if name not in given]
    if lacking := [name for name in computed if text is None or not dataset.offers([name])]:
        raise InputError(_remedy(lacking, dataset.offers(lacking), text is not None))
    table = _with_values(dataset.table(computed, loaded.settings, f"the rule {loaded.name}"), given)
    labels, margins, chances = verdicts(loaded, table)
    used = FeatureSettings.from_json(table.settings) if table.settings else settings or DEFAULT_SETTINGS
    described = computed if loaded.settings is None else features_of(loaded)
    explanation = Explanation(
        loaded,
        verdict=labels[0],
        margin=float(margins[0]),
        values={name: float(table.column(name)[0]) for name in features_of(loaded)},
        matches=[],
        probabilities=None if chances is None else {label: float(it[0]) for label, it in chances.items()},
        comparisons=[
            Breakdown(
                condition_text(part.comparison),
                part.label,
                float(part.margins[0]),
                [(term.text, float(term.values[0])) for term in part.terms],
            )
            for part in contributions(loaded, table)
        ],
        meanings={name: info.description for name, info in dataset.info(described).items()},
    )
    return explanation if text is None else _with_words(explanation, dataset.pairs("explain"), used)


def _with_words(explanation: Explanation, pair: Pairs, settings: FeatureSettings) -> Explanation:
    """Adds what the sentences show. A rule on the papers' features gets the matches behind `rel_h`."""
    from gpsearch.features.rich.explain import aligned_words, findings

    [text], [hypothesis] = pair.texts, pair.hypotheses
    matcher = word_matches if RICH_FEATURES.keys().isdisjoint(explanation.values) else aligned_words
    found, matches = findings(text, hypothesis, settings), matcher(text, hypothesis, settings)
    return replace(explanation, matches=matches, sentences=found.sentences, clashes=found.clashes)


def _with_values(table: Table, values: dict[str, float]) -> Table:
    row = np.append(table.values[0], list(values.values()))
    return replace(table, names=(*table.names, *values), values=row[None])


def _number(name: str, value: Any) -> float:
    if not (isinstance(value, Real | np.bool_) and math.isfinite(value)):
        raise InputError(f"The value of '{name}' must be a finite number, not {value!r}.")
    return float(value)


def _remedy(names: list[str], are_computable: bool, has_text: bool) -> str:
    needs = f"The rule needs {', '.join(map(repr, names))}"
    if are_computable:
        return f"{needs}. Give a text and a hypothesis."
    if not has_text:
        return f"{needs}. Give a number for each with `values`."
    return (
        f"{needs}, which gpsearch does not compute.{suggestion(names[0], FEATURES)} Give a number "
        "with `values`, or in Python a function with features=[...]."
    )


def _signed(number: float) -> str:
    return "undefined" if math.isnan(number) else f"{number:+.4g}"


def _json_number(number: float) -> float | None:
    return number if math.isfinite(number) else None
