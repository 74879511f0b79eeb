"""Truecasing: text in lower, UPPER or Title Case -> the capitals that a writer would give it.

The tagger and the features tell names by their capitals. A word takes those that it has on the other side
of its pair, and otherwise those that the tagger's lexicon and the packaged WordNet make likely.
"""

import re
from functools import lru_cache

from gpsearch.features.text.lexicon import brill_lexicon
from gpsearch.features.text.sentences import ends_sentence
from gpsearch.features.text.tokens import split_chunk
from gpsearch.features.text.words import CACHED_WORDS, STOP_WORDS, WORD, word_set
from gpsearch.features.wordnet.database import NOUN, Pointer, packaged_wordnet

_MINOR_WORDS = "a an the and or but nor of in on at to for by as with from into vs"
"""A title may leave these in lower case."""
_UNTITLED_WORD = re.compile(rf" (?=[a-z])(?!(?:{_MINOR_WORDS.replace(' ', '|')})\b)")
_LETTERS = r"[^\W\d_]+"
_WORD = re.compile(rf"(?<!\w)(?<!\w')({_LETTERS}(?:(?:[.&]|'(?!(?i:s|re|ve|ll|d|m)\b)){_LETTERS})*)")
_INNER_WORD = re.compile(rf"(?:(?<=[\w,;] )|(?<=[\w][-/])|(?<= \()){_WORD.pattern}")

_BEFORE_MONTHS = word_set("in of since until till by from to last next early late mid during between")
_CUES = {
    "may": ("May", _BEFORE_MONTHS),
    "march": ("March", _BEFORE_MONTHS - {"to"}),
    "us": ("US", word_set("the a an many former") | {""}),
    "who": ("WHO", word_set("the")),
}
"""Words that are names after certain others. The months are names beside a number too."""
_ALWAYS = {word.lower(): word for word in word_set("I April August a.m p.m e.g i.e")}
_TITLES = word_set("mr mrs ms dr president senator minister governor king queen pope")
_RARE_COUNT = 2
"""A word that WordNet's concordance tagged no more often than this is rare as a common word."""
_LONGEST_INITIALISM = 3


def restore_case(text: str, hypothesis: str) -> tuple[str, str]:
    """Two clean texts. One whose capitals already tell something stays as it is."""
    text_is_cased, hypothesis_is_cased = _is_cased(text), _is_cased(hypothesis)
    return (
        text if text_is_cased else _truecased(text, hypothesis if hypothesis_is_cased else ""),
        hypothesis if hypothesis_is_cased else _truecased(hypothesis, text if text_is_cased else ""),
    )


def _is_cased(text: str) -> bool:
    return not text.islower() and (text[:1].islower() or _UNTITLED_WORD.search(text) is not None)


def _truecased(text: str, other_side: str) -> str:
    seen = {word.lower(): word for word in _INNER_WORD.findall(other_side)}
    if not text.isupper():
        seen |= {word.lower(): word for word in _WORD.findall(text) if word[1:].isupper()}
    pieces = _WORD.split(text.lower())
    previous, follows_name = "", False
    for place in range(1, len(pieces), 2):
        word, gap = pieces[place], pieces[place - 1]
        if word in _CUES:
            name, cues = _CUES[word]
            by_number = name.istitle() and (gap[-2:-1].isdigit() or pieces[place + 1][1:2].isdigit())
            cased = name if previous in cues or by_number or seen.get(word) == name != "May" else word
        elif word in seen and word not in STOP_WORDS:
            cased = seen[word]
        else:
            cased = usual_form(word)
            if gap == " " and _names_a_thing(f"{previous}_{word}"):
                pieces[place - 2], cased = _capitalised(pieces[place - 2]), _capitalised(cased)
            elif gap in (" ", ". ") and follows_name and _may_be_name(word):
                cased = _capitalised(cased)
        pieces[place] = _capitalised(cased) if _opens_sentence(previous, gap) else cased
        previous, follows_name = word, cased.istitle() or word in _TITLES
    return "".join(pieces)


def _opens_sentence(previous: str, gap: str) -> bool:
    if gap == " " or any(map(str.isalnum, gap.rpartition(" ")[2] if previous else gap)):
        return False
    return not previous or ends_sentence((previous + gap).rpartition(" ")[0].rpartition(" ")[2])


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


@lru_cache(maxsize=CACHED_WORDS)
def usual_form(word: str) -> str:
    """How a lower-case word is most often written inside a sentence."""
    lexicon, (plain, norm, kind) = brill_lexicon(), split_chunk(word)[0]
    if word in _ALWAYS or norm in STOP_WORDS or kind != WORD or not plain.isascii():
        return _ALWAYS.get(word, word)
    if plain.count(".") or "&" in plain:
        return word.upper()
    is_known = bool(packaged_wordnet().all_entries(plain))
    is_name = not is_known or _names_a_thing(plain)
    if plain in lexicon:
        is_name = is_name and lexicon.get(plain.title()) == "NNP" and _common_uses(plain) <= _RARE_COUNT
        return word.title() if is_name else word
    if plain.title() in lexicon:
        return word.title()
    if plain.upper() in lexicon or len(plain) <= _LONGEST_INITIALISM:
        return word.upper()
    return word.title() if is_name else word


def _names_a_thing(lemma: str) -> bool:
    """Whether its first sense is one person, place or thing."""
    return lemma in packaged_wordnet().lemma_ids and _senses_are_names(lemma)[:1] == [True]


@lru_cache(maxsize=CACHED_WORDS)
def _may_be_name(word: str) -> bool:
    """As "Bush" is, after "George". A word that is mostly a verb or plural is not."""
    return brill_lexicon().get(word) in ("NN", "JJ") and any(_senses_are_names(word))


def _senses_are_names(word: str) -> list[bool]:
    wordnet = packaged_wordnet()
    classes = wordnet.synset_links(Pointer.INSTANCE_HYPERNYM)
    return [len(classes.row(synset)) > 0 for synset in wordnet.synsets(word, NOUN)]


def _common_uses(word: str) -> int:
    wordnet = packaged_wordnet()
    classes, (offsets, synsets) = wordnet.synset_links(Pointer.INSTANCE_HYPERNYM), wordnet.senses
    entries = wordnet.all_entries(word)
    senses = [sense for entry in entries for sense in range(offsets[entry], offsets[entry + 1])]
    return sum(int(wordnet.sense_counts[sense]) for sense in senses if not len(classes.row(synsets[sense])))
