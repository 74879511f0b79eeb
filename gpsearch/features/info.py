"""What a feature declares about itself. Importing this compiles nothing."""

from typing import NamedTuple

FOR, NEITHER, AGAINST = 1, 0, -1
DIRECTIONS = {"for": FOR, "neither": NEITHER, "against": AGAINST}
"""What users call each direction."""


class FeatureInfo(NamedTuple):
    description: str
    """One sentence that defines the measurement."""
    direction: int = NEITHER
    """Whether more of it speaks `FOR` entailment, `AGAINST` it, or `NEITHER`."""
    low: float = 0.0
    high: float = 1.0
    """No pair has a value outside `low` to `high`. Either may be infinite."""
