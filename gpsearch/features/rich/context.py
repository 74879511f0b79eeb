"""What surrounds each word in its sentence. Order, prepositions and fixed reaches stand in for a parser."""

import numpy as np

from gpsearch.features.ragged import Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.rich.terms import NOWHERE, Record, Records
from gpsearch.jit import inner, kernel

NEGATION_REACH, HEDGE_REACH = 6, 4
"""In content words other than adverbs."""
PREPOSITION_REACH = 4
"""In tokens, as in "in the big old house"; likewise the next."""
PARTICLE_REACH, BOUND_REACH, AGENT_REACH = 3, 3, 2


@kernel
def read_context(tokens: Ints, terms: Records, sentences: Records, words: Records) -> None:
    """Fills in each word's clause, scopes, preposition, voice and unit."""
    for number in range(len(sentences) - 1):
        sentence, end = sentences[number], sentences[number + 1].first_token
        _read_scopes(tokens, terms, sentence, end, words)
        _read_syntax(tokens, terms, sentence, end, words)


@inner
def _read_scopes(tokens: Ints, terms: Records, sentence: Record, end: int, words: Records) -> None:
    """Notes the negation and the hedge over each word."""
    place, negation, hedge, doubt = sentence.start, NOWHERE, NOWHERE, NOWHERE
    negation_left = hedge_left = previous = 0
    is_local = is_relative = False
    for token in range(sentence.first_token, end):
        # A question asserts nothing, nor does either half of a sentence that opens with "if".
        if terms[tokens[token]].flags & (f.QUESTION_MARK | f.CONDITION * (token == sentence.first_token)):
            doubt = token
    for token in range(sentence.first_token, end):
        flags = terms[tokens[token]].flags
        following = terms[tokens[token + 1]].flags if token + 1 < end else f.PUNCTUATION
        opens_clause = 0 if flags & f.RELATIVE else flags & f.CLAUSE_OPENER
        if flags & f.CONJUNCTION:
            opens_clause = following & (f.PRONOUN | f.AUXILIARY | f.DETERMINER | f.CAPITALISED)
        # "Without a hat" and "who is not tall" end where the sentence's own verb comes.
        ends_negation = opens_clause | flags & (f.AUXILIARY | f.VERB) * is_local
        if flags & f.BREAK or (ends_negation and negation_left < NEGATION_REACH):
            negation_left = 0
        if flags & f.BREAK or (opens_clause and hedge_left < HEDGE_REACH):
            hedge_left = 0
        word = words[min(place, len(words) - 1)]
        if place < sentence.end and word.token == token:
            word.negation = negation if negation_left > 0 else NOWHERE
            word.hedge = hedge if hedge_left > 0 else doubt
            word.flags |= f.FIRST_HEDGED * (hedge_left == HEDGE_REACH or doubt != NOWHERE)
            if not flags & (f.ADVERB | f.NEGATION):
                negation_left, hedge_left = negation_left - 1, hedge_left - 1
            place += 1
        is_bound = place < sentence.end and word.bound > lists.ABOUT and word.token <= token + BOUND_REACH
        if flags & f.NEGATION and not (following & f.ONLY or flags & f.PROPER or is_bound):
            is_double = negation_left == NEGATION_REACH and flags & f.CONTENT  # "Did not fail to".
            negation, negation_left = token, 0 if is_double else NEGATION_REACH
            is_local = is_relative or terms[tokens[token]].preposition != lists.NO_PREPOSITION
            is_local |= token > sentence.first_token and terms[tokens[token - 1]].preposition == lists.WITH
        if flags & f.HEDGE and not flags & f.PROPER:
            hedge, hedge_left = token, HEDGE_REACH
        is_relative = ((flags & f.RELATIVE and previous & f.NOUN) or is_relative * flags & f.AUXILIARY) != 0
        previous = flags
    if negation_left == NEGATION_REACH and place > sentence.start and words[place - 1].token != negation:
        words[place - 1].negation = negation  # "Ann won, and Bob did not."


@inner
def _read_syntax(tokens: Ints, terms: Records, sentence: Record, end: int, words: Records) -> None:
    """Notes each word's clause, preposition and nearby particles, a verb's voice and a number's unit."""
    place = sentence.start
    clause = segment = preposition = preposition_left = previous = 0
    after_be = False
    is_fronted = terms[tokens[sentence.first_token]].preposition != 0  # "In 1921," belongs with what follows.
    for token in range(sentence.first_token, end):
        term = terms[tokens[token]]
        flags = term.flags
        if place < sentence.end and words[place].token == token:
            word = words[place]
            word.clause, word.segment = clause, segment
            word.preposition = preposition if preposition_left > 0 else lists.NO_PREPOSITION
            word.flags |= f.AFTER_WORD * (previous & f.CONTENT != 0)
            word.flags |= f.AFTER_PUNCTUATION * (previous & f.PUNCTUATION != 0)
            after_subject = previous & (f.NOUN | f.PRONOUN | f.AUXILIARY | f.ADVERB)
            if after_be or flags & f.VERB or (flags & f.CAN_BE_VERB and after_subject):
                word.flags |= f.PREDICATE * (word.flags & (f.NAME | f.QUANTITY) == 0)
            if flags & f.PARTICIPLE and after_be and not previous & f.DETERMINER:
                word.flags |= f.PASSIVE
            for near in range(
                max(token - PARTICLE_REACH, sentence.first_token), min(token + PARTICLE_REACH, end)
            ):
                word.marks |= terms[tokens[near]].marks
                is_by = terms[tokens[near]].preposition == lists.BY
                if is_by and flags & f.PARTICIPLE and 0 < near - token <= (AGENT_REACH if after_be else 1):
                    word.flags |= f.PASSIVE | f.HAS_AGENT
            if not np.isnan(word.value) and not flags & (f.DATE | f.ORDINAL):
                _read_unit(terms, words, place, sentence.end)
            following = terms[tokens[min(token + 1, end - 1)]]
            word.flags |= f.OWNER * (following.flags & f.POSSESSIVE != 0)
            if flags & f.MOTION:
                word.flags |= following.flags & (f.RISE | f.FALL) * (following.flags & f.CONTENT == 0)
            after_be &= word.flags & (f.ADJECTIVE | f.ADVERB | f.OWNER) != 0
            place += 1
        preposition_left -= 1
        if term.preposition:
            preposition, preposition_left, after_be = term.preposition, PREPOSITION_REACH, False
        elif flags & (f.VERB | f.BREAK | f.BE) or (is_fronted and flags & (f.YEAR | f.DATE)):
            preposition_left = 0
        after_be = (after_be and not flags & f.BREAK) or flags & f.BE != 0
        clause += flags & f.CLAUSE_OPENER != 0
        if flags & (f.CLAUSE_OPENER | f.BREAK):
            segment, is_fronted = segment + (not is_fronted), False
        previous = flags


@inner
def _read_unit(terms: Records, words: Records, place: int, end: int) -> None:
    """What a number counts: the unit right after it, or else the first word that is no adjective."""
    number = words[place]
    for other in range(place + 1, end):
        word = words[other]
        if word.token - number.token != other - place or word.flags & f.QUANTITY:
            break
        number.unit = other
        if other == place + 1 and terms[word.term].dimension:
            number.dimension = terms[word.term].dimension
            number.value *= terms[word.term].value
            number.flags &= ~f.YEAR
        if number.dimension or not word.flags & f.ADJECTIVE:
            break
