"""Words that also stand for something together with their neighbours: "gun down", "United Nations"."""

from functools import lru_cache, reduce
from itertools import repeat
from string import ascii_uppercase

import numpy as np

from gpsearch.features.batch import Batch, shared
from gpsearch.features.ragged import Ints, Ragged
from gpsearch.features.rich.sides import Words
from gpsearch.features.text.scanning import numbering
from gpsearch.features.text.tokens import CACHED_WORDS
from gpsearch.features.text.words import WORD
from gpsearch.features.wordnet.database import POS_COUNT, WordNet

NO_TERM = -1
LONGEST_ACRONYM = 5
_LETTER_BITS = 5


class _Compounds:
    """WordNet's lemmas of several words, each under every way to cut it in two."""

    def __init__(self, wordnet: WordNet) -> None:
        lefts, rights = numbering(), numbering()
        cuts: list[int] = []
        for number, lemma in enumerate(wordnet.lemmas):
            place = -1
            while (place := lemma.find("_", place + 1)) >= 0:
                cuts += lefts[lemma[:place]], rights[lemma[place + 1 :]], number
        left, right, lemmas = np.array(cuts, np.int64).reshape(-1, 3).T
        keys = left << 32 | right
        order = np.argsort(keys)
        self._halves, self._keys, self._lemmas = (lefts, rights), keys[order], lemmas[order]

    def lemmas_at(self, spellings: list[str], firsts: Ints, seconds: Ints) -> Ints:
        """The lemma that each two of these spellings make, or `NO_TERM`."""
        lefts, rights = (np.fromiter(map(half.get, spellings, repeat(-1)), np.int64) for half in self._halves)
        keys = (lefts << 32)[firsts] | rights[seconds]
        possible = np.flatnonzero(keys >= 0)
        places = np.minimum(np.searchsorted(self._keys, keys[possible]), len(self._keys) - 1)
        lemmas = np.full(len(keys), NO_TERM, np.int32)
        lemmas[possible] = np.where(self._keys[places] == keys[possible], self._lemmas[places], NO_TERM)
        return lemmas


_compounds = lru_cache(maxsize=3)(_Compounds)


@shared
def wordnet_phrases(batch: Batch) -> tuple[Ints, Ragged]:
    """Each token's two-word WordNet lemma, if any, as a term after the types; and each term's entries."""
    tokens, types = batch.tokens.values, batch.types
    continues = ~batch.sentence_starts[1:] & (types.kinds == WORD).take(tokens[1:])
    starts = np.flatnonzero(types.is_content.take(tokens[:-1]) & continues)
    lemmas = _lemmas_of_bigrams(batch, tokens[starts], tokens[starts + 1])
    starts = starts[lemmas != NO_TERM]
    lemmas, rows = np.unique(lemmas[lemmas != NO_TERM], return_inverse=True)
    terms = np.full(len(tokens), NO_TERM, np.int32)
    terms[starts] = len(types) + rows
    terms[starts + 1] = len(types) + rows
    entries = lemmas[:, None] * POS_COUNT + np.arange(POS_COUNT)
    return terms, Ragged(np.arange(len(lemmas) + 1) * POS_COUNT, entries.ravel())


def _lemmas_of_bigrams(batch: Batch, firsts: Ints, seconds: Ints) -> Ints:
    """As written, or else in their base forms; `NO_TERM` where WordNet has neither."""
    written = np.array([form.norm for form in batch.types.forms], object)
    bases, entries = written.copy(), batch.types.tagged_entries
    known = np.flatnonzero(entries.lengths())
    last_entries = entries.values[entries.offsets[known + 1] - 1]
    bases[known] = [batch.wordnet.lemmas[lemma] for lemma in (last_entries // POS_COUNT).tolist()]
    compounds = _compounds(batch.wordnet)
    lemmas = compounds.lemmas_at(written.tolist(), firsts, seconds)
    inflected = bases != written
    rows = np.flatnonzero((lemmas == NO_TERM) & (inflected[firsts] | inflected[seconds]))
    lemmas[rows] = compounds.lemmas_at(bases.tolist(), firsts[rows], seconds[rows])
    return lemmas


def acronyms(words: Words) -> Ints:
    """For each capitalised word, the type of an acronym in its pair that it helps to spell, or `NO_TERM`."""
    terms = np.full(len(words), NO_TERM, np.int32)
    codes, initials = _codes_and_initials(words.batch)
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


@shared
def _codes_and_initials(batch: Batch) -> Ints:
    types = batch.types
    found = np.zeros((2, len(types)), np.int64)
    capitalised = np.flatnonzero(types.is_capitalised & types.is_content)
    codes = [_letter_codes(types.forms[index].surface) for index in capitalised.tolist()]
    found[:, capitalised] = np.array(codes, np.int64).reshape(-1, 2).T
    return found


@lru_cache(maxsize=CACHED_WORDS)
def _letter_codes(surface: str) -> tuple[int, int]:
    """The letters of an acronym as one number, and the initial of any other capitalised word; else 0."""
    letters = surface.replace(".", "")
    numbers = [ascii_uppercase.find(letter) + 1 for letter in letters[: LONGEST_ACRONYM + 1]]
    if all(numbers) and 2 <= len(numbers) <= LONGEST_ACRONYM:
        return reduce(lambda code, number: code << _LETTER_BITS | number, numbers), 0
    return 0, numbers[0]
