"""Pairs -> a table of features."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import chain, pairwise

import numpy as np

from gpsearch.collector import collector_paused
from gpsearch.features.batch import Batch, make_batch
from gpsearch.features.catalogue import FAMILIES
from gpsearch.features.hashes import hash_pairs
from gpsearch.features.ragged import Floats, Ints
from gpsearch.features.selection import resolve_names
from gpsearch.features.settings import DEFAULT_SETTINGS, PERCEPTRON, FeatureSettings
from gpsearch.features.text.language import warn_unless_english
from gpsearch.pairs import Pairs
from gpsearch.parallel.workers import ALL_CORES, run_tasks
from gpsearch.table import PAIR_HASH, TEXT_HASH, Table

DECIMALS = 6
"""As many as a table's file holds, so that a written table equals a computed one."""
CHUNK_CHARACTERS = 40_000_000
"""Bounds memory; halved where processes work side by side. Each chunk describes its vocabulary afresh."""
WORKER_CHARACTERS = 30_000_000
"""Less text than this would not repay a process's start, vocabulary and memory, so threads do the work."""
PART_TOKENS = 200_000
"""A part's arrays fit in the processor's cache."""
_PERCEPTRON_SLOWNESS = 100
_CHARACTERS_PER_PAIR = 40  # What a pair costs beyond its length.


@collector_paused()
def compute_table(
    pairs: Pairs, names: Sequence[str], settings: FeatureSettings = DEFAULT_SETTINGS, jobs: int = 1
) -> Table:
    """A pair's values depend on that pair and the settings alone, bit for bit."""
    names = resolve_names(names)
    settings.verify_files()
    warn_unless_english(pairs)
    cores = os.cpu_count() or 1 if jobs == ALL_CORES else jobs
    ends = _character_ends(pairs)
    work = int(ends.max(initial=0)) * (_PERCEPTRON_SLOWNESS if settings.tagger == PERCEPTRON else 1)
    workers = max(1, min(cores, work // WORKER_CHARACTERS))
    tasks = [
        (pairs.texts[rows], pairs.hypotheses[rows], names, settings, max(1, cores // workers))
        for rows in _chunks(ends, workers)
    ]
    results = run_tasks(_compute_chunk, tasks, workers) if len(tasks) > 1 else [_compute_chunk(*tasks[0])]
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


def _character_ends(pairs: Pairs) -> Ints:
    lengths = sum(np.fromiter(map(len, side), np.int64) for side in (pairs.texts, pairs.hypotheses))
    return np.cumsum(lengths + _CHARACTERS_PER_PAIR)


def _chunks(ends: Ints, workers: int) -> list[slice]:
    """Runs of pairs with about the same amount of text; as many for each worker."""
    total = int(ends.max(initial=0))
    count = workers * math.ceil(total * min(workers, 2) / CHUNK_CHARACTERS / workers)
    if count <= 1:
        return [slice(None)]
    cuts = np.searchsorted(ends, np.linspace(0, total, count + 1), side="right")
    return [slice(start, end) for start, end in pairwise(cuts) if start < end]


@collector_paused()
def _compute_chunk(
    texts: Sequence[str],
    hypotheses: Sequence[str],
    names: Sequence[str],
    settings: FeatureSettings,
    threads: int,
) -> tuple[Floats, list[str], list[str]]:
    families = [import_module(one.module) for one in FAMILIES if not one.features.keys().isdisjoint(names)]

    def values_of(part: Batch) -> Floats:
        columns = {
            name: column for family in families for name, column in family.compute(part, names).items()
        }
        values = np.stack([columns[name] for name in names], axis=1, dtype=np.float64)
        return values.round(DECIMALS) + 0.0  # Adding 0 turns -0 into 0.

    parts = make_batch(texts, hypotheses, settings).parts(PART_TOKENS)
    with ThreadPoolExecutor(threads) as pool:
        values = list((pool.map if min(threads, len(parts)) > 1 else map)(values_of, parts))
    return np.concatenate(values), *hash_pairs(texts, hypotheses)
