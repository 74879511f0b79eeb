"""How one word can stand for another.

A word *has* some keys (its spelling, lemmas and senses) and *implies* others (those too, its hypernyms, ...).
One word covers another as far as it implies a key that the other has.
"""

import unicodedata
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import ANY_POS, Batch
from gpsearch.features.ragged import Floats, Ints, Ragged, claim_places, from_lengths, offsets_of
from gpsearch.features.text.scanning import numbering
from gpsearch.features.text.tokens import CACHED_WORDS
from gpsearch.features.text.words import DATE, WORD, Token
from gpsearch.features.wordnet.database import POS_COUNT, Pointer, WordNet


class Relation(IntEnum):
    """What a word of the text is to a word of the hypothesis."""

    NONE = 0
    SAME_WORD = 1
    SYNONYM = 2
    MORE_SPECIFIC = 3
    DERIVATION = 4
    SPELLING = 5
    SIMILAR = 6
    IMPLICATION = 7
    PART = 8
    PHRASE = 9
    ACRONYM = 10
    MORE_GENERAL = 11
    ANTONYM = 12

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


STRENGTHS = {
    Relation.SAME_WORD: 1.0,
    Relation.SYNONYM: 0.95,
    Relation.MORE_SPECIFIC: 0.95,
    Relation.DERIVATION: 0.95,
    Relation.SPELLING: 0.85,
    Relation.SIMILAR: 0.8,
    Relation.IMPLICATION: 0.8,
    Relation.PART: 0.8,
    Relation.ANTONYM: 0.98,
}
"""Between first senses. The strongest relation of two words is the one that counts."""

SENSE_WEIGHTS = np.arange(1, 9) ** -0.1
"""By rank; rarer senses are ignored."""
UNTAGGED_SENSES, UNTAGGED_WEIGHT = 3, 0.8
"""The same for a part of speech other than the tagger's."""
MAX_HYPERNYM_STEPS = 12
STEM_LETTERS, ENDING_LETTERS = 5, 4
"""Variants share a stem of at least the first length, and differ in endings of at most the second."""

_HYPERNYMS = (Pointer.HYPERNYM, Pointer.INSTANCE_HYPERNYM)
_DERIVATIONS = (Pointer.DERIVATION, Pointer.PERTAINYM, Pointer.PARTICIPLE)
_SIMILAR = (Pointer.SIMILAR_TO, Pointer.ALSO_SEE, Pointer.VERB_GROUP, Pointer.ATTRIBUTE)
_WHOLES = (Pointer.PART_HOLONYM, Pointer.MEMBER_HOLONYM, Pointer.SUBSTANCE_HOLONYM)
_NO_VOWELS = str.maketrans("", "", "aeiouy")


class Links(NamedTuple):
    """Parallel arrays: a term, a key, and how surely the term leads to it."""

    terms: Ints
    keys: Ints
    weights: Floats

    def follow(self, pointers: Ragged) -> "Links":
        reached = pointers.take(self.keys)
        sources = reached.owners()
        return Links(self.terms[sources], reached.values, self.weights[sources])

    def shifted(self, first_key: int) -> "Links":
        return self._replace(keys=self.keys + first_key)


class KeyTable(NamedTuple):
    """The keys of term `i`, with their weights and relations, lie at `offsets[i]:offsets[i + 1]`."""

    offsets: Ints
    keys: Ints
    weights: Floats
    relations: Ints


