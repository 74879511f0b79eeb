"""Penn Treebank tags for the tokens of a scan."""

import re
from functools import lru_cache
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.ragged import Ints, renumbered
from gpsearch.features.settings import LEXICON, NONE
from gpsearch.features.text.casing import usual_form
from gpsearch.features.text.lexicon import brill_lexicon
from gpsearch.features.text.scanning import Scan, numbering
from gpsearch.features.text.words import CACHED_WORDS, DATE, NUMBER, ORDINAL, TIME, Token
from gpsearch.nltk_data import explaining_nltk_refusals

UNTAGGED = ""
QUANTITY_TAGS = {NUMBER: "CD", TIME: "CD", ORDINAL: "JJ", DATE: "NNP"}
"""By kind, so that two spellings of one quantity get one tag."""

_PERCEPTRON_MODEL = "averaged_perceptron_tagger_eng"
_NUMERIC = re.compile(r"[0-9\-,.:/%$]+")
_ADJECTIVE_ENDINGS = ("able", "al", "ful", "ible", "ient", "ish", "ive", "less", "tic", "ous")


def tag(scan: Scan, tagger: str) -> tuple[list[Token], list[str], Ints]:
    """The distinct tagged tokens, as their forms and their tags, and each token's position among them."""
    if tagger == NONE:
        return scan.forms, [UNTAGGED] * len(scan.forms), scan.texts.values
    return _by_lexicon(scan) if tagger == LEXICON else _by_perceptron(scan)


def _by_lexicon(scan: Scan) -> tuple[list[Token], list[str], Ints]:
    """What TextBlob's `find_tags` gives each sentence, once its first word has its usual case."""
    forms, tags, ids = scan.forms, list(map(_look_up, scan.forms)), scan.texts.values.copy()
    starts = scan.sentence_starts
    openers = starts.nonzero()[0]
    seconds = np.minimum(openers + 1, len(ids) - 1)
    is_capital = np.array([form.surface[0].isupper() for form in forms], bool)
    cases, distinct = renumbered(
        2 * ids[openers] + (is_capital[ids[seconds]] > starts[seconds]), 2 * len(forms)
    )
    retagged = numbering()
    opener_ids = []
    for form, before_capital in map(divmod, distinct.tolist(), repeat(2)):
        own = _look_up_opener(forms[form], before_capital)
        opener_ids.append(form if own == tags[form] else len(forms) + retagged[form, own])
    ids[openers] = np.array(opener_ids, np.int32)[cases]
    return forms + [forms[form] for form, _ in retagged], tags + [own for _, own in retagged], ids


def _look_up(token: Token) -> str:
    return QUANTITY_TAGS.get(token.kind) or brill_lexicon().get(token.surface) or _guess(token.surface)


@lru_cache(maxsize=CACHED_WORDS)
def _look_up_opener(token: Token, before_capital: int) -> str:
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


def _by_perceptron(scan: Scan) -> tuple[list[Token], list[str], Ints]:
    tagger, numbers = _perceptron(), numbering()
    tokens = [scan.forms[form] for form in scan.texts.values.tolist()]
    ids = []
    for start, end in pairwise([*np.flatnonzero(scan.sentence_starts), len(tokens)]):
        sentence = tokens[start:end]
        for token, (_, guess) in zip(
            sentence, tagger.tag([token.surface for token in sentence]), strict=True
        ):
            ids.append(numbers[token, QUANTITY_TAGS.get(token.kind, guess)])
    return [token for token, _ in numbers], [name for _, name in numbers], np.array(ids, np.int32)


@lru_cache(maxsize=1)
def _perceptron() -> Any:
    from nltk.tag import PerceptronTagger

    try:
        with explaining_nltk_refusals(_PERCEPTRON_MODEL):
            return PerceptronTagger()
    except LookupError as error:
        raise InputError(
            "The perceptron tagger needs NLTK's model. "
            f"Run 'python -m nltk.downloader {_PERCEPTRON_MODEL}', or use the lexicon tagger."
        ) from error
