"""What a token is, and which tokens are stop words."""

from typing import NamedTuple

WORD, PUNCTUATION, NUMBER, ORDINAL, DATE, TIME = range(6)
CACHED_WORDS = 1 << 14
"""The bound of each per-word cache: enough for nine words in ten, and soon full in a long-running service."""


class Token(NamedTuple):
    surface: str
    """As in the clean text, without accents. A unit that follows its number is spelt as its normal form."""
    norm: str
    """Lower case, or a normal form: `1000`, `21st`, `September 1, 2008 CE`, `15:30`, `not` for `n't`."""
    kind: int


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


STOP_WORDS = word_set(
    """
    a an the this that these those some any each every either neither no all both such another other others
    much many more most few several own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    who whom whose which what whoever whatever whichever when whenever where wherever why how
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
    be am is are was were been being have has had having do does did doing
    will would shall should can could may might must ought 's 're 've 'll 'd 'm
    about above across after against along amid among amongst around as at before behind below beneath beside
    besides between beyond by despite down during except for from in inside into near of off on onto out
    outside over per since through throughout till to toward towards under underneath until up upon via with
    within without
    and or but nor so yet if unless because although though while whilst whereas whether than
    not never there here then thus hence therefore however moreover also too very just only even still
    again ever else quite rather already
    """
)
_NAMES_SPELT_LIKE_STOP_WORDS = word_set("US WHO IT May")


def is_content(token: Token) -> bool:
    """Neither punctuation nor a stop word."""
    if token.norm in STOP_WORDS:
        return token.surface in _NAMES_SPELT_LIKE_STOP_WORDS
    return token.kind != PUNCTUATION
