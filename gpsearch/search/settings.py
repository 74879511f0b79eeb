"""What a search looks for, and how long it may take."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpsearch.errors import InputError, suggestion

METRICS = ("accuracy", "balanced-accuracy", "f1", "macro-f1")
RECALL_AT_PRECISION = "recall@"
"""`recall@0.8` asks for the best recall at a precision of 0.8 or more."""

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "square": "^2", "cube": "^3"}
EVOLVED_OPERATORS = (
    "add",
    "sub",
    "mul",
    "min",
    "max",
    "damp",
    "div",
    "abs",
    "square",
    "cube",
    "sqrt",
    "log",
    "exp",
)
DEFAULT_OPERATORS = tuple(name for name in EVOLVED_OPERATORS if name not in ("damp", "cube"))
DEFAULT_MAX_SIZE = {2: 25, 3: 50}
SMALLEST_CONDITION = 3
LARGEST_MAX_SIZE = 200
MOST_ISLANDS = 4096
DEFAULT_SECONDS = 20.0

_SECONDS_IN = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_DURATION_PART = r"\s*(\d+(?:\.\d+)?|\.\d+)\s*(min|[smhd]|$)"


@dataclass(frozen=True)
class SearchSettings:
    """With the data and the number of generations, these fix the formula."""

    seed: int = 0
    metric: str = "accuracy"
    max_size: int | None = None
    """None for `DEFAULT_MAX_SIZE`, by the number of classes."""
    islands: int = 8
    starts: tuple[str, ...] = ()
    """Rules, as text, that every island starts from."""
    operators: tuple[str, ...] = DEFAULT_OPERATORS
    """Those inside a term. Terms are always added and subtracted, so with none a rule is a weighted sum."""
    directions: bool = True
    """Whether rules must follow what the features declare, and judge copies and unrelated claims rightly."""
    max_rows: int = 20_000
    """The most rows that one island searches on. The exported rule is fitted on up to five times as many."""

    def __post_init__(self) -> None:
        if self.metric not in METRICS and self.least_precision is None:
            raise InputError(
                f"Unknown metric '{self.metric}'.{suggestion(self.metric, METRICS)} Choose from "
                f"{', '.join(METRICS)}, or {RECALL_AT_PRECISION}P with a precision P between 0 and 1."
            )
        _require_between("`seed`", self.seed, 0, 2**63 - 1)
        _require_between("`islands`", self.islands, 1, MOST_ISLANDS)
        _require_between("`max_rows`", self.max_rows, 100, 10**9)
        if self.max_size is not None:
            _require_between("`max_size`", self.max_size, SMALLEST_CONDITION, LARGEST_MAX_SIZE)
        object.__setattr__(self, "operators", parse_operators(self.operators))

    @property
    def least_precision(self) -> float | None:
        stated = re.fullmatch(rf"{RECALL_AT_PRECISION}(0?\.\d+|1(?:\.0*)?)", self.metric)
        return float(stated[1]) if stated else None


@dataclass(frozen=True)
class Budget:
    """The search stops at whichever limit it reaches first. With none, it takes `DEFAULT_SECONDS`."""

    seconds: float | None = None
    generations: int | None = None
    patience: int | None = None
    """Generations without a better rule."""

    def __post_init__(self) -> None:
        if self.seconds is None and self.generations is None and self.patience is None:
            object.__setattr__(self, "seconds", DEFAULT_SECONDS)
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise InputError(f"`time` must be more than 0 seconds, not {self.seconds:g}.")
        if self.generations is not None:
            _require_between("`generations`", self.generations, 1, 10**15)
        if self.patience is not None:
            _require_between("`patience`", self.patience, 1, 10**15)


def operators_text(operators: Sequence[str]) -> str:
    """As `parse_operators` reads them."""
    return ",".join(_SIGNS.get(name, name) for name in operators)


def parse_operators(operators: str | Sequence[str]) -> tuple[str, ...]:
    """From signs or names, as a list or between commas. `all` and `default` stand for those sets."""
    meanings = {spelling: [name] for name in EVOLVED_OPERATORS for spelling in (name, _SIGNS.get(name, name))}
    meanings |= {"all": [*EVOLVED_OPERATORS], "default": [*DEFAULT_OPERATORS]}
    chosen: set[str] = set()
    for item in operators.replace(",", " ").split() if isinstance(operators, str) else operators:
        if (spelling := str(item).strip().lower()) not in meanings:
            raise InputError(
                f"The search has no operator '{item}'.{suggestion(spelling, meanings)} "
                f"Choose from {operators_text(EVOLVED_OPERATORS)}."
            )
        chosen.update(meanings[spelling])
    return tuple(name for name in EVOLVED_OPERATORS if name in chosen)


def parse_duration(text: str) -> float:
    """Seconds in `30s`, `10m`, `8h`, `1h30m` or a bare number."""
    text = text.strip().lower()
    if not re.fullmatch(f"(?:{_DURATION_PART})+", text):
        raise InputError(f"Cannot read the time '{text}'. Write it as 30s, 10m, 8h or 1h30m.")
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in re.findall(_DURATION_PART, text))


def _require_between(name: str, value: int, lowest: int, highest: int) -> None:
    if not (lowest <= value <= highest and value == int(value)):
        raise InputError(f"{name} must be a whole number from {lowest} to {highest:,}, not {value}.")
