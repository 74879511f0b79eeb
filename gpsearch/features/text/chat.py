"""The words that open and close an answer and claim nothing, as "Sure! According to the text," does."""

import re

from gpsearch.features.text.words import STOP_WORDS

_ADJECTIVE = r"(?:provided|given|above|available|supplied|retrieved|attached)"
_SOURCE = rf"""
    (?:the|this|that|your|these) \ (?:{_ADJECTIVE}\ )?
    (?:passage|text|context|document|article|source|information|excerpt|paragraph|evidence)s?
    (?:\ (?:that\ )?(?:you\ |you've\ )?(?:{_ADJECTIVE}|gave|shared))? \b
"""
_OPENERS = re.compile(
    rf"""(?: (?:
        (?: sure(?:\ thing)? | certainly | of\ course | absolutely | definitely | indeed | okay | ok | alright
          | well | oh | yes | yeah | yep | no\ problem | no(?=[,!]) | hi(?:\ there)? | hello | actually
          | (?:(?:that's|that\ is|what)\ an?\ )? (?:great|good|excellent|interesting)\ question
          | thank(?:s|\ you)(?:\ for\ (?:asking|(?:the|your)\ question))?
          | (?:i'd\ be\ |i'm\ |i\ am\ )? (?:happy|glad)\ to\ help | i\ can\ help(?:\ you)?\ with\ that
          | in\ (?:short|summary|brief) | to\ (?:summari[sz]e|sum\ up|answer\ your\ question)
          | here(?:'s|\ is|\ are)\ (?: what\ i\ found | (?:an?|the|my|your)\ (?:\w+\ )?
                (?:answer|summary|overview|response|points|facts)(?:\ (?:of|from)\ {_SOURCE})? )
          | (?:from|in|per)\ {_SOURCE}
          | (?:according\ to|based\ on|as\ (?:stated|mentioned|described|noted)\ in)\ {_SOURCE}
        ) (?:[,.!:]+|\ -)
      | (?:according\ to|based\ on)\ {_SOURCE} (?=\ (?:the|a|an|it|there)\ )
      | {_SOURCE}\ (?:state|say|mention|indicate|note|explain|show)s? (?:\ that|[,:])
      | (?:the\ )?(?:short\ )?answer(?:\ is\ that|\ is:|:)
    ) \ + )+""",
    re.VERBOSE,  # For lower-case text: IGNORECASE would make it much slower to fail.
)
_OPENER_CHARACTERS = 200
_CLOSERS = re.compile(
    r"""(?<=[.!?])
    (?:\ (?:(?:i\ )?hope\ (?:this|that|it)\ helps|(?:please\ )?let\ me\ know\ if|feel\ free\ to\ ask)
        [^.!?]*[.!?]*)+$""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSER_CHARACTERS = 200
_CLOSER_ENDS = ("!", "helps", "helps.", "questions.", "else.", "more.", "details.", "information.", "help.")
"""Few other texts end so, which spares most of them the search."""
CHAT_WORDS = frozenset(re.findall("[a-z]{2,}", _OPENERS.pattern + _CLOSERS.pattern)) - STOP_WORDS | {
    "no",
    "here",
}
LEADING_WORDS = 4
"""Each opener or closer has one of `CHAT_WORDS` among its first this many."""


def without_chat(text: str) -> str:
    """The text is one line. One that is nothing but an opener is left as it is."""
    if opener := _OPENERS.match(text[:_OPENER_CHARACTERS].lower()):
        rest = text[opener.end() :]
        text = rest[:1].upper() + rest[1:] if text[0].isupper() else rest
    if text.endswith(_CLOSER_ENDS) and (
        closer := _CLOSERS.search(text, max(len(text) - _CLOSER_CHARACTERS, 0))
    ):
        return text[: closer.start()]
    return text
