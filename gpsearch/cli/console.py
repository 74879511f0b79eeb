"""Results on stdout; messages and progress on stderr."""

import json
import logging
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import gpsearch

_CLEAR_LINE = "\r\x1b[K"
_LIVE_SECONDS = 0.1
_FIRST_PLAIN_SECONDS = 5
_LONGEST_PLAIN_SECONDS = 600


class Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def show(result: Result, as_json: bool) -> None:
    if as_json:
        show_json(result.to_json())
    else:
        print(result, flush=True)


def show_json(data: object) -> None:
    print(json.dumps(data, indent=2), flush=True)


def say(message: str, end: str = "\n") -> None:
    """Replaces any live progress line. A run outlives a terminal that has closed, or a full log."""
    with suppress(OSError):
        print(_CLEAR_LINE * sys.stderr.isatty() + message, end=end, file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def __init__(self, reworded: Callable[[str], str]) -> None:
        super().__init__()
        self.reworded = reworded

    def emit(self, record: logging.LogRecord) -> None:
        say("warning: " * (record.levelno >= logging.WARNING) + self.reworded(record.getMessage()))


@contextmanager
def logging_to_stderr(reworded: Callable[[str], str]) -> Iterator[None]:
    logger, handler = logging.getLogger("gpsearch"), _Messages(reworded)
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class ProgressLine:
    """One live line on a terminal. Elsewhere plain lines, further and further apart."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self.due = 0.0

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, *_: object) -> None:
        say("", end="")

    def __call__(self, progress: gpsearch.Progress) -> None:
        if progress.seconds < self.due:
            return
        line = (
            f"{clock(progress.seconds_left)} left | generation {progress.generations:,} | "
            f"{progress.formulas_per_second:,.0f} formulas/s | {progress.best_formula}"
        )
        if self.live:
            say(line[: shutil.get_terminal_size().columns - 1], end="")
        else:
            say(line)
        plain_pause = min(max(_FIRST_PLAIN_SECONDS, progress.seconds / 2), _LONGEST_PLAIN_SECONDS)
        self.due = progress.seconds + (_LIVE_SECONDS if self.live else plain_pause)


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(max(seconds, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
