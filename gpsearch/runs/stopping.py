"""Stopping a search at a safe moment. An exception inside Numba, LLVM or a save can be lost or do harm."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from numba.core import event

from gpsearch.parallel.signals import stop_signals_handled


class StopSignals(event.Listener):
    """In its block a signal becomes `KeyboardInterrupt` only in `abandonable`, or between compiler passes."""

    def __init__(self) -> None:
        self._requested = False
        self._may_abandon = False
        self._handling = ExitStack()

    def __enter__(self) -> Self:
        self._handling.enter_context(stop_signals_handled(self._on_signal))
        return self

    def __exit__(self, *_: object) -> None:
        self._handling.close()

    @contextmanager
    def abandonable(self) -> Iterator[None]:
        """A block that may be left at any point, such as a wait for workers."""
        self._may_abandon = True
        try:
            self._stop_if_requested()
            yield
        finally:
            self._may_abandon = False

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """A block that may be left whenever Numba starts a compiler pass."""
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
