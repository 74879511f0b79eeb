"""A table of feature values: all that the search and the evaluator see of the pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError, suggestion
from gpsearch.labels import Strings

TEXT_HASH = "text_hash"
PAIR_HASH = "pair_hash"


@dataclass(frozen=True, eq=False)
class Table:
    ids: Strings
    labels: Strings
    """`NO_LABEL` where a row has no gold label."""
    names: tuple[str, ...]
    values: NDArray[np.float64]
    """Finite; a row for each pair and a column for each name."""
    meta: Mapping[str, Strings] = field(default_factory=dict)
    """Never features. `TEXT_HASH` and `PAIR_HASH` hold 16 hex digits. A CSV prefixes each with `meta_`."""
    settings: Mapping[str, Any] | None = None
    """The feature settings as JSON data, or None where the numbers are the user's own."""
    source: str = "the table"
    """What messages call it."""
    set_aside: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    """Columns, such as row numbers, that are features only when asked for by name."""

    def __len__(self) -> int:
        return len(self.ids)

    def column(self, name: str) -> NDArray[np.float64]:
        return self.set_aside[name] if name in self.set_aside else self.values[:, self._position(name)]

    def known_names(self) -> tuple[str, ...]:
        """All that `column` and `with_features` accept."""
        return (*self.names, *self.set_aside)

    def with_features(self, names: Sequence[str]) -> Self:
        if self.set_aside.keys() & names:
            values = np.column_stack(list(map(self.column, names)))
        else:
            values = self.values[:, list(map(self._position, names))]
        return replace(self, names=tuple(names), values=values, set_aside={})

    def take(self, rows: NDArray[Any]) -> Self:
        """The rows at these positions, or under this mask."""
        meta = {name: column[rows] for name, column in self.meta.items()}
        aside = {name: column[rows] for name, column in self.set_aside.items()}
        return replace(
            self,
            ids=self.ids[rows],
            labels=self.labels[rows],
            values=self.values[rows],
            meta=meta,
            set_aside=aside,
        )

    def _position(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"{self.source} has no feature '{name}'.{suggestion(name, self.names)}")
        return self.names.index(name)
