"""Pairs -> an NLI model's columns."""

import sys
from collections.abc import Collection, Mapping
from functools import partial

import numpy as np
from tqdm import tqdm

from gpsearch.features.nli.cache import Cache
from gpsearch.features.nli.model import NLI_CONTRADICTION, NLI_ENTAILMENT, Model, require_libraries
from gpsearch.features.nli.windows import ModelInput, Plan, closest, readings_of, runs_within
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


def model_columns(pairs: Pairs, model: Model, precision: str, jobs: int) -> dict[str, Floats]:
    """Each pair has the values of the worst sentence of its hypothesis."""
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
    columns = {}
    for place, name in enumerate(model.features):
        values = {reading: row[place] for reading, row in found.items()}
        columns[name] = np.array([_OF_A_PAIR[name](plan, values) for plan in plans]).round(DECIMALS) + 0.0
    return columns


def _entailment(plan: Plan, values: Mapping[ModelInput, float]) -> float:
    """Any window may support a claim."""
    return min(max(values[reading] for reading in claim) for claim in plan)


def _contradiction(plan: Plan, values: Mapping[ModelInput, float]) -> float:
    """Models take unrelated text for contradiction, so only the window on the claim's subject counts."""
    return max(values[closest(claim)] for claim in plan)


_OF_A_PAIR = {NLI_ENTAILMENT: _entailment, NLI_CONTRADICTION: _contradiction}


def _log_odds(
    readings: Collection[ModelInput], model: Model, precision: str, jobs: int
) -> dict[ModelInput, Floats]:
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


def _tokens(readings: Collection[ModelInput]) -> int:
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
