"""Cutting a pair into pieces that fit a model's window, with nothing left out."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gpsearch.features.text.cleaning import clean_pair
from gpsearch.features.text.scanning import split_sentences
from gpsearch.features.text.words import STOP_WORDS

PASSAGE_TOKENS = 128
"""The size of the windows of a text that does not fit whole. On WiCE, 254 and 420 did worse."""

_WORD = re.compile(r"\w+")

Count = Callable[[str], int]
"""How many tokens the model makes of a string."""


class ModelInput(NamedTuple):
    """What the model reads at once."""

    passage: str
    claim: str
    tokens: int


Plan = list[list[ModelInput]]
"""For each sentence of a hypothesis, its readings: with the whole text, or with each window of it."""


def readings_of(text: str, hypothesis: str, count: Count, room: int) -> Plan:
    """`room` is how many tokens a passage and a claim may have together."""
    text, hypothesis = clean_pair(text, hypothesis)
    whole = [(text, count(text))]
    windows: list[tuple[str, int]] = []
    readings = []
    for sentence in split_sentences(hypothesis) or [hypothesis]:
        for claim, size in _pieces(sentence, count, max(room // 2, room - whole[0][1])):
            fits = whole[0][1] + size <= room
            if not fits and not windows:
                windows = list(_windows(text, count, min(PASSAGE_TOKENS, room // 2)))
            readings.append(
                [
                    ModelInput(passage, claim, tokens + size)
                    for passage, tokens in (whole if fits else windows)
                ]
            )
    return readings


def closest(readings: Sequence[ModelInput]) -> ModelInput:
    """Of one claim's readings, the first whose passage has the most of its content words."""
    wanted = set(_WORD.findall(readings[0].claim.lower())) - STOP_WORDS
    return max(readings, key=lambda reading: len(wanted.intersection(_WORD.findall(reading.passage.lower()))))


def runs_within(readings: Sequence[ModelInput], tokens: float) -> Iterator[Sequence[ModelInput]]:
    """Consecutive readings, longest first, that hold about this many tokens once padded to one length."""
    start = 0
    while start < len(readings):
        end = start + max(1, int(min(tokens / max(1, readings[start].tokens), len(readings))))
        yield readings[start:end]
        start = end


def _pieces(sentence: str, count: Count, limit: int) -> list[tuple[str, int]]:
    """The sentence with its tokens; or its halves, if it has more than `limit`."""
    size = count(sentence)
    if size <= limit or len(sentence) < 2:
        return [(sentence, size)]
    middle = len(sentence) // 2
    cut = max(sentence.rfind(" ", middle // 2, middle), 0) or middle
    return _pieces(sentence[:cut], count, limit) + _pieces(sentence[cut:].lstrip(), count, limit)


def _windows(text: str, count: Count, limit: int) -> Iterator[tuple[str, int]]:
    """Runs of sentences with at most `limit` tokens. Each starts with the last sentence of the one before."""
    pieces = [piece for sentence in split_sentences(text) for piece in _pieces(sentence, count, limit // 2)]
    start = end = 0
    while end < len(pieces):
        end, total = start, 0
        while end < len(pieces) and (end == start or total + pieces[end][1] <= limit):
            end, total = end + 1, total + pieces[end][1]
        # Joined pieces may make a few more tokens than they did apart.
        yield from _pieces(" ".join(piece for piece, _ in pieces[start:end]), count, limit)
        start = max(end - 1, start + 1)
