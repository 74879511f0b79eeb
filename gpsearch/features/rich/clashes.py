"""Where a sentence of the hypothesis and its passage disagree. Each check notes a word of either side."""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from gpsearch.features.ragged import Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.rich.alignment import MATCH_CREDIT
from gpsearch.features.rich.relations import AMOUNT, ANTONYM
from gpsearch.features.rich.terms import HEDGING, PARTICLE_BITS, Records
from gpsearch.features.rich.words import NOWHERE, Reading

KINDS = ("negation", "hedge", "opposite", "number", "roles")
NEGATION, HEDGE, OPPOSITE, NUMBER, ROLES = range(len(KINDS))
ARGUMENT_REACH = 8
"""How many content words may lie between a predicate and its subject or object."""
NEIGHBOUR_REACH = 3
"""The same between two words that exchange their prepositions."""
_NO_ROLE, _SUBJECT, _OBJECT = 0, -1, -2
"""Other roles are the numbers of prepositions."""


def find_clashes(reading: Reading) -> Ints:
    """For each word of H and each of `KINDS`, the word of T that it clashes with, or `NOWHERE`.

    A negation of H that bears on no word of T clashes with itself.
    """
    clashes = np.full((len(reading.words), len(KINDS)), NOWHERE, np.int32)
    _check_pairs(*reading, clashes)
    return clashes


@njit(cache=True, nogil=True)
def _check_pairs(sides: Ints, sentences: Records, words: Records, clashes: Ints) -> None:
    for side in range(1, len(sides) - 1, 2):
        for number in range(sides[side], sides[side + 1]):
            claim = sentences[number]
            for place in range(claim.start, claim.start if claim.is_copy else claim.end):
                word = words[place]
                is_matched = word.credit >= MATCH_CREDIT
                if _negation_clashes(words, place, claim.start, claim.end):
                    clashes[place, NEGATION] = word.partner if is_matched else place
                if is_matched and words[word.partner].hedge != NOWHERE and not claim.marks & HEDGING:
                    clashes[place, HEDGE] = word.partner
                if word.relation == ANTONYM and (word.negation < 0) == (words[word.partner].negation < 0):
                    clashes[place, OPPOSITE] = word.partner
                if word.flags & f.QUANTITY:
                    clashes[place, NUMBER] = _clashing_number(sentences, words, place)
                if is_matched and word.flags & f.NOMINAL:
                    clashes[place, ROLES] = _exchanged_with(words, place, claim.start, claim.end)


@register_jitable
def _negation_clashes(words: Records, place: int, start: int, end: int) -> bool:
    """Whether the word or its partner is under a negation that nothing on the other side answers.

    A negation answers another if they share a word, and so does an antonym: "not open" and "closed".
    """
    word = words[place]
    theirs = words[word.partner].negation if word.credit >= MATCH_CREDIT else NOWHERE
    if (word.negation == NOWHERE) == (theirs == NOWHERE):
        return False
    for other in range(start, end):
        partner = words[other].partner
        if partner == NOWHERE:
            continue
        is_ours = word.negation != NOWHERE and words[other].negation == word.negation
        is_theirs = theirs != NOWHERE and words[partner].negation == theirs
        both_negated = min(words[other].negation, words[partner].negation) != NOWHERE
        if (is_ours or is_theirs) and both_negated != (words[other].relation == ANTONYM):
            return False
    return True


@register_jitable
def opposite_particles(ours: int, theirs: int) -> int:
    """The marks of two particles such as "up" and "down", of which each side alone has one; or 0."""
    for bit in range(0, PARTICLE_BITS, 2):
        if (ours >> bit & 3) * (theirs >> bit & 3) == 2:
            return 3 << bit
    return 0


