"""What the measurements need to know of each distinct token, and WordNet's two-word phrases."""

import math
import re
import struct
from functools import lru_cache
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.batch import Batch, shared
from gpsearch.features.numerals import numeric_value
from gpsearch.features.ragged import Flags, Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.text.units import UNITS
from gpsearch.features.text.words import CACHED_WORDS, DATE, ORDINAL, PUNCTUATION, WORD, Token, is_content
from gpsearch.features.wordnet.database import NOUN, PARTS_OF_SPEECH, POS_COUNT, VERB, WordNet
from gpsearch.jit import kernel

Records = NDArray[Any]
"""A structured array."""
Record = Any
"""One of its items. Compiled code reads the fields as attributes."""

NOWHERE = -1
YEARS = range(1000, 2100)
STEM_LETTERS, ENDING_LETTERS = 5, 4
"""Variants share a stem of at least the first length, and differ in endings of at most the second."""
LONGEST_ACRONYM, LETTER_BITS = 5, 5
VARIANTS = ENDING_LETTERS + 2

TERM = np.dtype(
    [
        ("flags", "i8"),
        ("marks", "i8"),  # A bit for each of `MARKED_WORDS` that holds the token.
        ("written", "i8"),  # Hashes of the normal form,
        ("base", "i8"),  # of its base form,
        ("spelling", "i8"),  # and of its letters alone.
        ("variants", "i8", VARIANTS),  # Hashes that its other spellings share, or of a date's parts; else 0.
        ("value", "f8"),  # Of a number, or a unit's size; else NaN.
        ("acronym", "i4"),  # Its letters as one number, or 0.
        ("initial", "i2"),  # Of any other capitalised word, counted from 1.
        ("preposition", "i1"),
        ("bound", "i1"),
        ("dimension", "i8"),  # What a unit measures, as a hash; else 0.
    ]
)
_pack = struct.Struct(f"={5 + VARIANTS}qdihbbq").pack

MARKED_WORDS = (
    *(words for opposites in lists.OPPOSITE_PARTICLES for words in opposites),
    *(lists.PERSONAL, lists.HEDGES, lists.UNIVERSALS, lists.MAJORITIES, lists.EXCLUSIVES),
)
"""The classes of which a sentence records only whether it has one."""
PARTICLE_BITS = 2 * len(lists.OPPOSITE_PARTICLES)
PERSONAL, HEDGING, *_ABSOLUTES = (1 << bit for bit in range(PARTICLE_BITS, len(MARKED_WORDS)))
ABSOLUTE = sum(_ABSOLUTES)
INDOORS = 0b11
"""The first two particles, which are true of a whole scene wherever they stand."""

_FLAGGED_WORDS = {
    f.LIGHT: lists.LIGHT_WORDS,
    f.NEGATION: lists.NEGATIONS,
    f.HEDGE: lists.HEDGES,
    f.BREAK: lists.BREAKS,
    f.CLAUSE_OPENER: lists.CLAUSE_OPENERS,
    f.CONJUNCTION: lists.CONJUNCTIONS,
    f.RELATIVE: lists.RELATIVES,
    f.BE: lists.FORMS_OF_BE,
    f.AUXILIARY: lists.AUXILIARIES,
    f.DETERMINER: lists.DETERMINERS,
    f.PRONOUN: lists.PRONOUNS,
    f.SYMMETRIC: lists.SYMMETRIC_WORDS,
    f.POSSESSIVE: ("'s",),
    f.MOTION: lists.MOTIONS,
    f.RISE: ("up",),
    f.FALL: ("down",),
    f.CONDITION: ("if", "unless"),
    f.QUESTION_MARK: ("?",),
    f.ONLY: ("only", "just"),
}
_FLAGS_OF_TAG = {"NN": f.NOUN, "VB": f.VERB, "JJ": f.ADJECTIVE, "RB": f.ADVERB}
_POS_OF_TAG = dict(zip(_FLAGS_OF_TAG, PARTS_OF_SPEECH, strict=True))
_UNSOUNDED = re.compile(r"[aeiouy]|(.)(?=\1)")
"""Vowels and doubled letters, in which the spellings of a name differ most."""
_PREPOSITIONS = {word: number for number, word in enumerate(lists.PREPOSITIONS, 1)}


