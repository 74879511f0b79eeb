"""WordNet as arrays, and its lemmatiser.

Four kinds of number name its parts:

- a *lemma* is a position in `WordNet.lemmas` (lower case, `_` between the words of a multiword one);
- an *entry* is a lemma in one part of speech: `lemma * POS_COUNT + pos`;
- a *sense* is an entry in one synset: a position in `WordNet.senses.values`;
- a *synset* counts from 0 through the nouns, verbs, adjectives and adverbs, in the order of the data files.
"""

import zlib
from collections.abc import Mapping
from enum import Enum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.features.ragged import Ints, Ragged, from_links, offsets_of
from gpsearch.features.text.words import CACHED_WORDS
from gpsearch.files import replacing

FORMAT_VERSION = 1
PACKAGED_WORDNET = Path(__file__).parent / "wordnet-3.0.npz"

NOUN, VERB, ADJECTIVE, ADVERB = PARTS_OF_SPEECH = range(4)
POS_COUNT = len(PARTS_OF_SPEECH)


class Pointer(Enum):
    """By its symbol in WordNet's data files. A compiled file stores its position here."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and pointers are keys in hot code.

    HYPERNYM = "@"
    INSTANCE_HYPERNYM = "@i"
    HYPONYM = "~"
    INSTANCE_HYPONYM = "~i"
    MEMBER_HOLONYM = "#m"
    SUBSTANCE_HOLONYM = "#s"
    PART_HOLONYM = "#p"
    MEMBER_MERONYM = "%m"
    SUBSTANCE_MERONYM = "%s"
    PART_MERONYM = "%p"
    ATTRIBUTE = "="
    ENTAILMENT = "*"
    CAUSE = ">"
    ALSO_SEE = "^"
    VERB_GROUP = "$"
    SIMILAR_TO = "&"
    ANTONYM = "!"
    DERIVATION = "+"
    PERTAINYM = "\\"
    PARTICIPLE = "<"
    TOPIC = ";c"
    TOPIC_MEMBER = "-c"
    REGION = ";r"
    REGION_MEMBER = "-r"
    USAGE = ";u"
    USAGE_MEMBER = "-u"


HYPERNYMS = (Pointer.HYPERNYM, Pointer.INSTANCE_HYPERNYM)
HYPONYMS = (Pointer.HYPONYM, Pointer.INSTANCE_HYPONYM)
POINTER_CODES = {pointer: code for code, pointer in enumerate(Pointer)}

_DETACHMENTS = tuple(
    [tuple(rule.split(">")) for rule in rules.split()]
    for rules in (
        "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
        "s> ies>y es>e es> ed>e ed> ing>e ing>",
        "er> est> er>e est>e",
        "",
    )
)
_RULES = [(pos, old, new) for pos in PARTS_OF_SPEECH for old, new in _DETACHMENTS[pos]]
_BY_ENDING = {
    ending: [rule for rule in _RULES if rule[1].endswith(ending) or ending.endswith(rule[1])]
    for ending in {old[-2:] for _, old, _ in _RULES}
}
"""The rules that can apply to a word, by its last two letters or else its last."""

_TEXT_FIELDS = ("version", "lemmas", "exceptions")
_NUMBER_FIELDS = (
    *("entry_sizes", "sense_synsets", "sense_counts", "synset_pos"),
    *("synset_pointer_kinds", "synset_pointer_sources", "synset_pointer_targets"),
    *("sense_pointer_kinds", "sense_pointer_sources", "sense_pointer_targets"),
)
_STORED_AS_STEPS = frozenset(name for name in _NUMBER_FIELDS if name.endswith(("_sources", "_targets")))


class WordNet:
    """Read-only, so threads may share one. Pointers are stored in order of kind, then of source."""

    def __init__(self, texts: Mapping[str, str], numbers: Mapping[str, Ints]) -> None:
        self._texts = texts
        self._numbers = numbers
        self._links: dict[tuple[Pointer, ...], Ragged] = {}
        self.version = texts["version"]
        self.lemmas = texts["lemmas"].split()
        self.lemma_ids = dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))
        self.senses = Ragged(offsets_of(numbers["entry_sizes"]), numbers["sense_synsets"])
        """Each entry's synsets, the most frequent sense first."""
        self.sense_counts = numbers["sense_counts"]
        """How often each sense was tagged in WordNet's concordance."""
        self.synset_pos = numbers["synset_pos"]
        self.synset_count = len(self.synset_pos)
        self._has_senses = (numbers["entry_sizes"] > 0).tobytes()
        self._exceptions: dict[str, dict[int, list[str]]] = {}
        for pos, form, *bases in map(str.split, texts["exceptions"].splitlines()):
            self._exceptions.setdefault(form, {})[int(pos)] = bases
        self.all_entries = lru_cache(maxsize=CACHED_WORDS)(self._all_entries)

    def _all_entries(self, word: str) -> tuple[int, ...]:
        """The entries of a lower-case word's base forms: WordNet's morphy, as NLTK has it, in each POS."""
        lemma_ids, irregular = self.lemma_ids, self._exceptions.get(word, {})
        lemma = lemma_ids.get(word)
        found = [] if lemma is None else [*range(lemma * POS_COUNT, (lemma + 1) * POS_COUNT)]
        for pos, bases in irregular.items():
            found += [lemma_ids[base] * POS_COUNT + pos for base in bases if base in lemma_ids]
        for pos, old, new in _BY_ENDING.get(word[-2:]) or _BY_ENDING.get(word[-1:], []):
            if word.endswith(old) and (base := word[: -len(old)] + new) in lemma_ids and pos not in irregular:
                found.append(lemma_ids[base] * POS_COUNT + pos)
        return tuple(dict.fromkeys(filter(self._has_senses.__getitem__, found)))

    def entries(self, word: str, pos: int) -> list[int]:
        return [entry for entry in self.all_entries(word) if entry % POS_COUNT == pos]

    def synsets(self, word: str, pos: int) -> list[int]:
        return [synset for entry in self.entries(word, pos) for synset in self.senses.row(entry).tolist()]

    @cached_property
    def sense_entries(self) -> Ints:
        return self.senses.owners()

    @cached_property
    def synset_sizes(self) -> Ints:
        return np.bincount(self.senses.values, minlength=self.synset_count)

    @cached_property
    def synset_counts(self) -> NDArray[Any]:
        """The sum of the counts of each synset's senses."""
        return np.bincount(self.senses.values, self.sense_counts, self.synset_count)

    def synset_pointers(self, *kinds: Pointer) -> tuple[Ints, Ints]:
        """Source and target synsets of the pointers that join whole synsets."""
        return self._pointers("synset", kinds)

    def sense_pointers(self, *kinds: Pointer) -> tuple[Ints, Ints]:
        """Source and target senses of the pointers that join single words, such as antonyms."""
        return self._pointers("sense", kinds)

    def pointed_synsets(self, *kinds: Pointer) -> tuple[Ints, Ints]:
        """Source and target synsets of the pointers that join either whole synsets or single words."""
        of_words = self.senses.values[np.stack(self.sense_pointers(*kinds))]
        sources, targets = np.hstack([np.stack(self.synset_pointers(*kinds)), of_words])
        return sources, targets

    def synset_links(self, *kinds: Pointer) -> Ragged:
        """For each synset, the synsets that it or one of its words points to."""
        if kinds not in self._links:
            self._links[kinds] = from_links(*self.pointed_synsets(*kinds), self.synset_count)
        return self._links[kinds]

    @cached_property
    def antonyms(self) -> Ragged:
        """For each entry, the synsets of the antonyms of its senses."""
        sources, targets = self.sense_pointers(Pointer.ANTONYM)
        return from_links(self.sense_entries[sources], self.senses.values[targets], self.senses.row_count)

    def _pointers(self, level: str, kinds: tuple[Pointer, ...]) -> tuple[Ints, Ints]:
        bounds = self._numbers[f"{level}_pointer_kinds"].searchsorted(
            np.arange(len(Pointer) + 1, dtype=np.int32)
        )
        spans = [
            slice(bounds[code], bounds[code + 1]) for code in sorted(map(POINTER_CODES.__getitem__, kinds))
        ]
        sources, targets = (
            np.concatenate([self._numbers[f"{level}_pointer_{end}"][span] for span in spans])
            for end in ("sources", "targets")
        )
        return sources, targets

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            name: np.frombuffer(self._texts[name].encode(), np.uint8) for name in _TEXT_FIELDS
        }
        arrays |= {name: _pack(name, self._numbers[name]) for name in _NUMBER_FIELDS}
        with replacing(path) as stream:
            np.savez_compressed(stream, format_version=FORMAT_VERSION, **arrays)


