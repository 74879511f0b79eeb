"""Sums and counts over each pair's aligned words, from which the features are one step away."""

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Ints
from gpsearch.features.rich import clashes as c
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import terms
from gpsearch.features.rich.alignment import MATCH_CREDIT
from gpsearch.features.rich.relations import MORE_SPECIFIC, SAME_WORD
from gpsearch.features.rich.terms import NOWHERE, Record, Records
from gpsearch.features.rich.word_lists import THAN
from gpsearch.features.rich.words import Reading
from gpsearch.jit import inner, kernel

WORDS_ACROSS, VERBS_ACROSS = 8, 1
"""What is taken to lie between two sentences, so that their order and distance do not matter."""

PHRASE_REACH = 2
"""In content words: "blue coat" is still a phrase in "blue wool coat"."""

_FIELDS = (
    # H's words: how many, their weight, and the part of it that T does not cover.
    "words weight missing inexact common_weight common_missing noun_weight noun_missing worst_miss "
    "outside_sentence unmatched credit new_names new_numbers generalised "
    # For `support`, by class of word: the credit, and the rarity that is missing.
    "number_credit name_credit number_missing name_missing light_missing verb_missing other_missing "
    # The words of the passages, and of all T.
    "t_weight t_missing t_unmatched t_words t_lead "
    # H's tokens and pairs of neighbouring tokens, and those that the passage lacks.
    "tokens new_tokens bigrams new_bigrams new_prepositions "
    # Links join each matched word of H to the one before it.
    "possible_links links nearness widest_gap swapped word_gaps verb_gaps clause_gaps split_phrases "
    # Matched nouns, and what became of their prepositions.
    "nouns same_prepositions dropped added changed "
    # Clashes.
    "t_negated h_negated flipped refuted hedged antonyms noun_antonyms particles numbers roles replaced "
    "personal absolute"
)
TOTALS = np.dtype([(name, "f8") for name in _FIELDS.split()])


def add_up(batch: Batch, reading: Reading, clashes: Ints) -> Records:
    """The `TOTALS` of each pair."""
    totals = np.zeros(len(batch), TOTALS)
    _add_pairs(*reading, clashes, totals)
    _add_tokens(reading.sides, reading.sentences, batch.tokens.values, terms.terms_of(batch), totals)
    return totals


@kernel
def _add_tokens(sides: Ints, sentences: Records, tokens: Ints, types: Records, totals: Records) -> None:
    """Compares the tokens as they are written, function words included."""
    for pair in range(len(totals)):
        total = totals[pair]
        for number in range(sides[2 * pair + 1], sides[2 * pair + 2]):
            claim, before = sentences[number], 0
            for token in range(claim.first_token, sentences[number + 1].first_token):
                term = types[tokens[token]]
                if term.flags & f.PUNCTUATION:
                    continue
                has_token = has_bigram = False
                for part in range(claim.passage_size):
                    source, previous = claim.passage[part], 0
                    for place in range(sentences[source].first_token, sentences[source + 1].first_token):
                        other = types[tokens[place]]
                        has_token |= other.written == term.written
                        has_bigram |= other.written == term.written and previous == before
                        previous = previous if other.flags & f.PUNCTUATION else other.written
                total.tokens += 1
                total.new_tokens += not has_token
                total.new_prepositions += term.preposition > THAN and not has_token
                total.bigrams += before != 0
                total.new_bigrams += before != 0 and not has_bigram
                before = term.written


@kernel
def _add_pairs(sides: Ints, sentences: Records, words: Records, clashes: Ints, totals: Records) -> None:
    for pair in range(len(totals)):
        total = totals[pair]
        for number in range(sides[2 * pair], sides[2 * pair + 1]):
            source = sentences[number]
            total.t_words += source.end - source.start
            for place in range(source.start, source.end if source.passage_size else source.start):
                total.t_weight += words[place].weight
                total.t_missing += words[place].weight * (1 - words[place].credit)
                total.t_unmatched += words[place].credit < MATCH_CREDIT
        for number in range(sides[2 * pair + 1], sides[2 * pair + 2]):
            claim = sentences[number]
            _add_coverage(words, claim, total)
            _add_links(words, number, claim.start, claim.end, total)
            _add_clashes(sentences, words, number, clashes, total)
            total.personal += claim.marks & ~claim.passage_marks & terms.PERSONAL != 0
            total.absolute += claim.marks & ~claim.passage_marks & terms.ABSOLUTE != 0
            best, lead = sentences[claim.passage[0]], 0
            while (
                claim.passage_size
                and best.start + lead < best.end
                and words[best.start + lead].credit < MATCH_CREDIT
            ):
                lead += 1
            total.t_lead = max(total.t_lead, lead / max(best.end - best.start, 1))
        if total.t_words and not total.words:  # Nothing supports a hypothesis without words.
            total.weight = total.missing = total.inexact = total.worst_miss = 1.0
            total.words = total.unmatched = total.other_missing = total.outside_sentence = 1.0
            total.tokens = total.new_tokens = 1.0