def _bits_by_word(classes: dict[int, Any]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, words in classes.items():
        for word in words:
            bits[word] = bits.get(word, 0) | bit
    return bits


_FLAGS = _bits_by_word(_FLAGGED_WORDS)
_MARKS = _bits_by_word({1 << bit: words for bit, words in enumerate(MARKED_WORDS)})


class _Lexicon:
    """Describes tokens with one WordNet. Hashes differ between processes, and serve only to test equality."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        lemmas = [number for number, lemma in enumerate(wordnet.lemmas) if "_" in lemma]
        halves = "\n".join([wordnet.lemmas[number].replace("_", "\n", 1) for number in lemmas]).split()
        self._first_words = frozenset(halves[::2])
        hashes = np.fromiter(map(hash, halves), np.int64)
        keys = hashes[::2] ^ hashes[1::2] >> 1
        order = np.argsort(keys)
        self.phrase_keys, self.phrase_lemmas = keys[order], np.array(lemmas, np.int32)[order]
        self.describe = lru_cache(maxsize=CACHED_WORDS)(self._describe)

    def _describe(self, token: Token, tag: str) -> bytes:
        """One `TERM`."""
        surface, norm, kind = token
        flags, marks, base = _FLAGS.get(norm, 0), _MARKS.get(norm, 0), norm
        spelling, value, acronym, initial = norm, math.nan, 0, 0
        variants: list[str] = []
        if kind == PUNCTUATION:
            flags |= f.PUNCTUATION
        elif kind != WORD:
            value = numeric_value(token)
            # Spelt out, "one" is mostly an article or a pronoun.
            flags |= f.CONTENT | (f.LIGHT if surface.lower() == "one" else f.QUANTITY)
            if kind == DATE:
                spelling = norm.removesuffix(" CE").lower()
                flags, variants = flags | f.DATE, _date_parts(norm)
            elif kind == ORDINAL:
                flags |= f.ORDINAL
            elif surface.isdecimal() and len(surface) == 4 and int(surface) in YEARS:
                flags |= f.YEAR
        elif is_content(token):
            spelling = norm.replace(".", "").replace("-", "")
            variants = _variants(spelling, surface.istitle())
            flags, base = self._word_class(norm, tag, flags)
            if surface[0].isupper():
                flags |= f.CAPITALISED
                acronym, initial = _letter_codes(surface)
        dimension = 0
        if norm in UNITS:
            dimension, value = hash(UNITS[norm].dimension), UNITS[norm].size
        hashes = [*map(hash, (norm, base, spelling, *variants)), *[0] * (VARIANTS - len(variants))]
        preposition, bound = _PREPOSITIONS.get(norm, 0), lists.BOUNDS.get(norm, lists.EXACT)
        return _pack(flags, marks, *hashes, value, acronym, initial, preposition, bound, dimension)

    def _word_class(self, norm: str, tag: str, flags: int) -> tuple[int, str]:
        """The flags and the base form of a content word."""
        pos = _POS_OF_TAG.get(tag[:2], NOUN)
        lemmas = {entry % POS_COUNT: entry // POS_COUNT for entry in self._wordnet.all_entries(norm)}
        base = self._wordnet.lemmas[lemmas[pos]] if pos in lemmas else norm
        flags |= f.CONTENT | _FLAGS_OF_TAG.get(tag[:2], 0)
        if pos == VERB or VERB in lemmas:
            flags |= f.CAN_BE_VERB
            if (pos == VERB and not norm.endswith(("ing", "s"))) or norm.endswith("ed"):
                flags |= f.PARTICIPLE
        if tag.startswith("NNP"):
            flags |= f.PROPER
        flags |= f.RISE * (base in lists.RISES) | f.FALL * (base in lists.FALLS)
        flags |= f.IN_WORDNET * (pos in lemmas)
        if norm in self._first_words or base in self._first_words:
            flags |= f.STARTS_PHRASE
        return flags, base


_lexicon = lru_cache(maxsize=3)(_Lexicon)


def _variants(word: str, is_title: bool) -> list[str]:
    """A word's stems, and the consonants of a name."""
    if len(word) < STEM_LETTERS:
        return []
    shortest = max(STEM_LETTERS, len(word) - ENDING_LETTERS)
    stems = [word[:length] + " stem" for length in range(shortest, len(word) + 1)]
    if is_title and len(consonants := _UNSOUNDED.sub("", word[1:])) >= 3:
        stems.append(f"{word[0]}{consonants} name")
    return stems


def _date_parts(date: str) -> list[str]:
    """`May 1, 2008 CE` implies `may`, `2008`, `may 1` and `may 2008`."""
    parts = date.removesuffix(" CE").lower().replace(",", "").split()
    if len(parts) < 2 or parts[0].isdigit():
        return []
    years = (parts[-1], f"{parts[0]} {parts[-1]}") if date.endswith(" CE") else ()
    return [parts[0], " ".join(parts[:2]), *years]


def _letter_codes(surface: str) -> tuple[int, int]:
    """The letters of an acronym as one number, and the initial of any other capitalised word; else 0."""
    letters = surface.replace(".", "")
    if not (letters.isupper() and 2 <= len(letters) <= LONGEST_ACRONYM):
        return 0, ascii_uppercase.find(letters[0]) + 1
    code = 0
    for letter in letters:
        code = code << LETTER_BITS | ascii_uppercase.find(letter) + 1
    return code, 0


@shared
def terms_of(batch: Batch) -> Records:
    """A `TERM` for each type."""
    described = map(_lexicon(batch.wordnet).describe, batch.types.forms, batch.types.tags, strict=True)
    return np.frombuffer(bytearray().join(described), TERM)


@shared
def phrases_of(batch: Batch) -> tuple[Ints, Ints]:
    """The two-word phrase that holds each token, or `NOWHERE`; and each phrase's lemma.

    Phrases are numbered on from the types, so that one table can hold the keys of both.
    """
    lexicon, tokens = _lexicon(batch.wordnet), batch.tokens.values
    phrases = np.full(len(tokens), NOWHERE, np.int32)
    numbers = np.empty(len(lexicon.phrase_keys), np.int32)
    places = np.empty(min(len(tokens), len(numbers)), np.int32)
    count = _find_phrases(
        tokens, batch.sentence_starts, terms_of(batch), lexicon.phrase_keys, numbers, places, phrases
    )
    return phrases, lexicon.phrase_lemmas[places[:count]]


@kernel
def _find_phrases(
    tokens: Ints, starts: Flags, terms: Records, keys: Ints, numbers: Ints, places: Ints, phrases: Ints
) -> int:
    """Fills `phrases`, and `places` with each phrase's place among the sorted `keys`. Returns their count.

    `numbers` and `places` are a sparse set (Briggs and Torczon, 1993), so the long array needs no clearing.
    """
    count = 0
    for token in range(len(tokens) - 1):
        first, second = terms[tokens[token]], terms[tokens[token + 1]]
        if not first.flags & f.STARTS_PHRASE or starts[token + 1]:
            continue
        written, base = first.written ^ second.written >> 1, first.base ^ second.base >> 1
        for attempt in range(1 + (base != written)):
            key, low, size = base if attempt else written, 0, len(keys)
            while size > 1:  # A binary search; NumPy's takes Numba long to compile.
                low += size // 2 if keys[low + size // 2] <= key else 0
                size -= size // 2
            if keys[low] == key:
                if not (0 <= numbers[low] < count and places[numbers[low]] == low):
                    numbers[low], places[count] = count, low
                    count += 1
                phrases[token] = phrases[token + 1] = len(terms) + numbers[low]
                break
    return count
