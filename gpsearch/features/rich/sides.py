"""The content words of a batch, and what surrounds each in its sentence."""

from collections.abc import Set
from functools import cached_property

import numpy as np

from gpsearch.features.batch import Batch, shared
from gpsearch.features.ragged import Flags, Floats, Ints
from gpsearch.features.rich.word_lists import FORMS_OF_BE, LIGHT_WORDS, PREPOSITIONS, SCOPE_ENDS
from gpsearch.features.text.words import PUNCTUATION
from gpsearch.features.wordnet.database import ADVERB, NOUN, VERB

TYPICAL_IDF = 9
NO_PREPOSITION = -1
PREPOSITION_REACH = 4
"""In tokens, as in "in the big old house"."""


@shared
def _norm_ids(batch: Batch) -> dict[str, int]:
    return {form.norm: i for form, i in zip(batch.types.forms, batch.types.norm_ids.tolist(), strict=True)}


@shared
def _is_proper(batch: Batch) -> Flags:
    return np.array([tag.startswith("NNP") for tag in batch.types.tags], bool)


@shared
def _is_spelt_one(batch: Batch) -> Flags:
    """Spelt out, "one" is mostly an article or a pronoun."""
    return np.array([form.surface in ("one", "One") for form in batch.types.forms], bool)


class Words:
    """A *word* is a position among the batch's content tokens; its *side* is its row of `Batch.tokens`."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.is_content = batch.types.is_content[batch.tokens.values]
        """For each token."""
        self.rows = batch.tokens.where(self.is_content)
        self.types = self.rows.values
        self.sides = self.rows.owners()
        self.tokens = np.flatnonzero(self.is_content)
        self.pos = batch.types.pos[self.types]
        self._norm_ids = _norm_ids(batch)
        self._token_norms = batch.types.norm_ids.take(batch.tokens.values).astype(np.intp)

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def is_name(self) -> Flags:
        """Capitalised, and either inside its sentence or tagged as a proper noun."""
        types = self.batch.types
        is_proper = _is_proper(self.batch)[self.types]
        inside = ~self.batch.sentence_starts[self.tokens]
        return types.is_capitalised[self.types] & (inside | is_proper) & ~self.is_number

    @cached_property
    def is_number(self) -> Flags:
        """A number, ordinal, date or time."""
        return (self.batch.types.kinds[self.types] > PUNCTUATION) & ~self._is_one

    @cached_property
    def _is_one(self) -> Flags:
        return _is_spelt_one(self.batch)[self.types]

    @cached_property
    def is_common_noun(self) -> Flags:
        return (self.pos == NOUN) & ~self.is_name & ~self.is_number

    @cached_property
    def is_verb(self) -> Flags:
        return (self.pos == VERB) & ~self.is_name

    @cached_property
    def classes(self) -> Ints:
        """The first that applies of: number, name, light word, adverb, verb, other."""
        is_light = self.tokens_among(LIGHT_WORDS)[self.tokens] | self._is_one
        classes = [self.is_number, self.is_name, is_light, self.pos == ADVERB, self.is_verb]
        return np.select(classes, range(len(classes)), len(classes))

    @cached_property
    def rarity(self) -> Floats:
        """About 1 for an everyday noun. The square root served better than the idf itself."""
        return np.sqrt(self.batch.types.idf[self.types] / TYPICAL_IDF)

    @cached_property
    def touches_previous(self) -> Flags:
        """Whether the token before each word is a word of the same sentence."""
        return self.is_content[self.tokens - 1] & ~self.batch.sentence_starts[self.tokens]

    @cached_property
    def is_punctuation(self) -> Flags:
        """For each token."""
        return self.batch.types.kinds[self.batch.tokens.values] == PUNCTUATION

    @cached_property
    def prepositions(self) -> Ints:
        """The norm id of the preposition whose phrase holds each word, or `NO_PREPOSITION`."""
        is_preposition = self.tokens_among(PREPOSITIONS)
        is_verb = self.batch.types.pos[self.batch.tokens.values] == VERB
        ends = is_verb | self.tokens_among(SCOPE_ENDS | FORMS_OF_BE)
        last = self._last_before(is_preposition | ends)
        governs = (last < self.tokens) & is_preposition[last] & (self.tokens - last <= PREPOSITION_REACH)
        return np.where(governs, self._token_norms[last], NO_PREPOSITION)

    def tokens_among(self, norms: Set[str]) -> Flags:
        wanted = np.zeros(len(self.batch.types), bool)
        wanted[[self._norm_ids[norm] for norm in norms & self._norm_ids.keys()]] = True
        return wanted.take(self._token_norms)

    def sides_with(self, norms: Set[str]) -> tuple[Flags, Flags]:
        """Whether each text, and whether each hypothesis, holds one of these tokens."""
        found = (
            np.diff(np.searchsorted(np.flatnonzero(self.tokens_among(norms)), self.batch.tokens.offsets)) > 0
        )
        return found[0::2], found[1::2]

    def in_scope(self, triggers: Set[str], reach: int) -> Flags:
        """Whether each word is among the first `reach` after one of these triggers, in the same clause."""
        is_trigger = self.tokens_among(triggers)
        last = self._last_before(is_trigger | self.tokens_among(SCOPE_ENDS))
        distances = np.arange(len(self)) - self._words_up_to[last]
        return (last < self.tokens) & is_trigger[last] & (distances < reach)

    @cached_property
    def _words_up_to(self) -> Ints:
        return np.cumsum(self.is_content)

    def _last_before(self, marks: Flags) -> Ints:
        """For each word, the last marked token before it, or else the first token of its sentence."""
        starts = self.batch.sentence_starts
        last = np.maximum.accumulate(np.where(marks | starts, np.arange(len(marks)), 0))
        return np.where(starts[self.tokens], self.tokens, last[self.tokens - 1])
