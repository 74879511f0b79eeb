"""What is known of the features before any label is seen. It reaches the search as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Priors:
    directions: Mapping[str, int] = field(default_factory=dict)
    """1 where more of a feature speaks for entailment, -1 where against it."""
    ranges: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The least and the greatest value that a feature can have on any pair."""
    probes: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Each feature's values on the *probes*: made-up pairs that every rule must judge rightly."""
    probe_signs: Sequence[int] = ()
    """1 for a probe that is entailed, -1 for one that is not."""
    fallback: str = ""
    """With probes: a feature that judges them all rightly by itself."""
    target: str = ""
    """The start that the weights of the condition for entailment are shrunk towards, if any."""


NO_PRIORS = Priors()
