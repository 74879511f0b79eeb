"""The checkpoint: one `.npz` of plain arrays and JSON, from which a run goes on exactly."""

import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gpsearch.files import replacing
from gpsearch.runs.stored import FORMAT, reading, require_known_format, settings_from
from gpsearch.search.fronts import Fronts
from gpsearch.search.genome import Population, Shape, join
from gpsearch.search.island import Island, Work
from gpsearch.search.outcome import Moment
from gpsearch.search.rounds import Archipelago
from gpsearch.search.settings import Budget, SearchSettings


@dataclass(frozen=True)
class Checkpoint:
    settings: SearchSettings
    budget: Budget
    """For the whole run, from its first generation."""
    data_digest: str
    has_own_toolbox: bool
    environment: dict[str, str]
    """Where the run began."""
    state: Archipelago = field(default=Archipelago(()))
    """After the last whole round. Going on from a part of a round would give another formula."""
    played: tuple[Island, ...] = ()
    """The first islands, after the next whole round. With many islands, a round outlasts several saves."""
    generations: int = 0
    """Those of `state`, and of any part of a round that ended the run."""
    work: Work = field(default=Work())
    seconds: float = 0.0
    checkpoint_seconds: float = 0.0
    history: tuple[Moment, ...] = ()


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    islands = (*checkpoint.state.islands, *checkpoint.played)
    record = {
        **vars(checkpoint),
        "format": FORMAT,
        "state": {**vars(checkpoint.state), "islands": [*map(_island_record, checkpoint.state.islands)]},
        "played": [*map(_island_record, checkpoint.played)],
    }
    fronts = [front for island in islands for own in _all_fronts(island) for front in own.values()]
    arrays: dict[str, Any] = join(fronts)._asdict() if fronts else {}
    text = json.dumps(record, default=_plain)
    with replacing(path) as stream:
        np.savez(stream, record=np.frombuffer(text.encode(), np.uint8), **arrays)


def load_checkpoint(path: Path) -> Checkpoint:
    with reading(path), path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
        if zipfile.ZipFile(stream).testzip():
            raise ValueError("a checksum fails")
        record = json.loads(archive["record"].tobytes())
        require_known_format(record, path)
        del record["format"]
        state = record["state"]
        islands, count = _islands(state["islands"] + record["played"], archive), len(state["islands"])
        parts: dict[str, Any] = {
            "settings": settings_from(record["settings"]),
            "budget": Budget(**record["budget"]),
            "state": Archipelago(**state | {"islands": islands[:count]}),
            "played": islands[count:],
            "work": Work(**record["work"]),
            "history": tuple(Moment(**moment) for moment in record["history"]),
        }
        return Checkpoint(**record | parts)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.name, "values": value.tolist()}
    return value.item() if isinstance(value, np.generic) else asdict(value)


def _restored(value: Any) -> Any:
    """A field of an island: a number, a tuple or an array."""
    if isinstance(value, dict):
        return np.array(value["values"], value["dtype"])
    return tuple(map(_restored, value)) if isinstance(value, list) else value


def _all_fronts(island: Island) -> tuple[Fronts, ...]:
    return (island.fronts, *island.past_fronts)


def _island_record(island: Island) -> dict[str, Any]:
    """Its chromosomes are in the archive's arrays; the record says how many belong to each front."""
    counts = [[(*key, len(front.losses)) for key, front in own.items()] for own in _all_fronts(island)]
    return {**vars(island), "fronts": counts[0], "past_fronts": counts[1:]}


def _islands(records: list[dict[str, Any]], archive: Any) -> tuple[Island, ...]:
    if not records:
        return ()
    chromosomes = Population(*(archive[name] for name in Population._fields))
    places = iter(range(len(chromosomes.losses)))

    def fronts(counts: list[list[int]]) -> Fronts:
        return {
            (clause, Shape(shape)): chromosomes.take(np.fromiter(places, np.intp, count))
            for clause, shape, count in counts
        }

    islands = []
    for record in records:
        parts = {name: _restored(value) for name, value in record.items()}
        parts["fronts"] = fronts(record["fronts"])
        parts["past_fronts"] = tuple(map(fronts, record["past_fronts"]))
        islands.append(Island(**parts))
    return tuple(islands)
