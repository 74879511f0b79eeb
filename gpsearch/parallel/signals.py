"""The signals that ask a run to save and stop: Ctrl-C, SIGTERM and a closed terminal's SIGHUP."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_HANG_UP = getattr(signal, "SIGHUP", None)  # Windows has none.


def _stop_signals() -> list[signal.Signals]:
    """`nohup` starts a process with SIGHUP ignored, and it must stay so."""
    hang_up = [_HANG_UP] if _HANG_UP and signal.getsignal(_HANG_UP) != signal.SIG_IGN else []
    return [signal.SIGINT, signal.SIGTERM, *hang_up]


@contextmanager
def stop_signals_handled(handler: Callable[..., Any] = signal.default_int_handler) -> Iterator[None]:
    """By default, each of them raises `KeyboardInterrupt` in this block. Only the main thread has signals."""
    with ExitStack() as restoring:
        if threading.current_thread() is threading.main_thread():
            for number in _stop_signals():
                restoring.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def stop_signals_blocked() -> Iterator[None]:
    """Processes started in this block never get them, and so leave stopping to their parent."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, _stop_signals())
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
