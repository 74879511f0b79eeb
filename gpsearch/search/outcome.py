"""What a search has found, and how far it has come."""

from dataclasses import dataclass, field

from gpsearch.rules.rule import Rule
from gpsearch.search.settings import SearchSettings


@dataclass(frozen=True)
class FrontRule:
    """The best rule of its size. Qualities are in the search's metric, as fractions."""

    rule: Rule
    size: int
    training: float
    held_out: float | None
    """What rules of up to this size, searched without a fold, scored on that fold."""
    loss: float | None = None
    """The training loss, in nats; None where the run did not record it."""


@dataclass(frozen=True)
class Estimate:
    """How the whole procedure did on folds that it did not see."""

    accuracy: float
    low: float
    high: float
    """The ends of the accuracy's 95% interval."""
    quality: float
    """In the search's metric."""
    majority: float
    """The accuracy of always giving the commonest label."""
    pairs: int
    precision: tuple[float, float, float] | None = None
    """Under `recall@P`: the precision, and the ends of its 95% interval. `quality` is then the recall."""


@dataclass(frozen=True)
class Moment:
    """One point of a run's history."""

    seconds: float
    generations: int
    evaluations: int
    training_loss: float
    """The best rule's loss for each pair, in nats, with the penalties on its weights and parts."""
    held_out_loss: float | None
    """The Brier score of the rules that were searched without a fold, on that fold."""


@dataclass(frozen=True)
class Summary:
    settings: SearchSettings
    features: tuple[str, ...]
    training_pairs: int
    generations: int
    evaluations: int
    """Formulas really computed; repeats, and invalid or oversized formulas, do not count."""
    mean_size: float
    mean_rows: float
    """The mean number of rows that one of those formulas was computed on."""
    search_seconds: float
    checkpoint_seconds: float
    finished: bool
    environment: dict[str, str] = field(default_factory=dict)
    """The processor type and library versions, on which the exact formula depends."""
    last_improved: int | None = None
    """The generation at which the rule last gained; None where the run did not record it."""


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    front: tuple[FrontRule, ...]
    """By rising size; it includes `rule`."""
    estimate: Estimate | None
    """None where the pairs or the islands are too few for folds."""
    history: tuple[Moment, ...]
    summary: Summary
    reason: str = ""
    """Why `rule` was chosen from the front, in one line."""


@dataclass(frozen=True)
class Progress:
    """Reported after every round."""

    seconds: float
    seconds_left: float
    generations: int
    formulas_per_second: float
    best_formula: str
