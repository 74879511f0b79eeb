"""Where a sentence of the hypothesis and its passage disagree."""

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import relations as r
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.rich.alignment import MATCH_CREDIT
from gpsearch.features.rich.terms import HEDGING, INDOORS, NOWHERE, PARTICLE_BITS, Record, Records
from gpsearch.features.rich.words import Reading
from gpsearch.jit import inner, kernel

KINDS = ("negation", "hedge", "opposite", "particle", "number", "roles", "replaced")
NEGATION, HEDGE, OPPOSITE, PARTICLE, NUMBER, ROLES, REPLACED = range(len(KINDS))
ARGUMENT_REACH = 8
"""How many content words away from a predicate its subject or object may stand."""
NEIGHBOUR_REACH = 3
"""The same for two words that exchange their prepositions."""
COMMON_SENSE = 0.84
"""The least weight of a key that comes from one of a word's first three senses in its own part of speech."""
AGREEMENT = 0.2
"""How much more similar its company must be for another number to displace one that agrees."""
_ARGUMENTS = f.NOMINAL | f.ADJECTIVE  # "The old dog" and "the young dog" differ by their adjectives.
_WORD_CLASSES = f.NOUN | f.VERB | f.ADJECTIVE | f.ADVERB | f.NAME | f.QUANTITY
_NO_ROLE, _SUBJECT, _OBJECT = 0, -1, -2
"""Other roles are the numbers of prepositions."""


def find_clashes(batch: Batch, reading: Reading) -> Ints:
    """For each word of H and each of `KINDS`, the word of T that it clashes with, or `NOWHERE`.

    An unmatched word under a negation of H clashes with itself.
    """
    clashes = np.full((len(reading.words), len(KINDS)), NOWHERE, np.int32)
    _check_pairs(*reading, *r.keys_of(batch), clashes)
    return clashes


@kernel
def _check_pairs(
    sides: Ints, sentences: Records, words: Records, spans: Ints, keys: Records, clashes: Ints
) -> None:
    for side in range(1, len(sides) - 1, 2):
        for number in range(sides[side], sides[side + 1]):
            claim = sentences[number]
            particles = opposite_particles(claim.marks, claim.passage_marks)
            for place in range(claim.start, claim.start if claim.is_copy else claim.end):
                word, partner = words[place], words[words[place].partner]
                is_matched = word.credit >= MATCH_CREDIT
                if _negation_clashes(words, place, claim):
                    clashes[place, NEGATION] = word.partner if is_matched else place
                if word.relation == r.ANTONYM and (word.negation < 0) == (partner.negation < 0):
                    clashes[place, OPPOSITE] = word.partner
                if (word.flags & f.QUANTITY or word.unit != NOWHERE) and word.negation == NOWHERE:
                    clashes[place, NUMBER] = _clashing_number(sentences, words, place, claim)
                if not is_matched:
                    clashes[place, REPLACED] = _replaced_word(sentences, words, place, claim, spans, keys)
                    continue
                if word.relation != r.ANTONYM:
                    clashes[place, OPPOSITE] = _crossed_antonym(words, place, claim, spans, keys)
                is_stated = word.flags & f.PREDICATE or partner.flags & f.FIRST_HEDGED
                if partner.hedge != NOWHERE and is_stated and not claim.marks & HEDGING:
                    clashes[place, HEDGE] = word.partner
                if particles & (INDOORS | opposite_particles(word.marks, partner.marks)):
                    clashes[place, PARTICLE] = word.partner
                if word.flags & _ARGUMENTS:
                    clashes[place, ROLES] = max(
                        _exchanged_with(words, place, claim), _turned_by(words, place, claim)
                    )


@inner
def _negation_clashes(words: Records, place: int, claim: Record) -> bool:
    """Whether the word or its partner is under a negation that nothing on the other side answers.

    A negation answers another if they share a word, and so does an antonym: "not open" and "closed".
    """
    word = words[place]
    theirs = words[word.partner].negation if word.credit >= MATCH_CREDIT else NOWHERE
    if (word.negation == NOWHERE) == (theirs == NOWHERE):
        return False
    for other in range(claim.start, claim.end):
        second, partner = words[other], words[words[other].partner]
        in_scope = second.negation == word.negation if theirs == NOWHERE else partner.negation == theirs
        both_negated = min(second.negation, partner.negation) != NOWHERE
        if second.partner != NOWHERE and in_scope and both_negated != (second.relation == r.ANTONYM):
            return False
    return True


