"""How one word can stand for another.

A word *has* some keys (its spelling, lemmas and senses) and *implies* others (those too, its hypernyms, ...).
One word covers another as far as it implies a key that the other has.
"""

from functools import lru_cache

import numpy as np

from gpsearch.features.batch import ANY_POS, Batch, shared
from gpsearch.features.ragged import Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich.terms import VARIANTS, Records, phrases_of, terms_of
from gpsearch.features.wordnet.database import POS_COUNT, Pointer, WordNet
from gpsearch.jit import inner, kernel

RELATION_NAMES = (
    *(None, "same word", "synonym", "more specific", "derivation", "spelling", "similar", "implication"),
    *("part", "amount", "phrase", "acronym", "more general", "antonym"),
)
"""What a word of the text is to a word of the hypothesis."""
(
    UNRELATED, SAME_WORD, SYNONYM, MORE_SPECIFIC, DERIVATION, SPELLING, SIMILAR, IMPLICATION,
    PART, AMOUNT, PHRASE, ACRONYM, MORE_GENERAL, ANTONYM,
) = range(len(RELATION_NAMES))  # fmt: skip

CLOSE, VARIANT, LOOSE, OPPOSED = 0.95, 0.85, 0.8, 0.98
"""The strengths of relations between first senses. The strongest relation of two words counts."""
SENSE_WEIGHTS = np.arange(1, 9) ** -0.1
"""By rank; rarer senses are ignored."""
UNTAGGED_SENSES, UNTAGGED_WEIGHT = 3, 0.8
"""The same for a part of speech other than the tagger's."""
MOST_KEYS = 1024
"""Of one term. It also ends a cycle among the hypernyms of a user's WordNet."""
_USUAL_KEYS = 64

KEY = np.dtype([("key", "i8"), ("weight", "f4"), ("relation", "i4")])
"""A synset, a lemma (negative) or a hash; how surely the term leads to it; and by which relation."""

START, HAS_END, PARENTS_END, END = range(4)
"""A term's direct hypernyms lie from `HAS_END` to `PARENTS_END`."""

_POINTERS = (
    (Pointer.HYPERNYM, Pointer.INSTANCE_HYPERNYM),
    (Pointer.DERIVATION, Pointer.PERTAINYM, Pointer.PARTICIPLE),
    (Pointer.SIMILAR_TO,),
    (Pointer.ALSO_SEE, Pointer.VERB_GROUP, Pointer.ATTRIBUTE),
    (Pointer.ENTAILMENT, Pointer.CAUSE),
    (Pointer.PART_HOLONYM, Pointer.MEMBER_HOLONYM, Pointer.SUBSTANCE_HOLONYM),
    (Pointer.ANTONYM,),
)
_UP, _DERIVED, _HEAD, _AKIN, _ENTAILED, _WHOLE, _OPPOSITE = range(len(_POINTERS))
_SENSES, _PARENTS, _ANCESTORS, _DERIVATIVES, _HEADS = range(5)
_STEPS = np.array(
    [
        (_SENSES, _UP, MORE_SPECIFIC, CLOSE),
        (_PARENTS, _UP, MORE_SPECIFIC, CLOSE),
        (_SENSES, _DERIVED, DERIVATION, CLOSE),
        (_SENSES, _HEAD, SIMILAR, LOOSE),
        (_DERIVATIVES, _DERIVED, DERIVATION, CLOSE),
        (_SENSES, _AKIN, SIMILAR, LOOSE),
        (_PARENTS, _DERIVED, IMPLICATION, LOOSE),
        (_SENSES, _ENTAILED, IMPLICATION, LOOSE),
        (_SENSES, _WHOLE, PART, LOOSE),
        (_SENSES, _OPPOSITE, ANTONYM, OPPOSED),
        # Most words have an antonym only through a more general word: huge, large, small.
        (_HEADS, _OPPOSITE, ANTONYM, OPPOSED),
        (_PARENTS, _OPPOSITE, ANTONYM, OPPOSED),
    ],
    [("source", "i8"), ("pointers", "i8"), ("relation", "i8"), ("strength", "f8")],
)
"""Each step follows some pointers from the synsets of an earlier step. Step 0, the senses, is not listed."""
_STEPS = np.concatenate([np.array([(0, 0, SYNONYM, CLOSE)], _STEPS.dtype), _STEPS])


