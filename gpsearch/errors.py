"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user can put right. The message names the file, the place and the remedy.

    It names an option as Python does, in backticks: `max_size`, `ways=2`. The command line prints the flag.
    """


def suggestion(name: str, known: Iterable[str]) -> str:
    """A " Did you mean ...?" to append to a message, or nothing where no known name is close."""
    by_folded_name = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded_name, n=1)
    return f" Did you mean '{by_folded_name[close[0]]}'?" if close else ""


def refuse_newer_format(source: object, version: int, known: int) -> None:
    if version > known:
        raise InputError(
            f"{source} has format {version}, and this gpsearch reads up to {known}. Upgrade gpsearch."
        )
