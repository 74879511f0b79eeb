"""The sentences and content words of a batch, and what surrounds each word in its sentence."""

from typing import NamedTuple

import numpy as np
from numba import njit

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Flags, Floats, Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.rich.terms import Records, phrases_of, terms_of

NOWHERE = -1
SENTENCE_WORDS = 64
"""A longer sentence is cut into pieces of this many words, which keeps time linear."""
PASSAGE_SENTENCES = 4
TYPICAL_IDF = 9
NEGATION_REACH, HEDGE_REACH = 6, 4
"""In content words."""
PREPOSITION_REACH = 4
"""In tokens, as in "in the big old house"."""
NUMBER_WEIGHT, NAME_WEIGHT, LIGHT_WEIGHT, ADVERB_WEIGHT = 2.0, 1.5, 0.3, 0.5
_HASH_FACTOR = 1_000_003

WORD = np.dtype(
    [
        ("flags", "i8"),
        ("base", "i8"),  # Fields with the names of a `TERM`'s are its term's.
        ("value", "f8"),  # Of a number, times the size of its unit.
        ("dimension", "i8"),  # Of a number's unit.
        ("acronym", "i4"),
        ("initial", "i2"),
        ("preposition", "i1"),  # Whose phrase holds the word.
        ("bound", "i1"),  # Of a number: "about", "more than", ...
        ("token", "i4"),
        ("term", "i4"),
        ("phrase", "i4"),
        ("sentence", "i4"),
        ("clause", "i4"),  # Goes up at each clause opener.
        ("segment", "i4"),  # Goes up there too, and at each comma and sentence.
        ("negation", "i4"),  # The token that negates the word, or `NOWHERE`; likewise the next.
        ("hedge", "i4"),
        ("unit", "i4"),  # The word that a number counts, or `NOWHERE`.
        ("partner", "i4"),  # From here on, the alignment's. For a word of H, a word of T or `NOWHERE`.
        ("relation", "i4"),
        ("taken_by", "i4"),  # For a word of T, the last sentence of H that was seen to match it.
        ("credit", "f8"),  # How well its partner covers a word of H, or any word of H a word of T.
        ("rarity", "f8"),  # About 1 for an everyday noun.
        ("weight", "f8"),
    ],
    align=True,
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
    _read_context(tokens, terms, sides[-1], sentences, words)
    return Reading(sides, sentences, words[:count])


@njit(cache=True, nogil=True)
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
        has_claim, bound = False, lists.EXACT
        for token in range(offsets[side | 1], offsets[(side | 1) + 1]):
            has_claim |= terms[tokens[token]].flags & f.CONTENT != 0
        for token in range(offsets[side], offsets[side + 1]):
            term = terms[tokens[token]]
            flags = term.flags
            is_word = flags & f.CONTENT != 0 if has_claim else flags & f.PUNCTUATION == 0
            ahead = token + 1 + (term.bound < 0)
            is_bound = (
                term.bound != 0 and ahead < offsets[side + 1] and terms[tokens[ahead]].flags & f.QUANTITY != 0
            )
            if is_bound and (term.bound > 0 or lists.OF <= terms[tokens[token + 1]].preposition <= lists.TO):
                bound, is_word = abs(term.bound), False
                if (
                    bound > lists.ABOUT
                    and token > offsets[side]
                    and terms[tokens[token - 1]].flags & f.NEGATION
                ):
                    bound = lists.MORE_THAN + lists.AT_MOST - bound  # "No more than" is "at most".
            opens = starts[token] or token == offsets[side]
            if opens or (is_word and count - sentences[number].start == SENTENCE_WORDS):
                number += 1
                sentences[number].start = sentences[number].end = count
                sentences[number].first_token = token
            sentence = sentences[number]
            sentence.marks |= 0 if bound else term.marks
            if not flags & f.PUNCTUATION:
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
            word.flags, word.base, word.value = flags, term.base, term.value if flags & f.QUANTITY else np.nan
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


@njit(cache=True, nogil=True)
def _read_context(tokens: Ints, terms: Records, count: int, sentences: Records, words: Records) -> None:
    """Reads each sentence from left to right, and notes on each word the scopes that are open."""
    clause = segment = 0
    for number in range(count):
        place, end = sentences[number].start, sentences[number + 1].first_token
        negation = hedge = NOWHERE
        negation_left = hedge_left = preposition = preposition_left = previous = 0
        after_be = is_local = is_relative = False
        segment += 1
        for token in range(sentences[number].first_token, end):
            term = terms[tokens[token]]
            flags = term.flags
            following = terms[tokens[token + 1]].flags if token + 1 < end else f.PUNCTUATION
            has_negated = negation_left < NEGATION_REACH
            starts_clause = flags & f.CLAUSE_OPENER and not flags & (f.CONJUNCTION | f.RELATIVE)
            if flags & f.CONJUNCTION:
                starts_clause = following & (f.PRONOUN | f.AUXILIARY | f.DETERMINER | f.CAPITALISED)
            # "Without a hat" and "who is not tall" end where the sentence's own verb comes.
            ends_local = is_local and has_negated and flags & (f.AUXILIARY | f.VERB)
            if flags & f.BREAK or ends_local or (has_negated and (starts_clause or flags & f.RELATIVE)):
                negation_left = 0
            if flags & f.BREAK or (starts_clause and hedge_left < HEDGE_REACH):
                hedge_left = 0
            if place < sentences[number].end and words[place].token == token:
                word = words[place]
                word.clause, word.segment = clause, segment
                word.negation = negation if negation_left > 0 else NOWHERE
                word.hedge = hedge if hedge_left > 0 else NOWHERE
                word.preposition = preposition if preposition_left > 0 else lists.NO_PREPOSITION
                word.flags |= (
                    (f.AFTER_WORD if previous & f.CONTENT else 0)
                    | (f.AFTER_PUNCTUATION if previous & f.PUNCTUATION else 0)
                    | (f.AFTER_BE if after_be else 0)
                    | (f.OWNER if following & f.POSSESSIVE else 0)
                    | (f.NEGATION_HEAD if negation_left == NEGATION_REACH else 0)
                    | (f.HEDGE_HEAD if hedge_left == HEDGE_REACH else 0)
                )
                follows_subject = previous & (f.NOUN | f.PROPER | f.PRONOUN | f.AUXILIARY | f.ADVERB)
                if word.flags & f.VERB or after_be or (word.flags & f.CAN_BE_VERB and follows_subject):
                    word.flags |= 0 if word.flags & (f.NAME | f.QUANTITY) else f.PREDICATE
                for ahead in range(token + 1, token + 3):
                    if ahead < end and terms[tokens[ahead]].preposition == lists.BY and flags & f.PARTICIPLE:
                        word.flags |= f.HAS_AGENT if after_be or ahead == token + 1 else 0
                if word.flags & f.HAS_AGENT or (
                    flags & f.PARTICIPLE and after_be and not previous & f.DETERMINER
                ):
                    word.flags |= f.PASSIVE
                if flags & f.QUANTITY and not flags & f.DATE and place + 1 < sentences[number].end:
                    is_unit = words[place + 1].token == token + 1 and not following & f.QUANTITY
                    word.unit = place + 1 if is_unit else NOWHERE
                    if is_unit and terms[tokens[token + 1]].dimension:
                        word.dimension = terms[tokens[token + 1]].dimension
                        word.value *= terms[tokens[token + 1]].value
                if not flags & f.ADVERB:
                    negation_left, hedge_left = negation_left - 1, hedge_left - 1
                    after_be &= flags & f.ADJECTIVE != 0
                place += 1
            preposition_left -= 1
            if term.preposition:
                preposition, preposition_left, after_be = term.preposition, PREPOSITION_REACH, False
            elif flags & (f.VERB | f.BREAK | f.BE):
                preposition_left = 0
            bounds_number = (
                place < sentences[number].end
                and words[place].bound > lists.ABOUT
                and words[place].token <= token + 3
            )
            if flags & f.NEGATION and not (following & f.ONLY or flags & f.PROPER or bounds_number):
                negation, negation_left = token, NEGATION_REACH
                is_local = is_relative or term.preposition != 0 or previous & f.PREPOSITION != 0
            if flags & f.HEDGE and not flags & f.PROPER:
                hedge, hedge_left = token, HEDGE_REACH
            after_be |= flags & f.BE != 0
            is_relative = (
                flags & f.RELATIVE != 0
                and previous & f.NOUN != 0
                or (is_relative and flags & f.AUXILIARY != 0)
            )
            clause += flags & f.CLAUSE_OPENER != 0
            segment += flags & (f.CLAUSE_OPENER | f.BREAK) != 0
            previous = flags
