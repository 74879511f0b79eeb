"""The sentences and content words of a batch, and what surrounds each word in its sentence."""

from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Flags, Floats, Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.rich.context import read_context
from gpsearch.features.rich.terms import NOWHERE, Records, phrases_of, terms_of
from gpsearch.jit import inner, kernel

SENTENCE_WORDS, SENTENCE_TOKENS = 64, 256
"""A longer sentence is cut into pieces of this size, which keeps time linear."""
PASSAGE_SENTENCES = 4
TYPICAL_IDF = 9
NUMBER_WEIGHT, NAME_WEIGHT, LIGHT_WEIGHT, ADVERB_WEIGHT = 2.0, 1.5, 0.3, 0.5
_HASH_FACTOR = 1_000_003

WORD = np.dtype(
    [
        ("flags", "i8"),
        ("marks", "i8"),  # Those of the tokens near it.
        ("base", "i8"),  # Fields with the names of a `TERM`'s are its term's.
        ("value", "f8"),  # Of a number, times the size of its unit.
        ("dimension", "i8"),  # Of a number's unit.
        ("acronym", "i8"),
        ("initial", "i8"),
        ("preposition", "i8"),  # Whose phrase holds the word.
        ("bound", "i8"),  # Of a number: "about", "more than", ...
        ("token", "i8"),
        ("term", "i8"),
        ("phrase", "i8"),
        ("sentence", "i8"),
        ("clause", "i8"),  # Goes up at each clause opener.
        ("segment", "i8"),  # Goes up there too, and at each comma.
        ("negation", "i8"),  # The token that negates the word, or `NOWHERE`; likewise the next.
        ("hedge", "i8"),
        ("unit", "i8"),  # The word that a number counts, or `NOWHERE`.
        ("partner", "i8"),  # From here on, the alignment's. For a word of H, a word of T or `NOWHERE`.
        ("relation", "i8"),
        ("taken_by", "i8"),  # For a word of T, the last sentence of H that was seen to match it.
        ("credit", "f8"),  # How well its partner covers a word of H, or any word of H a word of T.
        ("rarity", "f8"),  # About 1 for an everyday noun.
        ("weight", "f8"),
    ]
)
SENTENCE = np.dtype(
    [
        ("start", "i8"),  # Among the words.
        ("end", "i8"),
        ("first_token", "i8"),
        ("marks", "i8"),  # Those of its tokens.
        ("hash", "i8"),  # Of its tokens.
        ("passage", "i8", PASSAGE_SENTENCES),  # For a sentence of H, the sentences of T that support it best,
        ("passage_size", "i8"),  # and how many they are. For one of T, 1 if it is in some passage.
        ("passage_marks", "i8"),
        ("is_copy", "i8"),  # Whether T holds it word for word.
    ]
)


class Reading(NamedTuple):
    sides: Ints
    """The sentences of row `i` of `Batch.tokens` are those from `sides[i]` up to `sides[i + 1]`."""
    sentences: Records
    """Each a `SENTENCE`, and one more that starts where the tokens end."""
    words: Records


def read(batch: Batch) -> Reading:
    """A pair's words are its content tokens, or all but punctuation where the hypothesis has none."""
    offsets, tokens = batch.tokens
    phrases = phrases_of(batch)[0][batch.first_token : batch.first_token + len(tokens)]
    sides = np.zeros(len(offsets), np.int64)
    most_sentences = np.count_nonzero(batch.sentence_starts) + len(tokens) // SENTENCE_WORDS + len(offsets)
    sentences, words = np.zeros(most_sentences, SENTENCE), np.zeros(len(tokens), WORD)
    terms = terms_of(batch)
    count = _list_words(
        offsets, tokens, batch.sentence_starts, phrases, terms, batch.types.idf, sides, sentences, words
    )
    sentences = sentences[: sides[-1] + 1]
    read_context(tokens, terms, sentences, words)
    return Reading(sides, sentences, words[:count])


@kernel
def _list_words(
    offsets: Ints,
    tokens: Ints,
    starts: Flags,
    phrases: Ints,
    terms: Records,
    idf: Floats,
    sides: Ints,
    sentences: Records,
    words: Records,
) -> int:
    """Fills the last three with what does not depend on a word's neighbours. Returns the count of words."""
    count, number = 0, -1
    for side in range(len(offsets) - 1):
        has_claim, bound, previous = False, lists.EXACT, 0
        for token in range(offsets[side | 1], offsets[(side | 1) + 1]):
            has_claim |= terms[tokens[token]].flags & f.CONTENT != 0
        for token in range(offsets[side], offsets[side + 1]):
            term = terms[tokens[token]]
            flags = term.flags
            is_word = flags & f.CONTENT != 0 if has_claim else flags & f.PUNCTUATION == 0
            if term.bound and _is_bound(tokens, terms, token, offsets[side + 1]):
                bound, is_word = abs(term.bound), False
                if bound > lists.ABOUT and previous & f.NEGATION:
                    bound = lists.MORE_THAN + lists.AT_MOST - bound  # "No more than" is "at most".
            previous = flags
            opens = starts[token] or token == offsets[side]
            is_full = is_word and count - sentences[number].start == SENTENCE_WORDS
            if opens or is_full or token - sentences[number].first_token == SENTENCE_TOKENS:
                number += 1
                sentences[number].start = sentences[number].end = count
                sentences[number].first_token = token
            sentence = sentences[number]
            sentence.marks |= 0 if bound else term.marks
            if flags & f.QUESTION_MARK or not flags & f.PUNCTUATION:
                sentence.hash = sentence.hash * _HASH_FACTOR + term.written
            if not is_word:
                continue
            weight = LIGHT_WEIGHT if flags & f.LIGHT else ADVERB_WEIGHT if flags & f.ADVERB else 1.0
            if flags & f.QUANTITY:
                weight = NUMBER_WEIGHT
            elif flags & f.CAPITALISED and (flags & f.PROPER or not opens):
                flags, weight = flags & ~(f.VERB | f.CAN_BE_VERB | f.LIGHT | f.ADVERB) | f.NAME, NAME_WEIGHT
            elif flags & f.NOUN:
                flags |= f.COMMON_NOUN
            word = words[count]
            word.flags, word.base, word.value = flags, term.base, np.nan if term.dimension else term.value
            word.acronym, word.initial, word.bound = term.acronym, term.initial, bound
            bound = lists.EXACT
            word.token, word.term, word.phrase, word.sentence = token, tokens[token], phrases[token], number
            word.unit = word.partner = word.taken_by = NOWHERE
            word.rarity = np.sqrt(idf[tokens[token]] / TYPICAL_IDF)
            word.weight = weight * word.rarity
            count += 1
            sentence.end = count
        sides[side + 1] = number + 1
    sentences[number + 1].first_token = len(tokens)
    return count


@inner
def _is_bound(tokens: Ints, terms: Records, token: int, end: int) -> bool:
    """Whether a word such as "over" or "more" says here how far the next number holds."""
    is_linked = terms[tokens[token]].bound < 0
    number = terms[tokens[min(token + 1 + is_linked, end - 1)]]
    if np.isnan(number.value) or number.dimension or number.flags & f.ORDINAL:
        return False
    if terms[tokens[token]].flags & f.CLAUSE_OPENER:
        return number.flags & f.YEAR != 0
    return not is_linked or lists.OF <= terms[tokens[token + 1]].preposition <= lists.TO