@lru_cache(maxsize=3)
def _links(wordnet: WordNet) -> tuple[Ints, Ints]:
    """For each of `_POINTERS` a row of offsets by synset, and the targets that these index."""
    tables = [wordnet.synset_links(*pointers) for pointers in _POINTERS]
    firsts = np.cumsum([0, *(len(table.values) for table in tables)])
    offsets = np.stack([table.offsets + first for table, first in zip(tables, firsts, strict=False)], axis=1)
    return offsets.astype(np.int32), np.concatenate([table.values for table in tables])


@shared
def keys_of(batch: Batch) -> tuple[Ints, Records]:
    """For each type and then each phrase, a row of places among the keys; and the keys.

    A term has the keys from `START` to `HAS_END`, and implies those from `START` to `END`.
    """
    wordnet, terms, phrases = batch.wordnet, terms_of(batch), phrases_of(batch)[1]
    spans = np.zeros((len(terms) + len(phrases), END + 1), np.int64)
    keys, done = np.empty(_USUAL_KEYS * len(spans) + 2 * MOST_KEYS, KEY), 0
    sources = (terms, batch.types.pos, *batch.types.entries, phrases, *wordnet.senses, *_links(wordnet))
    steps = np.empty((len(_STEPS), 2), np.int64)
    while (done := _list_keys(*sources, _STEPS, steps, done, spans, keys)) < len(spans):
        keys = np.concatenate([keys.view(np.int64), np.empty_like(keys).view(np.int64)]).view(KEY)
    return spans, keys


@inner
def _add(keys: Records, size: int, key: int, weight: float, relation: int) -> int:
    keys[size].key, keys[size].weight, keys[size].relation = key, weight, relation
    return size + 1


@kernel
def _list_keys(
    terms: Records,
    pos: Ints,
    entry_offsets: Ints,
    entries: Ints,
    phrases: Ints,
    sense_offsets: Ints,
    senses: Ints,
    link_offsets: Ints,
    links: Ints,
    steps: Records,
    reached: Ints,
    done: int,
    spans: Ints,
    keys: Records,
) -> int:
    """Goes on from term `done` while `keys` has room, and returns how many terms are done."""
    size = spans[done - 1, END] if done else 0
    for term in range(done, len(spans)):
        if size + 2 * MOST_KEYS > len(keys):
            return term
        spans[term, START], limit = size, size + MOST_KEYS
        is_type = term < len(terms)
        first, end, own_pos, has_own = 0, POS_COUNT, ANY_POS, False
        if is_type:
            first, own_pos = entry_offsets[term], pos[term]
            end = entry_offsets[term + 1] if terms[term].flags & f.CONTENT else first
            size = _add(keys, size, terms[term].spelling, 1.0, SAME_WORD)
            for place in range(first, end):
                size = _add(keys, size, -1 - entries[place] // POS_COUNT, 1.0, SAME_WORD)
                has_own |= entries[place] % POS_COUNT == own_pos
            for place in range(0 if terms[term].flags & f.DATE else VARIANTS):
                if terms[term].variants[place]:
                    size = _add(keys, size, terms[term].variants[place], VARIANT, SPELLING)
        reached[_SENSES, 0] = size
        for place in range(first, end):
            entry = entries[place] if is_type else phrases[term - len(terms)] * POS_COUNT + place
            is_tagged = not has_own or entry % POS_COUNT == own_pos
            for rank in range(len(SENSE_WEIGHTS) if is_tagged else UNTAGGED_SENSES):
                if sense_offsets[entry] + rank < sense_offsets[entry + 1]:
                    weight = CLOSE * SENSE_WEIGHTS[rank] * (1.0 if is_tagged else UNTAGGED_WEIGHT)
                    size = _add(keys, size, senses[sense_offsets[entry] + rank], weight, SYNONYM)
        reached[_SENSES, 1] = spans[term, HAS_END] = size
        for number in range(1, len(steps)):
            step = steps[number]
            reached[number, 0], place = size, reached[step.source, 0]
            # Hypernyms are followed to the top: that step also reads what it has added.
            while place < (size if number == _ANCESTORS else reached[step.source, 1]):
                synset = keys[place].key
                weight = keys[place].weight / steps[step.source].strength * step.strength
                for link in range(
                    link_offsets[synset, step.pointers], link_offsets[synset + 1, step.pointers]
                ):
                    if size < limit:
                        size = _add(keys, size, links[link], weight, step.relation)
                place += 1
            reached[number, 1] = size
        for place in range(VARIANTS if is_type and terms[term].flags & f.DATE else 0):
            if terms[term].variants[place]:
                size = _add(keys, size, terms[term].variants[place], CLOSE, MORE_SPECIFIC)
        spans[term, PARENTS_END], spans[term, END] = reached[_PARENTS, 1], size
    return len(spans)
