"""Pairs -> an NLI model's columns."""

import sys
from collections.abc import Collection, Mapping, Sequence
from functools import partial

import numpy as np
from tqdm import tqdm

from gpsearch.features.nli.cache import Cache
from gpsearch.features.nli.model import NLI_CONTRADICTION, NLI_ENTAILMENT, Model, require_libraries
from gpsearch.features.nli.windows import Reading, readings_of, runs_within
from gpsearch.features.ragged import Floats
from gpsearch.pairs import Pairs
from gpsearch.parallel.clusters import dask_client
from gpsearch.parallel.workers import ALL_CORES, Workers

DECIMALS = 4
"""In float32, a pair's neighbours in its batch move the digits after these."""
TASK_TOKENS = 8192
"""Results are saved after this many: a few seconds of a small model on one core."""
_QUIET_SECONDS = 2
_LOG_SECONDS = 10
_OVER_CLAIMS = {NLI_ENTAILMENT: np.min, NLI_CONTRADICTION: np.max}


def model_columns(pairs: Pairs, model: Model, precision: str, jobs: int) -> dict[str, Floats]:
    """A sentence of a hypothesis has the values of its best window, and a pair its worst sentence's."""
    require_libraries()
    from gpsearch.features.nli.classifier import load_classifier

    classifier = load_classifier(model, precision)
    plans = [
        readings_of(text, hypothesis, classifier.count, classifier.room)
        for text, hypothesis in zip(pairs.texts, pairs.hypotheses, strict=True)
    ]
    found = _log_odds(
        dict.fromkeys(it for plan in plans for claim in plan for it in claim), model, precision, jobs
    )
    by_claim = [_by_claim(plan, found) for plan in plans]
    return {
        name: np.array([_OVER_CLAIMS[name](claims[:, place]) for claims in by_claim]).round(DECIMALS) + 0.0
        for place, name in enumerate(model.features)
    }


def _by_claim(plan: Sequence[Sequence[Reading]], found: Mapping[Reading, Floats]) -> Floats:
    return np.array([np.max([found[reading] for reading in claim], axis=0) for claim in plan])


def _log_odds(
    readings: Collection[Reading], model: Model, precision: str, jobs: int
) -> dict[Reading, Floats]:
    from gpsearch.features.nli.classifier import log_odds

    cache = Cache(model, precision)
    found = cache.find(readings)
    missing = sorted((it for it in readings if it not in found), key=lambda it: -it.tokens)
    tasks = list(runs_within(missing, TASK_TOKENS))
    # Here one process spreads over the cores; a cluster's workers keep their own number of threads.
    work = partial(log_odds, model, precision, jobs if dask_client.get() is None else ALL_CORES)
    with Workers(1) as workers, _progress(model, _tokens(readings), _tokens(found)) as progress:
        for task, values in zip(tasks, workers.map(work, [(task,) for task in tasks]), strict=True):
            finished = dict(zip(task, values, strict=True))
            cache.add(finished)
            found |= finished
            progress.update(_tokens(task))
    return found


def _tokens(readings: Collection[Reading]) -> int:
    return sum(reading.tokens for reading in readings)


def _progress(model: Model, total: int, done: int) -> tqdm:
    is_live = sys.stderr is not None and sys.stderr.isatty()
    return tqdm(
        desc=f"Running {model.name}",
        total=total,
        initial=done,
        bar_format="{desc}: {percentage:.0f}%, {remaining} left",
        delay=_QUIET_SECONDS,
        mininterval=0 if is_live else _LOG_SECONDS,
        miniters=1,
    )
