"""Penn Treebank tags for the tokens of a scan."""

import re
from collections import defaultdict
from functools import lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.ragged import Ints
from gpsearch.features.settings import LEXICON, NONE, PERCEPTRON
from gpsearch.features.text.scanning import Scan, numbering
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
    """What TextBlob's `find_tags` gives each sentence. It ignores context, so each form is looked up once."""
    lexicon = _brill_lexicon()
    tags = np.array([tag_ids[_look_up(form, lexicon)] for form in scan.forms], np.int32)[scan.texts.values]
    openers, places = np.unique(scan.texts.values[scan.sentence_starts], return_inverse=True)
    opening_tags = [tag_ids[_look_up(scan.forms[form], lexicon, opens_sentence=True)] for form in openers]
    tags[scan.sentence_starts] = np.array(opening_tags, np.int32)[places]
    return tags


def _look_up(token: Token, lexicon: dict[str, str], opens_sentence: bool = False) -> str:
    known = QUANTITY_TAGS.get(token.kind) or lexicon.get(token.surface)
    if not known and opens_sentence:
        known = lexicon.get(token.surface.lower())
    return known or _guess(token.surface)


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


@lru_cache(maxsize=1)
def _brill_lexicon() -> dict[str, str]:
    """Read from TextBlob's folder, because importing TextBlob takes over a second."""
    package: Any = find_spec("textblob")
    text = Path(package.origin).with_name("en").joinpath("en-lexicon.txt").read_text(encoding="utf-8")
    return dict(re.findall(r"^(?!;;;)(\S+) (\S+)", text, re.MULTILINE))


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