def read_wordnet(path: Path) -> WordNet:
    try:
        with np.load(path) as stored:
            if (version := int(stored["format_version"])) <= FORMAT_VERSION:
                texts = {name: stored[name].tobytes().decode() for name in _TEXT_FIELDS}
                return WordNet(texts, {name: _unpack(name, stored[name]) for name in _NUMBER_FIELDS})
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not a compiled WordNet. Make one with `gpsearch compile-wordnet`."
        ) from error
    raise InputError(
        f"{path} has WordNet format {version}, newer than this gpsearch reads. Upgrade gpsearch."
    )


@lru_cache(maxsize=1)
def packaged_wordnet() -> WordNet:
    return read_wordnet(PACKAGED_WORDNET)


def empty_wordnet() -> WordNet:
    """Knows no word: the ablation."""
    return WordNet(dict.fromkeys(_TEXT_FIELDS, ""), dict.fromkeys(_NUMBER_FIELDS, np.zeros(0, np.int32)))


def _pack(name: str, numbers: Ints) -> NDArray[np.uint8]:
    """A row for each byte of the numbers (or of their steps), which halves the compressed file."""
    if name in _STORED_AS_STEPS:
        numbers = np.diff(numbers, prepend=0)
    return numbers.astype("<i4").view(np.uint8).reshape(-1, 4).T.copy()


def _unpack(name: str, planes: NDArray[np.uint8]) -> Ints:
    numbers = np.stack(list(planes), axis=1).view("<i4").ravel()
    return np.cumsum(numbers, dtype=np.int32) if name in _STORED_AS_STEPS else numbers
