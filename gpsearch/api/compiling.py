"""Telling users why a first run is slow."""

import logging
from functools import cache


@cache
def announce_compilation() -> None:
    """Log once if Numba finds no cached code. This imports Numba, so call it only before compiled work."""
    from numba.core import event

    class Announcer(event.Listener):
        announced = False

        def on_start(self, _: event.Event) -> None:
            if not self.announced:
                self.announced = True
                logging.getLogger("gpsearch").info("Compiling to machine code. Later runs reuse it.")

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())
