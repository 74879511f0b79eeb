"""Whether the matched words stand to each other in the text as they do in the hypothesis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.ragged import Flags, Floats, ratio
from gpsearch.features.rich.comparison import Comparison
from gpsearch.features.rich.sides import NO_PREPOSITION, Words
from gpsearch.features.rich.word_lists import CLAUSE_OPENERS, FORMS_OF_BE


class Links:
    """A *link* joins a matched word of the hypothesis to the matched word before it.

    Each array has an item for each word, which describes the link that ends there, and is 0 without one.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        words, partners = comparison.words, comparison.partners
        matched = np.flatnonzero(comparison.is_matched)
        in_one_pair = np.diff(comparison.pairs[matched]) == 0
        starts, self._ends = matched[:-1][in_one_pair], matched[1:][in_one_pair]
        steps = partners[self._ends] - partners[starts]
        self._left = np.minimum(partners[starts], partners[self._ends])
        self._right = self._left + np.abs(steps)
        self.nearness = self._at_ends(1 / np.maximum(np.abs(steps), 1))
        self.words_between = self._words_between(~comparison.is_taken)
        self.verbs_between = self._words_between(~comparison.is_taken & words.is_verb)
        self.clauses_between = self._tokens_between(words.tokens_among(CLAUSE_OPENERS))
        self.sentences_between = self._tokens_between(words.batch.sentence_starts)
        is_passive = _is_passive_with_agent(words)
        same_voice = comparison.any_h(is_passive) == (comparison.sum_t(is_passive) > 0)
        self.is_swapped = self._at_ends(steps < 0) & same_voice[comparison.pairs]

    def features(self) -> dict[str, Floats]:
        comparison = self._comparison
        distances = (
            0.25 * self.words_between
            + 0.5 * self.clauses_between
            + self.verbs_between
            + 2 * self.sentences_between
        )
        possible_links = np.maximum(comparison.words.rows.lengths()[1::2] - 1, 0)
        return {
            "closeness": ratio(comparison.sum_h(self.nearness), possible_links),
            "widest_gap": np.log1p(comparison.max_h(distances)),
            "swapped": np.log1p(comparison.sum_h(self.is_swapped)),
        }

    def _at_ends(self, values: NDArray[Any]) -> NDArray[Any]:
        spread = np.zeros(len(self._comparison.words), values.dtype)
        spread[self._ends] = values
        return spread

    def _words_between(self, words: Flags) -> NDArray[Any]:
        counts = np.cumsum(words)
        return self._at_ends(counts[self._right] - counts[self._left])

    def _tokens_between(self, tokens: Flags) -> NDArray[Any]:
        counts, places = np.cumsum(tokens), self._comparison.words.tokens
        return self._at_ends(counts[places[self._right]] - counts[places[self._left]])


class Roles:
    """The preposition over a noun stands in for its role: "in Paris" is not "from Paris", nor a subject."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        words = comparison.words
        own, partners = words.prepositions, words.prepositions[comparison.partners]
        self._is_noun = comparison.is_matched & (words.is_common_noun | words.is_name | words.is_number)
        self._is_kept = self._is_noun & (own == partners)
        continues_phrase = np.roll(self._is_noun, 1) & words.touches_previous
        differs = self._is_noun & ~self._is_kept & ~continues_phrase
        self.is_dropped: Flags = differs & (own == NO_PREPOSITION)
        self.is_added: Flags = differs & (partners == NO_PREPOSITION)
        self.is_changed: Flags = differs & ~self.is_dropped & ~self.is_added

    def features(self) -> dict[str, Floats]:
        sum_h = self._comparison.sum_h
        return {"same_roles": ratio(sum_h(self._is_kept), sum_h(self._is_noun))}


def _is_passive_with_agent(words: Words) -> Flags:
    """For each word: it follows a form of "be", does not end in -ing, and has "by" within two tokens."""
    is_by = np.append(words.tokens_among({"by"}) & ~words.batch.sentence_starts, [False, False])
    goes_on = np.append(~words.batch.sentence_starts, False)[words.tokens + 1]
    passive = words.in_scope(FORMS_OF_BE, 2) & goes_on & (is_by[words.tokens + 1] | is_by[words.tokens + 2])
    forms, candidates = words.batch.types.forms, np.flatnonzero(passive)
    passive[candidates] = [
        not forms[index].norm.endswith("ing") for index in words.types[candidates].tolist()
    ]
    return passive
