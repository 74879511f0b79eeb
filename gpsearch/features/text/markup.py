"""HTML, Markdown, links and citation marks -> the text that they mark up.

Texts are fragments in which `a < b` and `5 * 3` are as likely as markup, so patterns that know the usual
forms serve better than a parser for documents. No pattern can pass over the start of its own next match
without a bound, which keeps the time linear.
"""

import html
import re
from html.entities import html5

from gpsearch.features.text.words import word_set

_ENTITY = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});", re.IGNORECASE)

_BLOCK_ELEMENTS = word_set(
    """
    p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table thead tbody tr caption blockquote pre section
    article header footer main nav aside figure figcaption html head title body
    """
)
_INLINE_ELEMENTS = word_set("a b i u s em strong span font small big mark code cite abbr sub sup del ins wbr")
_SPACED_ELEMENTS = word_set("td th img meta link input")
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<[!?](?:doctype|xml)[^<>]*>|<(script|style)\b(?:(?!<\1).)*?</\1>"
    r"|(?<![0-9])(?<!\bm)(?<!\b[ck]m)<sup>\[?[0-9, ]{1,12}\]?</sup>",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"</?([a-z][\w:-]{0,30})(\s[^<>=]*=[^<>]*|\s*/|\s*)>", re.IGNORECASE)
_END_TAG = re.compile(r"</([\w:-]+)>")

_LINK = re.compile(r"(!?)\[([^\[\]\n]*)\]\((?:[^\s()\[]|\([^\s()\[]*\))*(?: \"[^\"\[\n]*\")?\)")
_URL = re.compile(
    r"(\b(?:is|are|was|at|to|on|from|via|visit) )?(?:\b(?:source|link|url)s?: ?)?<?"
    r"\b(?:https?://(?:www\.)?|www\.)([\w.-]*\w)(?:[^\s<>]*[\w/=#])?>?",
    re.IGNORECASE,
)
_REFERENCE = r"(?:\^|(?:note|ref|source|doc|document|passage|cite)[ :_]{0,2})?[1-9][0-9]{0,2}"
_CITATION = re.compile(
    rf"(?-i:(?<![ (][a-z])(?<!^[a-z]))"
    rf"(?:\[\[?(?:{_REFERENCE}(?: ?[,;-] ?{_REFERENCE})*|\^\w+|[a-z]+ needed|edit|sic)\]\]?"
    r"|(?<=[.,])\[[a-z]\]|【[^【】]*】)",
    re.IGNORECASE,
)
"""Not so the index in `x[1]`, the interval `[0, 1]` or the year `[1990]`."""
_EMPHASIS = re.compile(r"(?<![^\W_])(\*{1,3}|_{1,3}|~~)(?![\s*_~])((?:(?!\1)[^\n])+)(?<!\s)\1(?![^\W_])")
_CODE = re.compile(r"^ *```.*|(?<!`)(`|```)([^`\n]+)\1(?!`)", re.MULTILINE)
_ESCAPE = re.compile(r"\\([^\w\s\\])")


def without_entities(text: str) -> str:
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    """A name in other capitals than HTML's still counts, and an unknown one stays."""
    known = (name for name in (entity[1], entity[1].lower()) if name[0] == "#" or f"{name};" in html5)
    return next((html.unescape(f"&{name};") for name in known), entity[0])


def without_tags(text: str) -> str:
    """What is not an HTML element counts as a tag only if it is closed or has attributes."""
    text = _HIDDEN.sub("", text)
    closed = set(_END_TAG.findall(text))

    def replacement(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        if name in _BLOCK_ELEMENTS:
            return "\n\n"
        if name in _INLINE_ELEMENTS:
            return ""
        return " " if name in _SPACED_ELEMENTS or tag[1] in closed or '="' in tag[2] else tag[0]

    return _TAG.sub(replacement, text)


def without_brackets(text: str) -> str:
    """Citation marks and images go, and a Markdown link leaves its words."""
    text = _LINK.sub(lambda link: "" if link[1] or link[2].strip("^").isdigit() else link[2], text)
    return _CITATION.sub("", text)


def without_urls(text: str) -> str:
    """A URL that a sentence needs, as in "is at https://example.com/a", leaves its host."""
    return _URL.sub(lambda url: url[1] + url[2] if url[1] else "", text)


def without_emphasis(text: str) -> str:
    for _ in ("outer", "inner"):
        text = _EMPHASIS.sub(r"\2", text)
    return text


def without_code_marks(text: str) -> str:
    """Any other backtick stands for a quotation mark."""
    return _CODE.sub(r"\2", text).replace("``", '"').replace("`", "'")


def without_escapes(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)
