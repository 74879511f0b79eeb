"""Plain-text tables."""

import textwrap
from collections.abc import Sequence

WIDTH = 100
NAME_WIDTH = 24


def table_text(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """The first `text_columns` are set left, and the figures after them right."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(width) if place < text_columns else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in (header, *rows)
    )
    return "\n".join(lines)


def wrapped(text: str, indent: str = "", hanging: str = "") -> str:
    """Lines after the first are indented by `hanging` as well."""
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + hanging,
        break_on_hyphens=False,
    )


def shortened(name: str, width: int = NAME_WIDTH) -> str:
    """Cut in the middle, since paths differ at their ends."""
    name, kept = printable(name), width - 3
    return name if len(name) <= width else f"{name[: kept // 2]}...{name[kept // 2 - kept :]}"


def printable(text: str) -> str:
    """Users' names must not move the terminal's cursor."""
    return "".join(character if character.isprintable() else " " for character in text)


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.1f}"


def p_text(p_value: float) -> str:
    return "<0.0001" if p_value < 0.0001 else f"{p_value:.4f}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} seconds"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
