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
from gpsearch.files import replacing

FORMAT_VERSION = 1
PACKAGED_WORDNET = Path(__file__).parent / "wordnet-3.0.npz"

NOUN, VERB, ADJECTIVE, ADVERB = PARTS_OF_SPEECH = range(4)
POS_COUNT = len(PARTS_OF_SPEECH)


class Pointer(Enum):
    """By its symbol in WordNet's data files. A compiled file stores its position here."""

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
_BY_LAST_LETTER = tuple(
    {old[-1]: [rule for rule in rules if rule[0][-1] == old[-1]] for old, _ in rules}
    for rules in _DETACHMENTS
)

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
        self._links: dict[tuple[Any, ...], Ragged] = {}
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
        self._exceptions: list[dict[str, list[str]]] = [{} for _ in PARTS_OF_SPEECH]
        for pos, form, *bases in map(str.split, texts["exceptions"].splitlines()):
            self._exceptions[int(pos)][form] = bases

    def entries(self, word: str, pos: int) -> list[int]:
        """The entries of a lower-case word's base forms: WordNet's morphy, as NLTK has it."""
        forms = [word]
        if word in self._exceptions[pos]:
            forms += self._exceptions[pos][word]
        elif rules := _BY_LAST_LETTER[pos].get(word[-1:]):
            forms += [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        found = []
        for form in forms:
            if (lemma := self.lemma_ids.get(form)) is not None:
                entry = lemma * POS_COUNT + pos
                if self._has_senses[entry] and entry not in found:
                    found.append(entry)
        return found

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

    def synset_links(self, *kinds: Pointer) -> Ragged:
        """For each synset, the synsets that it or one of its words points to."""
        if (key := ("synset", *kinds)) not in self._links:
            of_words = self.senses.values[np.stack(self.sense_pointers(*kinds))]
            sources, targets = np.hstack([np.stack(self.synset_pointers(*kinds)), of_words])
            self._links[key] = from_links(sources, targets, self.synset_count)
        return self._links[key]

    def entry_links(self, *kinds: Pointer) -> Ragged:
        """For each entry, the senses that its own senses point to."""
        if (key := ("entry", *kinds)) not in self._links:
            sources, targets = self.sense_pointers(*kinds)
            self._links[key] = from_links(self.sense_entries[sources], targets, self.senses.row_count)
        return self._links[key]

    def _pointers(self, level: str, kinds: tuple[Pointer, ...]) -> tuple[Ints, Ints]:
        wanted = np.isin(
            self._numbers[f"{level}_pointer_kinds"], [POINTER_CODES[kind] for kind in kinds], kind="sort"
        )
        sources, targets = (self._numbers[f"{level}_pointer_{end}"][wanted] for end in ("sources", "targets"))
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
