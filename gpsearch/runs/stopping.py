"""Ctrl-C and SIGTERM. An exception inside Numba, LLVM or a save can be lost or do harm, so they wait."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from numba.core import event

from gpsearch.parallel.workers import STOP_SIGNALS


class StopSignals(event.Listener):
    """In its block a signal becomes `KeyboardInterrupt` only in `abandonable`, or between compiler passes."""

    def __init__(self) -> None:
        self._requested = False
        self._may_abandon = False
        self._previous: dict[signal.Signals, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            self._previous = {number: signal.signal(number, self._on_signal) for number in STOP_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    @contextmanager
    def abandonable(self) -> Iterator[None]:
        self._may_abandon = True
        try:
            self._stop_if_requested()
            yield
        finally:
            self._may_abandon = False

    @contextmanager
    def compiling(self) -> Iterator[None]:
        with event.install_listener("numba:run_pass", self):
            yield

    def on_start(self, _: event.Event) -> None:
        self._stop_if_requested()

    def on_end(self, _: event.Event) -> None:
        pass

    def _stop_if_requested(self) -> None:
        if self._requested:
            self._may_abandon = False  # a second signal must not break the clean-up after the first
            raise KeyboardInterrupt

    def _on_signal(self, *_: object) -> None:
        self._requested = True
        if self._may_abandon:
            self._stop_if_requested()
