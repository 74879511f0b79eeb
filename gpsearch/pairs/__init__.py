"""Text/hypothesis pairs in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, repr=False)
class Pairs:
    """Parallel lists, in file order."""

    ids: list[str]
    texts: list[str]
    hypotheses: list[str]
    labels: list[str]
    """From `gpsearch.labels`; `NO_LABEL` where a pair has no gold label."""
    columns: Mapping[str, list[str]] = field(default_factory=dict)
    """The file's other columns or attributes, such as `task`, as written."""
    source: str = "the pairs"
    """What messages call them."""

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        """A notebook would otherwise print the whole corpus."""
        return f"<{len(self):,} pairs of {self.source}>"