@inner
def _add_coverage(words: Records, claim: Record, total: Record) -> None:
    start, end = claim.start, claim.end
    weight = missing = 0.0
    for place in range(start, end):
        word = words[place]
        loss, lack = word.weight * (1 - word.credit), word.rarity * (1 - word.credit)
        is_unmatched = word.credit < MATCH_CREDIT
        weight, missing = weight + word.weight, missing + loss
        total.credit += word.credit
        total.unmatched += is_unmatched
        total.outside_sentence += loss if words[word.partner].sentence == claim.passage[0] else word.weight
        total.generalised += word.relation == MORE_SPECIFIC and not is_unmatched
        total.inexact += loss if word.relation == SAME_WORD else word.weight
        total.worst_miss = max(total.worst_miss, loss)
        if word.flags & f.QUANTITY:
            total.new_numbers += is_unmatched
            total.number_credit += word.credit
            total.number_missing += lack
        elif word.flags & f.NAME:
            total.new_names += is_unmatched
            total.name_credit += word.credit
            total.name_missing += lack
        else:
            total.common_weight += word.weight
            total.common_missing += loss
            if word.flags & f.LIGHT:
                total.light_missing += lack
            elif word.flags & (f.VERB | f.ADVERB):
                total.verb_missing += lack
            else:
                total.other_missing += lack
        if word.flags & f.COMMON_NOUN:
            total.noun_weight += word.weight
            total.noun_missing += loss
    total.words += end - start
    total.weight += weight
    total.missing += missing


@inner
def _add_links(words: Records, number: int, start: int, end: int, total: Record) -> None:
    """How far apart, in what order and under which prepositions the partners of the matched words stand."""
    voices, last = 0, NOWHERE
    for place in range(start, end):
        if words[place].credit >= MATCH_CREDIT:
            words[words[place].partner].taken_by = number
            voices |= (words[place].flags ^ words[words[place].partner].flags) & f.HAS_AGENT
    total.possible_links += max(end - start - 1, 0)
    for place in range(start, end):
        word = words[place]
        if word.credit < MATCH_CREDIT:
            continue
        partner = words[word.partner]
        if word.flags & f.NOMINAL:
            total.nouns += 1
            if word.preposition == partner.preposition:
                total.same_prepositions += 1
            elif not (word.flags & f.AFTER_WORD and last == place - 1 and words[last].flags & f.NOMINAL):
                total.dropped += not word.preposition
                total.added += not partner.preposition
                total.changed += min(word.preposition, partner.preposition) > 0
        if last != NOWHERE:
            before = words[last].partner
            step, is_across = word.partner - before, partner.sentence != words[before].sentence
            between, verbs, clauses = WORDS_ACROSS, VERBS_ACROSS, 1
            if not is_across:
                between = verbs = 0
                clauses = max(
                    abs(partner.clause - words[before].clause) - (word.clause - words[last].clause), 0
                )
                for other in range(min(before, word.partner) + 1, max(before, word.partner)):
                    between += words[other].taken_by != number
                    verbs += words[other].taken_by != number and words[other].flags & f.VERB != 0
            is_phrase = word.flags & f.NOMINAL and words[last].flags & (f.NOMINAL | f.ADJECTIVE)
            if is_phrase and word.token == words[last].token + 1:
                total.split_phrases += is_across or not 0 < step <= PHRASE_REACH
            total.links += 1
            total.nearness += 1 / (WORDS_ACROSS if is_across else max(abs(step), 1))
            total.swapped += step < 0 and not (is_across or voices)
            total.word_gaps += np.log1p(between)
            total.verb_gaps += verbs > 0
            total.clause_gaps += clauses > 0
            total.widest_gap = max(total.widest_gap, between / 4 + clauses / 2 + verbs + 2 * is_across)
        last = place


@inner
def _add_clashes(sentences: Records, words: Records, number: int, clashes: Ints, total: Record) -> None:
    negated = NOWHERE
    for place in range(sentences[number].start, sentences[number].end):
        word = words[place]
        if clashes[place, c.NEGATION] != NOWHERE:
            total.h_negated += word.negation != NOWHERE
            total.t_negated += word.negation == NOWHERE
            total.flipped += word.credit >= MATCH_CREDIT
            negated = number if word.negation != NOWHERE else words[word.partner].sentence
        total.hedged += clashes[place, c.HEDGE] != NOWHERE
        total.particles += clashes[place, c.PARTICLE] != NOWHERE
        total.numbers += clashes[place, c.NUMBER] != NOWHERE
        total.roles += clashes[place, c.ROLES] != NOWHERE
        total.replaced += clashes[place, c.REPLACED] != NOWHERE
        if clashes[place, c.OPPOSITE] != NOWHERE:
            total.noun_antonyms += word.flags & f.COMMON_NOUN != 0
            total.antonyms += word.flags & f.COMMON_NOUN == 0
    if negated != NOWHERE:
        least = 1.0
        for place in range(sentences[negated].start, sentences[negated].end):
            least = least if words[place].flags & f.NEGATION else min(least, words[place].credit)
        total.refuted = max(total.refuted, least)
