"""Searching for a rule."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from gpsearch.api.compiling import announce_compilation
from gpsearch.api.data import Dataset, Selection, Source, joined_table, labelled
from gpsearch.api.folders import joined_pairs, open_run, write_report
from gpsearch.api.outputs import existing_path
from gpsearch.api.rules import RuleSource, listed_rules, load_rules
from gpsearch.api.runs import Run, scored_run
from gpsearch.errors import InputError
from gpsearch.features.catalogue import PLAIN
from gpsearch.features.settings import FeatureSettings
from gpsearch.labels import ways_of
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.parallel.clusters import cluster
from gpsearch.rules.training import seen_in_training
from gpsearch.rules.tuning import fitting_rows
from gpsearch.runs.folder import RunFolder
from gpsearch.search.outcome import Progress
from gpsearch.search.settings import Budget, SearchSettings, parse_duration
from gpsearch.table import Table

_PAPER_PLANE = ("rel_t", "rel_h")


def evolve(
    train: Source | Sequence[Source],
    output: str | Path | None = None,
    *,
    test: Source | None = None,
    time: float | str | None = None,
    generations: int | None = None,
    features: Selection = PLAIN,
    ways: int | None = None,
    metric: str = SearchSettings.metric,
    max_size: int | None = SearchSettings.max_size,
    islands: int = SearchSettings.islands,
    seed: int = SearchSettings.seed,
    start: RuleSource | Sequence[RuleSource] = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
    scheduler: str | None = None,
    toolbox: Any = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Searches `train` for a rule. `test` is scored afterwards, and has no say in the search.

    With `output`, the run is saved in that new folder, can be resumed, and ends with a report; an interrupt
    then returns a run that is not `finished`. `time` is seconds, or text such as `10m`.
    """
    began = monotonic()
    budget = _budget(time, generations) or Budget()
    wanted = SearchSettings(
        seed=_plain(seed), metric=metric, max_size=_plain(max_size), islands=_plain(islands)
    )
    if output is not None:
        RunFolder.require_free(Path(output))
    sources = _sources(train)
    with cluster(scheduler), ExitStack() as held:
        table, test_table, shown = _prepare(sources, test, features, ways, settings, options, jobs)
        wanted = replace(wanted, starts=_starts(start, table))
        from gpsearch.runs.run import begin
        from gpsearch.search.task import new_task

        task = new_task(table, wanted)
        announce_compilation()
        folder = None
        if output is not None:
            files = list(filter(None, map(existing_path, sources)))
            tests = [] if test_table is None else [test_table]
            created = RunFolder.created(Path(output), table, tests, files, [existing_path(test)] * len(tests))
            folder = held.enter_context(created)
        outcome = begin(
            task, table, budget, folder, began, jobs=jobs, toolbox=toolbox, on_progress=on_progress
        )
    del table, task  # The report reads the run's own copy, and both together would be the peak of memory.
    if folder is not None and outcome.summary.finished:
        from gpsearch.report import page

        page.write_report(folder, shown)
    return scored_run(outcome, None if folder is None else folder.path, test_table)


def resume(
    run: str | Path,
    *,
    time: float | str | None = None,
    generations: int | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
    scheduler: str | None = None,
    toolbox: Any = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Finishes a run's budget; with `time` or `generations`, searches that much further."""
    budget, folder = _budget(time, generations), open_run(run)
    from gpsearch.runs import run as searching

    announce_compilation()
    with cluster(scheduler):
        outcome = searching.resume(folder, budget, jobs=jobs, toolbox=toolbox, on_progress=on_progress)
    if outcome.summary.finished:
        write_report(run, options=options)
    return scored_run(outcome, folder.path, folder.test_table())


def _sources(train: Any) -> list[Source]:
    """A list is several sources, unless it holds the rows of one."""
    if not isinstance(train, list | tuple):
        return [train]
    is_rows = bool(train) and isinstance(train[0], dict) and any(map(np.isscalar, train[0].values()))
    rows: Any = list(train)
    return [rows] if is_rows else rows


def _plain(number: Any) -> Any:
    """NumPy's numbers, as a loop over `np.arange` gives them, cannot be stored as JSON."""
    return number.item() if isinstance(number, np.generic) else number


class _Data(NamedTuple):
    train: Table
    test: Table | None
    shown: Pairs | None
    """The pairs whose sentences the report may show."""


def _prepare(
    sources: Sequence[Source],
    test: Source | None,
    features: Selection,
    ways: int | None,
    settings: FeatureSettings | None,
    options: ReadOptions,
    jobs: int,
) -> _Data:
    """Every file is read before any feature is computed, so that a fault in the last one shows at once."""
    if not sources:
        raise InputError("There is no training data.")
    parts = [Dataset(source, options, settings, jobs, features) for source in sources]
    tested = None if test is None else Dataset(test, options, settings, jobs, features)
    train = fitting_rows(labelled(joined_table(parts, features), ways))
    names = train.names
    shown = joined_pairs([it.data for it in ([tested] if tested else parts) if isinstance(it.data, Pairs)])
    if tested is None:
        return _Data(train, None, shown)
    if tested.offers(_PAPER_PLANE):
        names = tuple(dict.fromkeys([*names, *_PAPER_PLANE]))
    test_table = tested.table(names, train.settings, train.source)
    return _Data(train, labelled(test_table, 2 if ways_of(train.labels) == 2 else None), shown)


def _starts(start: RuleSource | Sequence[RuleSource], train: Table) -> tuple[str, ...]:
    rules = load_rules(listed_rules(start), Dataset(train), None)
    for rule in rules:
        if seen := seen_in_training(rule, train):
            logging.getLogger("gpsearch").warning(
                f"The start {rule.name} was trained on {seen:,} of these pairs, so the estimate on new data "
                "is optimistic."
            )
    return tuple(map(str, rules))


def _budget(time: float | str | None, generations: int | None) -> Budget | None:
    if time is None and generations is None:
        return None
    return Budget(parse_duration(time) if isinstance(time, str) else _plain(time), _plain(generations))
