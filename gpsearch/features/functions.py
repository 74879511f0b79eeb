"""A user's Python function as a feature."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getdoc, isfunction, ismethod
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.features.info import DIRECTIONS, FeatureInfo
from gpsearch.pairs import Pairs

PairFunction = Callable[[list[str], list[str]], Any]


@dataclass(frozen=True)
class FeatureFunction:
    """A function that takes a list of texts and a list of hypotheses, and returns a number for each pair."""

    function: PairFunction
    name: str = ""
    """What formulas call it; by default the function's own name."""
    description: str = ""
    """By default the first line of the function's docstring."""
    direction: str = "neither"
    """Whether more of it speaks `for` entailment, `against` it, or `neither`."""

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"A feature is a name or a function, not {self.function!r}.")
        name = self.name or getattr(self.function, "__name__", "")
        if not (isinstance(name, str) and name.isidentifier()):
            raise InputError(
                "A function needs a name of letters, digits and underscores to stand in a formula, and "
                f"{name or self.function!r} has none. Give one: FeatureFunction(function, name='mine')."
            )
        if self.direction not in DIRECTIONS:
            raise InputError(
                f"The direction of '{name}' must be 'for', 'against' or 'neither', not {self.direction!r}."
            )
        object.__setattr__(self, "name", name)

    def __call__(self, texts: list[str], hypotheses: list[str]) -> Any:
        return self.function(texts, hypotheses)

    @property
    def info(self) -> FeatureInfo:
        docstring = getdoc(self.function) if isfunction(self.function) or ismethod(self.function) else None
        summary = (docstring or "A function of the user’s own").splitlines()[0].rstrip(".")
        return FeatureInfo(self.description or summary, DIRECTIONS[self.direction], -inf, inf)

    def values(self, pairs: Pairs) -> NDArray[np.float64]:
        """The function's result, checked to be one finite number for each pair."""
        result = self.function(list(pairs.texts), list(pairs.hypotheses))
        try:
            values = np.array(list(result), np.float64)
        except TypeError, ValueError:
            values = None
        if values is None or values.shape != (len(pairs),):
            raise InputError(
                f"The function '{self.name}' is given a list of texts and a list of hypotheses, and must "
                f"return one number for each pair: {len(pairs):,} here. It returned {result!r:.60}."
            )
        if (faulty := np.flatnonzero(~np.isfinite(values))).size:
            raise InputError(
                f"The function '{self.name}' gave {values[faulty[0]]} for pair {faulty[0] + 1} of "
                f"{pairs.source}. A feature must be a finite number."
            )
        return values
