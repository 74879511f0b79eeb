"""Pairs -> a table of features."""

import gc
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import chain, pairwise

import numpy as np

from gpsearch.features.batch import make_batch
from gpsearch.features.catalogue import FAMILIES, resolve_names
from gpsearch.features.hashes import hash_pairs
from gpsearch.features.ragged import Floats
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings
from gpsearch.pairs.model import Pairs
from gpsearch.tables.model import PAIR_HASH, TEXT_HASH, Table
from gpsearch.workers import ALL_CORES, run_tasks

DECIMALS = 6
"""As many as a table's file holds, so that a written table equals a computed one."""
CHUNK_CHARACTERS = 16_000_000
"""Bounds memory. Large, because each chunk describes its vocabulary afresh."""
WORKER_CHARACTERS = 4_000_000
"""Less text than this would not repay a worker's start."""
_CHARACTERS_PER_PAIR = 40  # What a pair costs beyond its length.


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The word caches hold no cycles, yet searching them for some would take a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def compute_table(
    pairs: Pairs, names: Sequence[str], settings: FeatureSettings = DEFAULT_SETTINGS, jobs: int = 1
) -> Table:
    """A pair's values depend on that pair and the settings alone, bit for bit."""
    names = resolve_names(names)
    settings.verify_files()
    tasks = [(pairs.texts[rows], pairs.hypotheses[rows], names, settings) for rows in _chunks(pairs, jobs)]
    results = run_tasks(_compute_chunk, tasks, jobs) if len(tasks) > 1 else [_compute_chunk(*tasks[0])]
    values, text_hashes, pair_hashes = zip(*results, strict=True)
    meta = {**pairs.columns, TEXT_HASH: list(chain(*text_hashes)), PAIR_HASH: list(chain(*pair_hashes))}
    return Table(
        ids=np.array(pairs.ids, object),
        labels=np.array(pairs.labels, object),
        names=names,
        values=np.concatenate(values),
        meta={name: np.array(column, object) for name, column in meta.items()},
        settings=settings.to_json(),
        source=pairs.source,
    )


def _chunks(pairs: Pairs, jobs: int) -> list[slice]:
    """Runs of pairs with about the same amount of text; where there are several, as many for each job."""
    lengths = sum(np.fromiter(map(len, side), np.int64) for side in (pairs.texts, pairs.hypotheses))
    ends = np.cumsum(lengths + _CHARACTERS_PER_PAIR)
    total = int(ends.max(initial=0))
    workers = max(1, min(os.cpu_count() or 1 if jobs == ALL_CORES else jobs, total // WORKER_CHARACTERS))
    count = workers * math.ceil(total / CHUNK_CHARACTERS / workers)
    if count <= 1:
        return [slice(None)]
    cuts = np.searchsorted(ends, np.linspace(0, total, count + 1), side="right")
    return [slice(start, end) for start, end in pairwise(cuts) if start < end]


@_collector_paused()
def _compute_chunk(
    texts: Sequence[str], hypotheses: Sequence[str], names: Sequence[str], settings: FeatureSettings
) -> tuple[Floats, list[str], list[str]]:
    batch = make_batch(texts, hypotheses, settings)
    columns: dict[str, Floats] = {}
    for family in FAMILIES:
        if not family.descriptions.keys().isdisjoint(names):
            columns |= import_module(family.module).compute(batch)
    values = np.stack([columns[name] for name in names], axis=1, dtype=np.float64)
    return values.round(DECIMALS) + 0.0, *hash_pairs(texts, hypotheses)  # Adding 0 turns -0 into 0.
