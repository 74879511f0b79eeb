"""Searching for a rule."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
from deap.base import Toolbox

from gpsearch.api.compiling import announce_compilation
from gpsearch.api.data import Dataset, Selection, Source, joined_table, labelled, read
from gpsearch.api.folders import joined_pairs, open_run, stored_run, write_report
from gpsearch.api.inputs import listed_sources
from gpsearch.api.label_check import check_label_direction
from gpsearch.api.outputs import existing_path
from gpsearch.api.priors import priors_of
from gpsearch.api.rules import RuleSource, listed_rules, with_model_of
from gpsearch.api.runs import Run, scored_run
from gpsearch.api.starts import load_starts
from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.evaluation.baselines import PAPER_PLANE, has_paper_features, keeping_paper_features
from gpsearch.features.catalogue import PLAIN
from gpsearch.features.settings import FeatureSettings
from gpsearch.labels import ways_of
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.parallel.clusters import cluster
from gpsearch.rules.tuning import fitting_rows
from gpsearch.runs.folder import RunFolder
from gpsearch.search.outcome import Progress
from gpsearch.search.settings import Budget, SearchSettings, parse_duration, parse_operators
from gpsearch.table import Table


@checked
def evolve(
    train: Source | Sequence[Source],
    output: str | Path | None = None,
    *,
    test: Source | Sequence[Source] | None = None,
    time: float | str | None = None,
    generations: int | None = None,
    patience: int | None = None,
    features: Selection = PLAIN,
    ways: int | None = None,
    metric: str = SearchSettings.metric,
    max_size: int | None = SearchSettings.max_size,
    operators: str | Sequence[str] = SearchSettings.operators,
    directions: bool | str = SearchSettings.directions,
    islands: int = SearchSettings.islands,
    seed: int = SearchSettings.seed,
    start: RuleSource | Sequence[RuleSource] = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
    scheduler: str | None = None,
    toolbox: Toolbox | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Searches `train` for a rule. Each `test` set is scored afterwards, and has no say in the search.

    With `output`, the run is saved in that new folder, can be resumed, and ends with a report; an interrupt
    then returns a run that is not `finished`. `time` is seconds, or text such as `10m`.
    """
    began = monotonic()
    wanted, budget = plan_search(
        time, generations, patience, metric, max_size, operators, directions, islands, seed
    )
    if output is not None:
        RunFolder.require_free(Path(output))
    sources, test_sources = listed_sources(train), listed_sources(test)
    from gpsearch.runs.run import begin
    from gpsearch.search.precompiling import compiling_meanwhile
    from gpsearch.search.task import new_task

    announce_compilation()
    with cluster(scheduler), ExitStack() as held:
        with compiling_meanwhile(jobs) as compiling:
            table, tests, shown = prepare(
                sources, test_sources, features, ways, settings, options, jobs, start
            )
            starts = load_starts(start, table)
            wanted = replace(wanted, starts=starts.formulas)
            info = Dataset(table, features=features).info(table.names) if wanted.directions else {}
            priors = replace(priors_of(table, info), target=str(starts.target or ""))
            task = new_task(table, wanted, priors)
        began += sum(compiling)
        folder = None
        if output is not None:
            files = list(filter(None, map(existing_path, sources)))
            created = RunFolder.created(
                Path(output), table, tests, files, [*map(existing_path, test_sources)], starts.target
            )
            folder = held.enter_context(created)
        outcome = begin(
            task, table, budget, folder, began, jobs=jobs, toolbox=toolbox, on_progress=on_progress
        )
    run = scored_run(outcome, None if folder is None else folder.path, table, tests, features)
    del table, task  # The report reads the run's own copy, and both together would be the peak of memory.
    if folder is not None and outcome.summary.finished:
        from gpsearch.report import page

        page.write_report(folder, shown)
    return run


@checked
def resume(
    run: str | Path | Run,
    *,
    time: float | str | None = None,
    generations: int | None = None,
    patience: int | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
    scheduler: str | None = None,
    toolbox: Toolbox | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Finishes a run's budget; with `time` or `generations`, searches that much further.

    `patience` counts from the rule's last gain, so a run that has already waited that long ends at once.
    """
    budget, folder = _budget(time, generations, patience), open_run(run)
    from gpsearch.runs import run as searching

    announce_compilation()
    with cluster(scheduler):
        outcome = searching.resume(folder, budget, jobs=jobs, toolbox=toolbox, on_progress=on_progress)
    if outcome.summary.finished:
        write_report(run, options=options)
    return stored_run(folder, outcome)


@checked
def plan_search(
    time: float | str | None,
    generations: int | None,
    patience: int | None,
    metric: str,
    max_size: int | None,
    operators: str | Sequence[str],
    directions: bool | str,
    islands: int,
    seed: int,
) -> tuple[SearchSettings, Budget]:
    """The search that `evolve` makes of the arguments of the same names."""
    if directions not in (True, False, "on", "off"):
        raise InputError(f"`directions` must be on or off, not '{directions}'.")
    wanted = SearchSettings(
        seed=seed,
        metric=metric,
        max_size=max_size,
        islands=islands,
        operators=parse_operators(operators),
        directions=directions in (True, "on"),
    )
    return wanted, _budget(time, generations, patience) or Budget()


class Prepared(NamedTuple):
    train: Table
    tests: list[Table]
    shown: Pairs | None
    """The pairs whose sentences the report may show."""


@checked
def prepare(
    train: Source | Sequence[Source],
    test: Source | Sequence[Source] | None = None,
    features: Selection = PLAIN,
    ways: int | None = None,
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
    start: RuleSource | Sequence[RuleSource] = (),
) -> Prepared:
    """The tables that `evolve` works on, from the arguments of the same names.

    Every file is read before any feature is computed, so that a fault in the last one shows at once.
    """
    found = [read(source, options) for source in listed_sources(train)]
    if all(isinstance(data, Pairs) for data in found):
        settings = with_model_of(listed_rules(start), settings)
    parts = [Dataset(data, options, settings, jobs, features) for data in found]
    if not parts:
        raise InputError("There is no training data.")
    test_options = options.expecting(sorted(set().union(*(part.data.labels for part in parts))))
    tested = [Dataset(source, test_options, settings, jobs, features) for source in listed_sources(test)]
    table = joined_table(parts, features)
    for part, end in zip(parts, accumulate(len(part.data) for part in parts), strict=True):
        check_label_direction(table, range(end - len(part.data), end), part.data.source, options)
    if tested and not has_paper_features(table) and all(part.offers(PAPER_PLANE) for part in parts):
        values = np.concatenate([it.table(PAPER_PLANE, table.settings, table.source).values for it in parts])
        table = keeping_paper_features(table, replace(table, names=PAPER_PLANE, values=values))
    table = fitting_rows(labelled(table, ways))
    shown = joined_pairs([part.data for part in tested or parts if isinstance(part.data, Pairs)])
    return Prepared(table, [_test_table(part, table) for part in tested], shown)


def _test_table(test: Dataset, train: Table) -> Table:
    names = tuple(dict.fromkeys([*train.names, *(PAPER_PLANE if test.offers(PAPER_PLANE) else ())]))
    table = test.table(names, train.settings, train.source)
    return labelled(table, 2 if ways_of(train.labels) == 2 else None)


def _budget(time: float | str | None, generations: int | None, patience: int | None) -> Budget | None:
    if time is None and generations is None and patience is None:
        return None
    return Budget(parse_duration(time) if isinstance(time, str) else time, generations, patience)
