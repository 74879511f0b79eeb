"""The checkpoint: one `.npz` of plain arrays and JSON, from which a run goes on exactly."""

import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gpsearch.files import replacing
from gpsearch.runs.migration import from_format_1
from gpsearch.runs.stored import FORMAT, reading, require_known_format, settings_from
from gpsearch.search.genome import Population, Shape, join
from gpsearch.search.islands.fronts import Fronts
from gpsearch.search.islands.island import Island, Record, Work
from gpsearch.search.islands.rounds import Archipelago
from gpsearch.search.outcome import Moment
from gpsearch.search.priors import Priors
from gpsearch.search.settings import Budget, SearchSettings


@dataclass(frozen=True)
class Checkpoint:
    settings: SearchSettings
    priors: Priors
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
    is_migrated: bool = False
    """Whether its formulas were fitted under an earlier format's loss, and must be fitted again."""


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    islands = (*checkpoint.state.islands, *checkpoint.played)
    record = {
        **vars(checkpoint),
        "format": FORMAT,
        "state": {**vars(checkpoint.state), "islands": [*map(_island_record, checkpoint.state.islands)]},
        "played": [*map(_island_record, checkpoint.played)],
    }
    fronts = [
        front for island in islands for own in (island.archive, island.fronts) for front in own.values()
    ]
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
        arrays = dict(archive)
        if record.pop("format") == 1:
            record, arrays = from_format_1(record, arrays)
        state = record["state"]
        islands, count = _islands(state["islands"] + record["played"], arrays), len(state["islands"])
        parts: dict[str, Any] = {
            "settings": settings_from(record["settings"]),
            "priors": Priors(**record["priors"]),
            "budget": Budget(**record["budget"]),
            "state": Archipelago(**state | {"islands": islands[:count]}),
            "played": islands[count:],
            "work": Work(**record["work"]),
            "history": tuple(Moment(**moment) for moment in record["history"]),
        }
        return Checkpoint(**record | parts)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else asdict(value)


def _island_record(island: Island) -> dict[str, Any]:
    """Its chromosomes are in the file's arrays; the record says how many belong to each front."""

    def counts(fronts: Fronts) -> list[tuple[int, int, int]]:
        return [(*key, len(front.losses)) for key, front in fronts.items()]

    return {**vars(island), "archive": counts(island.archive), "fronts": counts(island.fronts)}


def _islands(records: list[dict[str, Any]], arrays: dict[str, Any]) -> tuple[Island, ...]:
    if not records:
        return ()
    chromosomes = Population(*(arrays[name] for name in Population._fields))
    places = iter(range(len(chromosomes.losses)))

    def fronts(counts: list[list[int]]) -> Fronts:
        return {
            (clause, Shape(shape)): chromosomes.take(np.fromiter(places, np.intp, count))
            for clause, shape, count in counts
        }

    def island(record: dict[str, Any]) -> Island:
        parts: dict[str, Any] = {name: fronts(record[name]) for name in ("archive", "fronts")}
        parts |= {name: Record(**record[name]) for name in ("archive_record", "record")}
        parts |= {name: tuple(record[name]) for name in ("order", "held_out")}
        return Island(**record | parts)

    return tuple(map(island, records))
