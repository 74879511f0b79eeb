"""The alignment of one pair, and where its sides clash, for people to read."""

from dataclasses import dataclass

import numpy as np

from gpsearch.features.batch import make_batch
from gpsearch.features.explain import WordMatch
from gpsearch.features.ragged import Ints
from gpsearch.features.rich import clashes as c
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import terms
from gpsearch.features.rich.alignment import align
from gpsearch.features.rich.relations import RELATION_NAMES
from gpsearch.features.rich.terms import NOWHERE
from gpsearch.features.rich.vectors import add_up_vectors
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings

NEAR = "near"
NEAR_COSINE = 0.2
"""Unrelated words rarely reach it, so a lower cosine is not shown."""
_DECIMALS = 6
_CLOSING = (",", ".", ";", ":", "!", "?", ")", "'s", "n't")


@dataclass(frozen=True)
class SentenceSupport:
    sentence: str
    """A sentence of the hypothesis, as cleaned."""
    support: float
    """Its own `near_h`, from 0 to 1. The least of these is `worst_sentence`."""
    passage: tuple[str, ...]
    """The sentences of the text that support it best, the best first."""


@dataclass(frozen=True)
class Clash:
    kind: str
    """`negation`, `hedge`, `opposite`, `number`, `roles`, `replaced` or `absolute`."""
    text: str
    """The words of the text that are involved; empty if there are none."""
    hypothesis: str


@dataclass(frozen=True)
class Findings:
    sentences: tuple[SentenceSupport, ...]
    clashes: tuple[Clash, ...]


def aligned_words(
    text: str, hypothesis: str, settings: FeatureSettings = DEFAULT_SETTINGS
) -> list[WordMatch]:
    """One for each content word of the hypothesis, in order; the weight is the credit that the features use.

    A word aligned to its `antonym` has the weight 0, and one aligned to a `more general` word has little.
    A word without a partner shows the word whose vector is `near` its own, if any is, and their cosine.
    """
    pair = _Pair(text, hypothesis, settings)
    nearest, matches = pair.nearest, []
    for place in pair.h_words.tolist():
        word = pair.words[place]
        partner, relation, weight = word["partner"], RELATION_NAMES[word["relation"]], word["credit"]
        if partner == NOWHERE and nearest[place]["cosine"] >= NEAR_COSINE:
            partner, relation, weight = nearest[place]["word"], NEAR, nearest[place]["cosine"]
        covered_by = None if partner == NOWHERE else pair.span([partner])
        matches.append(WordMatch(pair.span([place]), covered_by, relation, round(float(weight), _DECIMALS)))
    return matches


def findings(text: str, hypothesis: str, settings: FeatureSettings = DEFAULT_SETTINGS) -> Findings:
    """The support for each sentence of the hypothesis, and each clash that a feature counts."""
    pair = _Pair(text, hypothesis, settings)
    supports, clashes = [], []
    for number in range(*pair.reading.sides[1:]):
        claim = pair.sentences[number]
        words = slice(claim["start"], claim["end"])
        if words.start < words.stop:
            passage = claim["passage"][: claim["passage_size"]]
            shortfall = np.average(pair.nearest["shortfall"][words], weights=pair.words["weight"][words])
            support = round(1 - float(shortfall), _DECIMALS)
            supports.append(
                SentenceSupport(pair.sentence(number), support, tuple(map(pair.sentence, passage)))
            )
            clashes += pair.word_clashes(number)
            if absolutes := claim["marks"] & ~claim["passage_marks"] & terms.ABSOLUTE:
                clashes.append(pair.marked("absolute", number, absolutes))
    return Findings(tuple(supports), tuple(dict.fromkeys(clashes)))


class _Pair:
    """One aligned pair, which can quote its words."""

    def __init__(self, text: str, hypothesis: str, settings: FeatureSettings) -> None:
        settings.verify_files()
        self.batch = make_batch([text], [hypothesis], settings)
        self.reading = align(self.batch)
        self.clashes = c.find_clashes(self.batch, self.reading)
        self.nearest = add_up_vectors(self.batch, self.reading, self.clashes)[1]
        sides, self.sentences, self.words = self.reading
        self.h_words = np.flatnonzero(self.words["sentence"] >= sides[1])
        self._forms = [self.batch.types.forms[term] for term in self.batch.tokens.values]
        self._terms = terms.terms_of(self.batch)[self.batch.tokens.values]

    def sentence(self, number: int) -> str:
        return self._quote(*self.sentences["first_token"][number : number + 2])

    def span(self, places: list[int] | Ints, scope: str | None = None) -> str:
        """From the first of these words to the last, and from the negation or hedge over them if asked."""
        tokens = self.words["token"][places]
        if scope:
            tokens = np.append(tokens, self.words[scope][places])
        return self._quote(tokens[tokens != NOWHERE].min(), tokens.max() + 1)

    def word_clashes(self, number: int) -> list[Clash]:
        table = self.clashes
        start, end = self.sentences[["start", "end"]][number]
        found = []
        for kind, name in enumerate(c.KINDS):
            places = start + np.flatnonzero(table[start:end, kind] != NOWHERE)
            sources = table[places, kind]
            if kind == c.REPLACED:  # Opposites and numbers are replaced too, and need no second mention.
                places = places[(table[places][:, [c.OPPOSITE, c.NUMBER]] == NOWHERE).all(axis=1)]
                sources = table[places, kind]
            if kind == c.PARTICLE:
                if len(places):
                    marks = self.sentences[["marks", "passage_marks"]][number].item()
                    found.append(self.marked("opposite", number, c.opposite_particles(*marks)))
            elif kind in (c.OPPOSITE, c.NUMBER, c.REPLACED):
                found += [
                    Clash(name, self._phrase(source), self._phrase(place))
                    for place, source in zip(places, sources, strict=True)
                ]
            elif len(places):
                scope = None if kind == c.ROLES else name
                sources = sources[sources != places]
                if kind == c.ROLES:
                    sources = np.union1d(sources, self.words["partner"][places])
                in_text = self.words["sentence"][sources]
                quotes = [self.span(sources[in_text == one], scope) for one in np.unique(in_text)]
                found.append(Clash(name, " ... ".join(quotes), self.span(places, scope)))
        return found

    def marked(self, kind: str, number: int, bits: int) -> Clash:
        """The tokens with these marks, in a sentence of H and in its passage."""
        passage = self.sentences["passage"][number][: self.sentences["passage_size"][number]]
        return Clash(kind, self._tokens_with(bits, passage), self._tokens_with(bits, [number]))

    def _phrase(self, place: int) -> str:
        """A word, with the particle of "went up", or the bound and unit of a number."""
        word = self.words[place]
        first, last = word["token"], self.words["token"][max(place, word["unit"])]
        last += bool(word["flags"] & f.MOTION and word["flags"] & (f.RISE | f.FALL))
        while word["bound"] and not self._terms["bound"][first]:
            first -= 1
        return self._quote(first, last + 1)

    def _tokens_with(self, bits: int, sentences: list[int] | Ints) -> str:
        starts = self.sentences["first_token"]
        tokens = [token for number in sentences for token in range(starts[number], starts[number + 1])]
        return ", ".join(self._forms[token].surface for token in tokens if self._terms["marks"][token] & bits)

    def _quote(self, start: int, end: int) -> str:
        surfaces = [form.surface for form in self._forms[start:end]]
        return (
            "".join(word if word in _CLOSING else f" {word}" for word in surfaces).replace("( ", "(").strip()
        )
