"""Lines, lists, headings and tables -> one line of sentences."""

import re
from itertools import pairwise

from gpsearch.features.text.sentences import ends_sentence
from gpsearch.features.text.words import word_set

_MARKER = re.compile(
    r"(?:(?:[-*+]{1,2} |[•·‣⁃◦○●■□▸►→]|>+(?! ?[0-9$=])|#{1,6} |\[[ xX]\] |\(?[0-9]{1,2}\) |[0-9]{1,2}\. "
    r"|\(?(?i:[a-h]|i{1,3}|iv)\) |[a-h]\. (?=[A-Z])) *)+"
)
_INLINE_MARKER = re.compile(r"(?<=[.!?:;]) (?:\(?[0-9]{1,2}[.)]|[-*•]) (?![a-z])")
_UNFINISHED = word_set("a an the of and or but to in on at by for from with that is are was were not than")
"""A line that ends in one of these goes on."""
WRAP_WIDTHS = range(30, 133)
"""In characters: the widths at which editors, terminals and mail wrap prose."""


def join_lines(text: str) -> str:
    """List markers go. A line break that ends a sentence leaves a full stop, and any other a space."""
    if "\n" not in text and not _MARKER.match(text := text.strip()) and text[:1] != "|":
        return text
    blocks: list[list[str]] = [[]]
    for line in map(str.strip, text.split("\n")):
        if not any(map(str.isalnum, line)):
            blocks.append([])
        elif line[0] == line[-1] == "|":
            blocks += [[", ".join(filter(None, map(str.strip, line.split("|"))))], []]
        elif marker := _MARKER.match(line):
            blocks += [[item] for item in _INLINE_MARKER.split(line[marker.end() :])]
            if line[0] == "#":
                blocks.append([])
        else:
            blocks[-1].append(line)
    has_capitals = not text.islower()
    passages = [
        passage for block in blocks if block for passage in _unwrapped(block, has_capitals) if passage
    ]
    return " ".join([*map(_with_full_stop, passages[:-1]), *passages[-1:]])


def _unwrapped(lines: list[str], has_capitals: bool) -> list[str]:
    """Prose ends in a full stop, and a line of it was wrapped if the next word would not have fitted."""
    width = max(map(len, lines))
    is_prose = width in WRAP_WIDTHS and ends_sentence(lines[-1].rpartition(" ")[2])
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        goes_on = (
            line.endswith(",")
            or line.rpartition(" ")[2].lower() in _UNFINISHED
            or (has_capitals and following[:1].islower())
            or (is_prose and len(line) + len(following.partition(" ")[0]) >= width)
        )
        pieces += " " if goes_on else "\n", following
    return "".join(pieces).split("\n")


def _with_full_stop(passage: str) -> str:
    passage = passage.rstrip(",;: ")
    last = passage.rpartition(" ")[2]
    if ends_sentence(last):
        return passage
    return passage + ("." if ends_sentence(f"{last}.") else " .")
