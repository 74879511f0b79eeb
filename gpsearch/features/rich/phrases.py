"""Words that also stand for something together with their neighbours: "gun down", "United Nations"."""

from functools import lru_cache, reduce
from itertools import repeat
from string import ascii_uppercase

import numpy as np

from gpsearch.features.ragged import Ints, Ragged
from gpsearch.features.rich.sides import Words
from gpsearch.features.tokens import CACHED_WORDS
from gpsearch.features.wordnet import POS_COUNT
from gpsearch.features.words import WORD

NO_TERM = -1
LONGEST_ACRONYM = 5
_LETTER_BITS = 5


def wordnet_phrases(words: Words) -> tuple[Ints, Ragged]:
    """Each word's two-word WordNet lemma, if any, as a term after the types; and each such term's entries."""
    batch = words.batch
    tokens, type_count = batch.tokens.values, len(batch.types)
    continues = np.append(~batch.sentence_starts & (batch.types.kinds[tokens] == WORD), False)
    firsts = np.flatnonzero(continues[words.tokens + 1])
    starts = words.tokens[firsts]
    bigrams, places = np.unique(
        tokens[starts].astype(np.int64) * type_count + tokens[starts + 1], return_inverse=True
    )
    lemmas = _lemmas_of_bigrams(words, *np.divmod(bigrams, max(type_count, 1)))[places]
    firsts = firsts[lemmas != NO_TERM]
    lemmas, rows = np.unique(lemmas[lemmas != NO_TERM], return_inverse=True)
    terms = np.full(len(words), NO_TERM, np.int32)
    has_second = words.is_content[words.tokens[firsts] + 1]
    terms[firsts] = type_count + rows
    terms[firsts[has_second] + 1] = type_count + rows[has_second]
    entries = lemmas[:, None] * POS_COUNT + np.arange(POS_COUNT)
    return terms, Ragged(np.arange(len(lemmas) + 1) * POS_COUNT, entries.ravel())


def _lemmas_of_bigrams(words: Words, firsts: Ints, seconds: Ints) -> Ints:
    """As written, or else in their base forms; `NO_TERM` where WordNet has neither."""
    types, wordnet = words.batch.types, words.batch.wordnet
    written = np.array([form.norm for form in types.forms], object)
    bases, entries = written.copy(), types.tagged_entries
    known = np.flatnonzero(entries.lengths())
    last_entries = entries.values[entries.offsets[known + 1] - 1]
    bases[known] = [wordnet.lemmas[lemma] for lemma in (last_entries // POS_COUNT).tolist()]
    lemmas = np.full(len(firsts), NO_TERM)
    inflected = bases != written
    for forms, rows in ((bases, inflected[firsts] | inflected[seconds]), (written, slice(None))):
        names = (forms + "_")[firsts[rows]] + forms[seconds[rows]]
        found = np.fromiter(map(wordnet.lemma_ids.get, names, repeat(NO_TERM)), np.int64)
        lemmas[rows] = np.where(found == NO_TERM, lemmas[rows], found)
    return lemmas


def acronyms(words: Words) -> Ints:
    """For each capitalised word, the type of an acronym in its pair that it helps to spell, or `NO_TERM`."""
    terms = np.full(len(words), NO_TERM, np.int32)
    types = words.batch.types
    codes, initials = np.zeros((2, len(types)), np.int64)
    for index in np.flatnonzero(types.is_capitalised & types.is_content).tolist():
        codes[index], initials[index] = _letter_codes(types.forms[index].surface)
    pairs = (words.sides // 2).astype(np.int64) << _LETTER_BITS * LONGEST_ACRONYM
    short = np.flatnonzero(codes[words.types])
    keys, firsts = np.unique(pairs[short] | codes[words.types[short]], return_index=True)
    letters = np.append(initials[words.types], 0)
    follows = (np.diff(words.tokens) <= 2) & (np.diff(words.sides) == 0)
    follows = np.append(follows & ~words.is_punctuation[words.tokens[1:] - 1], False)
    starts = np.flatnonzero(letters)
    spelt = letters[starts]
    for length in range(2, LONGEST_ACRONYM + 1):
        goes_on = follows[starts + length - 2] & (letters[starts + length - 1] > 0)
        starts = starts[goes_on]
        spelt = spelt[goes_on] << _LETTER_BITS | letters[starts + length - 1]
        spells = np.isin(pairs[starts] | spelt, keys, kind="sort")
        acronym = short[firsts[np.searchsorted(keys, (pairs[starts] | spelt)[spells])]]
        for offset in range(length):
            terms[starts[spells] + offset] = words.types[acronym]
    return terms


@lru_cache(maxsize=CACHED_WORDS)
def _letter_codes(surface: str) -> tuple[int, int]:
    """The letters of an acronym as one number, and the initial of any other capitalised word; else 0."""
    letters = surface.replace(".", "")
    numbers = [ascii_uppercase.find(letter) + 1 for letter in letters[: LONGEST_ACRONYM + 1]]
    if all(numbers) and 2 <= len(numbers) <= LONGEST_ACRONYM:
        return reduce(lambda code, number: code << _LETTER_BITS | number, numbers), 0
    return 0, numbers[0]
