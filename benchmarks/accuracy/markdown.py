"""Figures as Markdown."""


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def points(difference: float) -> str:
    return f"{100 * difference:+.2f}"


def with_interval(value: float, low: float, high: float) -> str:
    return f"{percent(value)} ({percent(low)} to {percent(high)})"


def code(formula: str) -> str:
    return f"`{' '.join(formula.split())}`"
