"""Ctrl-C and SIGTERM: stop at once while searching, but let a save finish."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self


class StopSignals:
    """In its block a signal sets `requested`; in `abandonable` it raises `KeyboardInterrupt` too."""

    def __init__(self) -> None:
        self.requested = False
        self._may_abandon = False
        self._previous: dict[signal.Signals, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._previous[number] = signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    @contextmanager
    def abandonable(self) -> Iterator[None]:
        self._may_abandon = True
        try:
            if self.requested:
                raise KeyboardInterrupt
            yield
        finally:
            self._may_abandon = False

    def _on_signal(self, *_: object) -> None:
        self.requested = True
        if self._may_abandon:
            self._may_abandon = False  # a second signal must not break the clean-up after the first
            raise KeyboardInterrupt
