"""Unicode's many ways to type one thing -> one way."""

import unicodedata

import regex

_CONTROLS = "".join(map(chr, [*range(0x9), *range(0xE, 0x20), *range(0x7F, 0xA0)]))
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´′", "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‐‑‒–−﹣", "-")
    | dict.fromkeys("—―", "--")
    | dict.fromkeys(_CONTROLS + "\t", " ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | {"⁄": "/", "º": "°"}
)
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}\u034f]+")
_PICTURES = regex.compile(
    r"[0-9#*]\u20e3|[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Co}✓✗★☆\ufffd]+"
)
_FOOTNOTE = regex.compile(r"(?<=\p{L}{3}|[.,;:!?\"])[¹²³⁰⁴-⁹]+")
"""Not so the powers in `km²` and `10³`."""
_MOJIBAKE = regex.compile("â€|[ÂÃ][\x80-\xbf]")
_ACCENTS = regex.compile(r"(?<=[A-Za-z])\p{Mn}+")
_UNDECOMPOSED = str.maketrans("øØłŁđĐðı", "oOlLdDdi") | str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
)


def plain_characters(text: str) -> str:
    """NFKC with ASCII quotes, dashes and line ends, without emoji, footnote marks or what is invisible."""
    if text.isascii():
        return text if text.isprintable() else text.replace("\r\n", "\n").translate(_PLAIN_MARKS)
    if _MOJIBAKE.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    text = _PICTURES.sub(" ", _INVISIBLE.sub("", text)).replace("\r\n", "\n").translate(_PLAIN_MARKS)
    return unicodedata.normalize("NFKC", _FOOTNOTE.sub("", text)).replace("⁄", "/")


def without_accents(word: str) -> str:
    """Only Latin letters lose their marks."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.translate(_UNDECOMPOSED)))
    return unicodedata.normalize("NFC", bare)
