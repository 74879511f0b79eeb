"""Pairs -> a table of features."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache
from importlib import import_module
from itertools import accumulate, pairwise, repeat
from types import ModuleType

import numpy as np

from gpsearch.collector import collector_paused
from gpsearch.features.batch import Batch, make_batch
from gpsearch.features.catalogue import FAMILIES, FEATURES
from gpsearch.features.hashes import hash_pairs
from gpsearch.features.ragged import Floats
from gpsearch.features.selection import resolve_names
from gpsearch.features.settings import DEFAULT_SETTINGS, PERCEPTRON, FeatureSettings
from gpsearch.features.text.language import warn_unless_english
from gpsearch.pairs import Pairs
from gpsearch.parallel.workers import job_count, run_tasks
from gpsearch.table import PAIR_HASH, TEXT_HASH, Table

DECIMALS = 6
"""As many as a table's file holds, so that a written table equals a computed one."""
CHUNK_CHARACTERS, CHUNK_PAIRS = 40_000_000, 110_000
"""These bound a process's memory. Each chunk describes its vocabulary afresh, so smaller ones are slower."""
WORKER_CHARACTERS = 30_000_000
"""Less text than this would not repay a process's start, vocabulary and memory, so threads do the work."""
PART_TOKENS = 200_000
"""A part's arrays fit in the processor's cache."""
_BULK_PAIRS = 500
"""A service that paused the collector for each of its small requests would never collect its own garbage."""
_CACHED_SELECTIONS = 64
_PERCEPTRON_SLOWNESS = 100
_CHARACTERS_PER_PAIR = 40  # What a pair costs beyond its length.


def compute_table(
    pairs: Pairs, names: Sequence[str], settings: FeatureSettings = DEFAULT_SETTINGS, jobs: int = 1
) -> Table:
    """A pair's values depend on that pair and the settings alone, bit for bit."""
    names = tuple(names) if _are_distinct_features(names) else resolve_names(names)
    settings.verify_files()
    warn_unless_english(pairs)
    cores, size = job_count(jobs), _size(pairs.texts, pairs.hypotheses)
    work = size * (_PERCEPTRON_SLOWNESS if settings.tagger == PERCEPTRON else 1)
    workers = max(1, min(cores, work // WORKER_CHARACTERS))
    chunks = _chunks(pairs, size, workers)
    tasks = [
        (pairs.texts[rows], pairs.hypotheses[rows], names, settings, max(1, cores // workers))
        for rows in chunks
    ]
    values, hashes = np.empty((len(pairs), len(names))), np.empty((2, len(pairs)), object)
    results = run_tasks(_compute_chunk, tasks, workers) if len(tasks) > 1 else [_compute_chunk(*tasks[0])]
    for rows, result in zip(chunks, results, strict=True):
        values[rows], hashes[0, rows], hashes[1, rows] = result
    meta = {name: np.array(column, object) for name, column in pairs.columns.items()}
    return Table(
        ids=np.array(pairs.ids, object),
        labels=np.array(pairs.labels, object),
        names=names,
        values=values,
        meta=meta | {TEXT_HASH: hashes[0], PAIR_HASH: hashes[1]},
        settings=settings.to_json(),
        source=pairs.source,
    )


def _are_distinct_features(names: Sequence[str]) -> bool:
    return not isinstance(names, str) and 0 < len(names) == len(FEATURES.keys() & names)


def _size(texts: Sequence[str], hypotheses: Sequence[str]) -> int:
    return sum(map(len, texts)) + sum(map(len, hypotheses)) + _CHARACTERS_PER_PAIR * len(texts)


def _chunks(pairs: Pairs, size: int, workers: int) -> list[slice]:
    """Runs of pairs with about the same amount of text; as many for each worker."""
    count = workers * math.ceil(max(size / CHUNK_CHARACTERS, len(pairs) / CHUNK_PAIRS) / workers)
    if count <= 1:
        return [slice(None)]
    lengths = sum(np.fromiter(map(len, side), np.int64) for side in (pairs.texts, pairs.hypotheses))
    ends = np.cumsum(lengths + _CHARACTERS_PER_PAIR)
    cuts = np.searchsorted(ends, np.linspace(0, size, count + 1), side="right")
    return [slice(start, end) for start, end in pairwise(cuts) if start < end]


def _compute_chunk(
    texts: Sequence[str],
    hypotheses: Sequence[str],
    names: tuple[str, ...],
    settings: FeatureSettings,
    threads: int,
) -> tuple[Floats, list[str], list[str]]:
    with collector_paused() if len(texts) >= _BULK_PAIRS else nullcontext():
        parts = make_batch(texts, hypotheses, settings).parts(PART_TOKENS)
        values = np.empty((len(texts), len(names)))
        bounds = pairwise(accumulate(map(len, parts), initial=0))
        jobs = parts, repeat(names), [values[start:end] for start, end in bounds]
        with ThreadPoolExecutor(threads) if min(threads, len(parts)) > 1 else nullcontext() as pool:
            pending = (pool.map if pool else map)(_fill, *jobs)
            hashes = hash_pairs(texts, hypotheses)
            list(pending)
    return values, *hashes


def _fill(batch: Batch, names: tuple[str, ...], rows: Floats) -> None:
    columns: dict[str, Floats] = {}
    for family, wanted in _families(names):
        columns |= family.compute(batch, wanted)
    values = np.array([columns[name] for name in names], np.float64).round(DECIMALS)
    np.add(values.T, 0.0, out=rows)  # Adding 0 turns -0 into 0.


@lru_cache(maxsize=_CACHED_SELECTIONS)
def _families(names: tuple[str, ...]) -> list[tuple[ModuleType, frozenset[str]]]:
    wanted = [(family.module, frozenset(names).intersection(family.features)) for family in FAMILIES]
    return [(import_module(module), own) for module, own in wanted if own]