@inner
def opposite_particles(ours: int, theirs: int) -> int:
    """The marks of each two particles, such as "up" and "down", of which either side alone has one."""
    found = 0
    for bit in range(0, PARTICLE_BITS, 2):
        if (ours >> bit & 3) * (theirs >> bit & 3) == 2:
            found |= 3 << bit
    return found


@inner
def _crossed_antonym(words: Records, place: int, claim: Record, spans: Ints, keys: Records) -> int:
    """The antonym that T says of this word's neighbour, while it says the word itself of something else.

    So "sales rose and costs fell" opposes "costs rose".
    """
    word, partner = words[place], words[words[place].partner]
    for step in range(-1, 2, 2):
        if not claim.start <= place + step < claim.end or words[place + step].credit < MATCH_CREDIT:
            continue
        neighbour = words[place + step].partner
        source, other = neighbour - step, word.partner + step
        if not (_is_beside(words, neighbour, source) and _is_beside(words, word.partner, other)):
            continue
        theirs = words[source]
        if words[other].base == words[neighbour].base or (theirs.negation < 0) != (word.negation < 0):
            continue
        if (word.flags ^ theirs.flags) & (f.RISE | f.FALL) == f.RISE | f.FALL:
            return source
        for implied in range(spans[theirs.term, r.PARENTS_END], spans[theirs.term, r.END]):
            for own in range(spans[partner.term, r.START], spans[partner.term, r.HAS_END]):
                if keys[implied].relation == r.ANTONYM and keys[implied].key == keys[own].key:
                    return source
    return NOWHERE


@inner
def _is_beside(words: Records, place: int, other: int) -> bool:
    """Whether there is such another word, in this one's segment."""
    if not 0 <= other < len(words):
        return False
    return words[other].sentence == words[place].sentence and words[other].segment == words[place].segment


@inner
def _replaced_word(
    sentences: Records, words: Records, place: int, claim: Record, spans: Ints, keys: Records
) -> int:
    """An unmatched word of the passage that stands in this one's place, or is its sibling in WordNet."""
    word = words[place]
    if word.relation == r.MORE_GENERAL or word.flags & f.LIGHT:
        return NOWHERE
    for part in range(claim.passage_size):
        sentence = sentences[claim.passage[part]]
        for source in range(sentence.start, sentence.end):
            theirs = words[source]
            if theirs.credit >= MATCH_CREDIT:
                continue
            if not (word.flags ^ theirs.flags) & _WORD_CLASSES and word.preposition == theirs.preposition:
                for step in range(-1, 2, 2):
                    if (
                        claim.start <= place + step < claim.end
                        and sentence.start <= source + step < sentence.end
                    ):
                        neighbour = words[place + step]
                        if neighbour.partner == source + step and neighbour.credit >= MATCH_CREDIT:
                            return source
            for ours in range(spans[word.term, r.HAS_END], spans[word.term, r.PARENTS_END]):
                for other in range(spans[theirs.term, r.HAS_END], spans[theirs.term, r.PARENTS_END]):
                    if (
                        keys[ours].key == keys[other].key
                        and min(keys[ours].weight, keys[other].weight) > COMMON_SENSE
                    ):
                        return source
    return NOWHERE


@inner
def _clashing_number(sentences: Records, words: Records, place: int, claim: Record) -> int:
    """The passage's number that has this one's value in another unit, or another value for the same thing."""
    word = words[place]
    is_met = word.credit >= MATCH_CREDIT or word.relation == r.MORE_GENERAL
    found, closest = NOWHERE, -1.0
    for part in range(claim.passage_size):
        sentence = sentences[claim.passage[part]]
        for source in range(sentence.start, sentence.end):
            theirs = words[source]
            if not theirs.flags & f.QUANTITY and theirs.unit == NOWHERE:
                continue
            agrees = is_met and theirs.base == words[word.partner].base
            is_alike = word.unit == theirs.unit
            if (word.flags | theirs.flags) & (f.DATE | f.YEAR):
                is_alike = min(word.flags & (f.DATE | f.YEAR), theirs.flags & (f.DATE | f.YEAR)) != 0
            elif word.dimension and theirs.dimension:
                is_alike = agrees or word.dimension == theirs.dimension
                is_converted = word.relation == r.AMOUNT or word.bound != lists.EXACT
                agrees &= word.dimension == theirs.dimension
                agrees &= is_converted or words[word.unit].base == words[theirs.unit].base
            if min(word.unit, theirs.unit) != NOWHERE and words[word.unit].credit >= MATCH_CREDIT:
                is_alike |= words[words[word.unit].partner].base == words[theirs.unit].base
            if agrees or (is_alike and not (word.flags ^ theirs.flags) & f.ORDINAL):
                # Of the numbers that could be meant, the one in the most similar company is.
                company = _shared_words(words, place, claim, theirs, sentence) + AGREEMENT * agrees
                if company > closest:
                    found, closest = NOWHERE if agrees else source, company
    return found