def key_tables(batch: Batch, phrases: Ragged) -> tuple[KeyTable, KeyTable]:
    """What each term has, and what it implies. Terms are the batch's types, then these rows of entries."""
    wordnet, types = batch.wordnet, batch.types
    entries = types.entries.where(types.is_content[types.entries.owners()])
    senses = _joined(_senses(entries, types.pos, wordnet), _phrase_senses(phrases, len(types), wordnet))
    lemmas = Links(entries.owners(), entries.values // POS_COUNT, np.ones(len(entries.values)))
    spellings, variants, date_parts = _spellings(batch)
    first_lemma = wordnet.synset_count
    first_spelling = first_lemma + len(wordnet.lemmas)
    has = [
        (Relation.SAME_WORD, spellings.shifted(first_spelling)),
        (Relation.SAME_WORD, lemmas.shifted(first_lemma)),
        (Relation.SYNONYM, senses),
        (Relation.SPELLING, variants.shifted(first_spelling)),
    ]
    implies = [
        *has,
        (Relation.MORE_SPECIFIC, date_parts.shifted(first_spelling)),
        *_neighbours(senses, wordnet),
    ]
    implies = [(how, links._replace(weights=links.weights * STRENGTHS[how])) for how, links in implies]
    term_count = len(types) + phrases.row_count
    return _by_term(has, term_count), _by_term(implies, term_count)


def _senses(entries: Ragged, pos: Ints, wordnet: WordNet) -> Links:
    """Each row's common senses, weighted by rank and by whether they are in the row's part of speech."""
    terms = entries.owners()
    is_tagged = (pos[terms] == entries.values % POS_COUNT) | (pos[terms] == ANY_POS)
    is_tagged |= np.bincount(terms, is_tagged)[terms] == 0
    synsets = wordnet.senses.take(entries.values)
    owners = synsets.owners()
    ranks = np.arange(len(owners)) - synsets.offsets[owners]
    kept = ranks < np.where(is_tagged, len(SENSE_WEIGHTS), UNTAGGED_SENSES)[owners]
    weights = SENSE_WEIGHTS[ranks[kept]] * np.where(is_tagged, 1, UNTAGGED_WEIGHT)[owners[kept]]
    return Links(terms[owners[kept]], synsets.values[kept], weights)


def _phrase_senses(phrases: Ragged, first_term: int, wordnet: WordNet) -> Links:
    senses = _senses(phrases, np.full(phrases.row_count, ANY_POS), wordnet)
    return senses._replace(terms=senses.terms + first_term)


def _neighbours(senses: Links, wordnet: WordNet) -> list[tuple[Relation, Links]]:
    """The synsets that follow from these senses, and those that they exclude."""
    links = wordnet.synset_links
    hypernyms = [senses.follow(links(*_HYPERNYMS))]
    while len(hypernyms[-1].keys) and len(hypernyms) < MAX_HYPERNYM_STEPS:
        hypernyms.append(hypernyms[-1].follow(links(*_HYPERNYMS)))
    derived = senses.follow(links(*_DERIVATIONS))
    # Most words have an antonym only through a more general word: huge, large, small.
    with_heads = _joined(senses, senses.follow(links(Pointer.SIMILAR_TO)), hypernyms[0])
    return [
        *((Relation.MORE_SPECIFIC, step) for step in hypernyms),
        (Relation.DERIVATION, derived),
        (Relation.DERIVATION, derived.follow(links(*_DERIVATIONS))),
        (Relation.SIMILAR, senses.follow(links(*_SIMILAR))),
        (Relation.IMPLICATION, hypernyms[0].follow(links(*_DERIVATIONS))),
        (Relation.IMPLICATION, senses.follow(links(Pointer.ENTAILMENT, Pointer.CAUSE))),
        (Relation.PART, senses.follow(links(*_WHOLES))),
        (Relation.ANTONYM, with_heads.follow(links(Pointer.ANTONYM))),
    ]


def _spellings(batch: Batch) -> list[Links]:
    """For each of `_spelling_keys`, the types' links to them."""
    number = numbering().__getitem__
    columns = list(zip(*map(_spelling_keys, batch.types.forms), strict=True)) or [(), (), ()]
    tables = [from_lengths(map(len, column), map(number, chain.from_iterable(column))) for column in columns]
    return [Links(table.owners(), table.values, np.ones(len(table.values))) for table in tables]


@lru_cache(maxsize=CACHED_WORDS)
def _spelling_keys(token: Token) -> tuple[tuple[str, ...], ...]:
    """The token's own spelling, the keys that it shares with its variants, and the parts of a date."""
    if token.kind == DATE:
        return (token.norm.removesuffix(" CE").lower(),), (), _date_parts(token.norm)
    if token.kind != WORD:
        return (token.norm,), (), ()
    word = token.norm.replace(".", "").replace("-", "")
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
    if len(plain) < STEM_LETTERS:
        return (word,), (), ()
    shortest = max(STEM_LETTERS, len(plain) - ENDING_LETTERS)
    stems = tuple([f"{plain[:length]} stem" for length in range(shortest, len(plain) + 1)])
    if token.surface.istitle() and len(consonants := plain[1:].translate(_NO_VOWELS)) >= 3:
        return (word,), (*stems, f"{plain[0]}{consonants} name"), ()
    return (word,), stems, ()


def _date_parts(date: str) -> tuple[str, ...]:
    """`May 1, 2008 CE` implies `may`, `2008`, `may 1` and `may 2008`."""
    parts = date.removesuffix(" CE").lower().replace(",", "").split()
    if len(parts) < 2 or parts[0].isdigit():
        return ()
    years = (parts[-1], f"{parts[0]} {parts[-1]}") if date.endswith(" CE") else ()
    return parts[0], " ".join(parts[:2]), *years


def _joined(*parts: Links) -> Links:
    return Links(*map(np.concatenate, zip(*parts, strict=True)))


def _by_term(parts: list[tuple[Relation, Links]], term_count: int) -> KeyTable:
    """Each term's links, in the order of the parts."""
    offsets = offsets_of(np.sum([np.bincount(links.terms, minlength=term_count) for _, links in parts], 0))
    table = KeyTable(offsets, *(np.empty(offsets[-1], kind) for kind in (np.int32, np.float64, np.int8)))
    free = offsets.copy()
    for how, (terms, keys, weights) in parts:
        places = claim_places(terms, free)
        table.keys[places], table.weights[places], table.relations[places] = keys, weights, how
    return table
