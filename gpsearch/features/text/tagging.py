"""Penn Treebank tags for the tokens of a scan."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.ragged import Ints
from gpsearch.features.settings import LEXICON, NONE, PERCEPTRON
from gpsearch.features.text.casing import usual_form
from gpsearch.features.text.lexicon import brill_lexicon
from gpsearch.features.text.scanning import Scan, numbering
from gpsearch.features.text.tokens import CACHED_WORDS
from gpsearch.features.text.words import DATE, NUMBER, ORDINAL, TIME, Token

UNTAGGED = ""
QUANTITY_TAGS = {NUMBER: "CD", TIME: "CD", ORDINAL: "JJ", DATE: "NNP"}
"""By kind, so that two spellings of one quantity get one tag."""

_NUMERIC = re.compile(r"[0-9\-,.:/%$]+")
_ADJECTIVE_ENDINGS = ("able", "al", "ful", "ible", "ient", "ish", "ive", "less", "tic", "ous")


def tag(scan: Scan, tagger: str) -> tuple[list[str], Ints]:
    """The distinct tags, and each token's as a position among them."""
    tag_ids = numbering()
    tags = {LEXICON: _by_lexicon, PERCEPTRON: _by_perceptron, NONE: _untagged}[tagger](scan, tag_ids)
    return list(tag_ids), tags


def _untagged(scan: Scan, tag_ids: defaultdict[str, int]) -> Ints:
    return np.full(len(scan.texts.values), tag_ids[UNTAGGED], np.int32)


def _by_lexicon(scan: Scan, tag_ids: defaultdict[str, int]) -> Ints:
    """What TextBlob's `find_tags` gives each sentence, once its first word has its usual case."""
    forms, ids = scan.forms, scan.texts.values
    tags = np.array([tag_ids[_look_up(form)] for form in forms], np.int32)[ids]
    openers = scan.sentence_starts.nonzero()[0]
    seconds = np.minimum(openers + 1, len(ids) - 1)
    tags[openers] = [
        tag_ids[_look_up_opener(forms[first], not alone and forms[second].surface[0].isupper())]
        for first, second, alone in zip(
            ids[openers].tolist(), ids[seconds].tolist(), scan.sentence_starts[seconds].tolist(), strict=True
        )
    ]
    return tags


@lru_cache(maxsize=CACHED_WORDS)
def _look_up(token: Token) -> str:
    return QUANTITY_TAGS.get(token.kind) or brill_lexicon().get(token.surface) or _guess(token.surface)


@lru_cache(maxsize=CACHED_WORDS)
def _look_up_opener(token: Token, before_capital: bool) -> str:
    """The lexicon has "Young" as a name, which it is in "Young Lee" but not in "Young people"."""
    lexicon, lower = brill_lexicon(), token.surface.lower()
    is_lower = token.surface not in lexicon and lower in lexicon
    if not (is_lower or before_capital) and token.surface.istitle() and _look_up(token).startswith("NNP"):
        is_lower = usual_form(lower) == lower
    return _look_up(token._replace(surface=lower) if is_lower else token)


def _guess(word: str) -> str:
    if word.istitle():
        return "NNP"
    if _NUMERIC.fullmatch(word):
        return "CD"
    if word.endswith(("ate", "ify", "ise", "ize")):
        return "VBP"
    if word.endswith("ed"):
        return "VBN"
    if word.endswith(_ADJECTIVE_ENDINGS) or "-" in word:
        return "JJ"
    if word.endswith("s") and not word.endswith(("is", "ss")):
        return "NNS"
    if word.endswith("ly"):
        return "RB"
    return "VBG" if word.endswith("ing") else "NN"


def _by_perceptron(scan: Scan, tag_ids: defaultdict[str, int]) -> Ints:
    tagger = _perceptron()
    tokens = [scan.forms[form] for form in scan.texts.values.tolist()]
    tags = []
    for start, end in pairwise([*np.flatnonzero(scan.sentence_starts), len(tokens)]):
        sentence = tokens[start:end]
        for token, (_, guess) in zip(
            sentence, tagger.tag([token.surface for token in sentence]), strict=True
        ):
            tags.append(tag_ids[QUANTITY_TAGS.get(token.kind, guess)])
    return np.array(tags, np.int32)


@lru_cache(maxsize=1)
def _perceptron() -> Any:
    from nltk.tag import PerceptronTagger

    try:
        return PerceptronTagger()
    except LookupError as error:
        raise InputError(
            "The perceptron tagger needs NLTK's model. "
            "Run `python -m nltk.downloader averaged_perceptron_tagger_eng`, or use the lexicon tagger."
        ) from error