@register_jitable
def _clashing_number(sentences: Records, words: Records, place: int) -> int:
    """The passage's number that has this one's value in another unit, or another value for the same thing."""
    word, claim = words[place], sentences[words[place].sentence]
    is_matched = word.credit >= MATCH_CREDIT
    found, closest = NOWHERE, -1
    for part in range(claim.passage_size):
        for source in range(sentences[claim.passage[part]].start, sentences[claim.passage[part]].end):
            theirs = words[source]
            if not theirs.flags & f.QUANTITY:
                continue
            agrees = is_matched and theirs.base == words[word.partner].base
            same_unit = word.unit == theirs.unit
            if word.dimension and theirs.dimension:
                same_unit = agrees or word.dimension == theirs.dimension
                agrees &= word.dimension == theirs.dimension and (
                    word.relation == AMOUNT
                    or word.bound != lists.EXACT
                    or words[word.unit].base == words[theirs.unit].base
                )
            elif min(word.unit, theirs.unit) != NOWHERE:
                unit = words[word.unit]
                same_unit = (
                    unit.credit >= MATCH_CREDIT and words[unit.partner].base == words[theirs.unit].base
                )
            if (word.flags | theirs.flags) & f.DATE:
                same_unit = word.flags & theirs.flags & f.DATE != 0
            if not (agrees or same_unit):
                continue
            # Of the numbers that could be meant, the one in the most similar company is.
            company = 4 * _shared_words(sentences, words, place, source) + 2 * same_unit + agrees
            if company > closest:
                found, closest = NOWHERE if agrees else source, company
    return found


@register_jitable
def _shared_words(sentences: Records, words: Records, place: int, source: int) -> int:
    """How many words in the segment of a word of H have their partner's like in that of a word of T."""
    claim, sentence, count = sentences[words[place].sentence], sentences[words[source].sentence], 0
    for ours in range(claim.start, claim.end):
        word = words[ours]
        if (
            word.segment == words[place].segment
            and word.credit >= MATCH_CREDIT
            and not word.flags & f.QUANTITY
        ):
            for theirs in range(sentence.start, sentence.end):
                if (
                    words[theirs].segment == words[source].segment
                    and words[theirs].base == words[word.partner].base
                ):
                    count += 1
                    break
    return count


@register_jitable
def _exchanged_with(words: Records, place: int, start: int, end: int) -> int:
    """The word of T that has this word's role, where this word's partner has that one's role in H."""
    word = words[place]
    for other in range(start, end):
        second = words[other]
        if second.credit < MATCH_CREDIT or not second.flags & f.NOMINAL or second.base == word.base:
            continue
        if words[word.partner].sentence != words[second.partner].sentence:
            continue
        ours, theirs = word.preposition, second.preposition
        if ours == words[second.partner].preposition != theirs == words[word.partner].preposition:
            is_near = max(abs(place - other), abs(word.partner - second.partner)) <= NEIGHBOUR_REACH
            if (
                is_near
                and not lists.TO < max(ours, theirs) <= lists.BESIDE
                and max(ours, theirs) > lists.THAN
            ):
                return second.partner
        for pivot in range(start, end):
            predicate = words[pivot]
            if predicate.credit < MATCH_CREDIT or predicate.flags & f.SYMMETRIC:
                continue
            if predicate.flags & words[predicate.partner].flags & f.PREDICATE:
                role = role_of(words, place, pivot)
                if role and role == role_of(words, second.partner, predicate.partner):
                    exchanged = role_of(words, other, pivot)
                    if exchanged and role != exchanged == role_of(words, word.partner, predicate.partner):
                        return second.partner
    return NOWHERE


@register_jitable
def role_of(words: Records, place: int, pivot: int) -> int:
    """What a word is to a predicate, by its place and preposition, and the predicate's voice."""
    word, predicate = words[place], words[pivot]
    if word.sentence != predicate.sentence or not 0 < abs(place - pivot) <= ARGUMENT_REACH:
        return _NO_ROLE
    if place < pivot:
        if word.flags & f.OWNER and place == pivot - 1:
            return _OBJECT
        return _NO_ROLE if word.preposition else _OBJECT if predicate.flags & f.PASSIVE else _SUBJECT
    if word.segment != predicate.segment:
        return _NO_ROLE
    if word.preposition == lists.BY and predicate.flags & f.HAS_AGENT:
        return _SUBJECT
    if lists.WITH <= word.preposition <= lists.BESIDE:
        return _NO_ROLE
    return _OBJECT if word.preposition in (lists.NO_PREPOSITION, lists.OF) else word.preposition
