"""The checkpoint: one `.npz` of plain arrays and JSON, from which a run goes on exactly."""

import json
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from gpsearch.files import replacing
from gpsearch.search.genome import Population, Shape, join
from gpsearch.search.island import Island, Work
from gpsearch.search.outcome import Moment
from gpsearch.search.rounds import Archipelago
from gpsearch.search.settings import Budget, SearchSettings
from gpsearch.search.stored import FORMAT, reading, require_known_format, settings_from


@dataclass(frozen=True)
class Checkpoint:
    settings: SearchSettings
    budget: Budget
    """For the whole run, from its first generation."""
    data_digest: str
    has_own_toolbox: bool
    state: Archipelago = field(default=Archipelago(()))
    """After the last whole round. Going on from a part of a round would give another formula."""
    generations: int = 0
    """Those of `state`, and of any part of a round that ended the run."""
    work: Work = field(default=Work())
    seconds: float = 0.0
    checkpoint_seconds: float = 0.0
    history: tuple[Moment, ...] = ()


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    state = checkpoint.state
    record = {
        **vars(checkpoint),
        "format": FORMAT,
        "state": {**vars(state), "islands": [_island_record(island) for island in state.islands]},
    }
    fronts = [front for island in state.islands for front in island.fronts.values()]
    arrays: dict[str, Any] = join(fronts)._asdict() if fronts else {}
    text = json.dumps(
        record, default=lambda value: value.tolist() if hasattr(value, "tolist") else asdict(value)
    )
    with replacing(path) as stream:
        np.savez(stream, record=np.frombuffer(text.encode(), np.uint8), **arrays)


def load_checkpoint(path: Path) -> Checkpoint:
    """The archive's checksums catch damage."""
    with reading(path), path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
        record = json.loads(archive["record"].tobytes())
        require_known_format(record, path)
        del record["format"]
        state = record["state"]
        parts: dict[str, Any] = {
            "settings": settings_from(record["settings"]),
            "budget": Budget(**record["budget"]),
            "state": Archipelago(**state | {"islands": _islands(state["islands"], archive)}),
            "work": Work(**record["work"]),
            "history": tuple(Moment(**moment) for moment in record["history"]),
        }
        return Checkpoint(**record | parts)


def _island_record(island: Island) -> dict[str, Any]:
    return {**vars(island), "fronts": [(*key, len(front.losses)) for key, front in island.fronts.items()]}


def _islands(records: list[dict[str, Any]], archive: Any) -> tuple[Island, ...]:
    if not records:
        return ()
    chromosomes = Population(*(archive[name] for name in Population._fields))
    ends = np.cumsum([0, *(count for record in records for _, _, count in record["fronts"])])
    fronts = (chromosomes.take(np.arange(start, end)) for start, end in pairwise(ends))
    islands = []
    for record in records:
        parts: dict[str, Any] = {
            "order": tuple(record["order"]),
            "fronts": {(clause, Shape(shape)): next(fronts) for clause, shape, _ in record["fronts"]},
            "validation": np.array(record["validation"]),
            "past_validation": np.array(record["past_validation"]),
        }
        islands.append(Island(**record | parts))
    return tuple(islands)