@inner
def _shared_words(words: Records, number: int, claim: Record, theirs: Record, sentence: Record) -> float:
    """The words that the segments of two numbers share. Each counts by its nearness to H's number."""
    count, ours = 0.0, words[number]
    for place in range(claim.start, claim.end):
        word = words[place]
        if word.segment == ours.segment and word.credit >= MATCH_CREDIT and not word.flags & f.QUANTITY:
            for source in range(sentence.start, sentence.end):
                if words[source].segment == theirs.segment and words[source].base == words[word.partner].base:
                    count += 1 / max(abs(place - number), 1)
                    break
    return count


@inner
def _exchanged_with(words: Records, place: int, claim: Record) -> int:
    """The partner of another word of H, where the two partners have each other's roles."""
    word, partner = words[place], words[words[place].partner]
    for other in range(claim.start, claim.end):
        second, its_partner = words[other], words[words[other].partner]
        if second.credit < MATCH_CREDIT or not second.flags & _ARGUMENTS or second.base == word.base:
            continue
        if partner.sentence != its_partner.sentence:
            continue
        if (
            word.preposition == its_partner.preposition != second.preposition == partner.preposition
            and max(word.preposition, second.preposition) > lists.THAN
            and not lists.WITH <= max(word.preposition, second.preposition) <= lists.BESIDE
            and max(abs(place - other), abs(word.partner - second.partner)) <= NEIGHBOUR_REACH
            and (word.segment, partner.segment) == (second.segment, its_partner.segment)
        ):
            return second.partner
        for pivot in range(claim.start, claim.end):
            predicate = words[pivot]
            if not r.SAME_WORD <= predicate.relation <= r.DERIVATION or predicate.flags & f.SYMMETRIC:
                continue
            if predicate.flags & words[predicate.partner].flags & f.PREDICATE:
                role, exchanged = _role(words, place, pivot), _role(words, other, pivot)
                if (
                    _NO_ROLE != role != exchanged != _NO_ROLE
                    and role == _role(words, second.partner, predicate.partner)
                    and exchanged == _role(words, word.partner, predicate.partner)
                ):
                    return second.partner
    return NOWHERE


@inner
def _turned_by(words: Records, place: int, claim: Record) -> int:
    """The verb of T whose subject is this word's partner, where H makes the word its object; or the reverse.

    A subject counts only if the verb has an object: "opened the door" does imply "the door opened".
    """
    word = words[place]
    for pivot in range(max(place - 1, claim.start), min(place + 2, claim.end)):
        verb = words[pivot].partner
        if words[pivot].relation != r.SAME_WORD or not words[pivot].flags & words[verb].flags & f.VERB:
            continue
        ours, theirs = _role(words, place, pivot), _role(words, word.partner, verb)
        if ours * theirs == _SUBJECT * _OBJECT and abs(word.partner - verb) == 1 and ours < 0:
            active = pivot if ours == _SUBJECT else verb
            after = min(active + 1, len(words) - 1)
            has_object = _role(words, after, active) == _OBJECT and not words[after].preposition
            is_plain = not (words[pivot].flags | words[verb].flags) & (f.SYMMETRIC | f.AFTER_PUNCTUATION)
            if has_object and is_plain and word.relation <= r.SYNONYM and not words[after].flags & f.DATE:
                return verb
    return NOWHERE


@inner
def _role(words: Records, place: int, pivot: int) -> int:
    """What a word is to a predicate, by its place and preposition, and the predicate's voice."""
    word, predicate = words[place], words[pivot]
    if word.sentence != predicate.sentence or not 0 < abs(place - pivot) <= ARGUMENT_REACH:
        return _NO_ROLE
    if place == pivot - 1 and word.flags & f.OWNER:
        return _OBJECT
    if place < pivot:
        return _NO_ROLE if word.preposition else _OBJECT if predicate.flags & f.PASSIVE else _SUBJECT
    if word.segment != predicate.segment or lists.WITH <= word.preposition <= lists.BESIDE:
        return _NO_ROLE
    if word.preposition == lists.BY and predicate.flags & f.HAS_AGENT:
        return _SUBJECT
    if word.preposition not in (lists.NO_PREPOSITION, lists.OF):
        return word.preposition
    return _NO_ROLE if predicate.flags & f.PASSIVE else _OBJECT
