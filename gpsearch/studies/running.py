"""Running a study from its file, or going on with one."""

import heapq
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import monotonic

from gpsearch.api.data import Dataset
from gpsearch.api.evolving import prepare
from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.evaluation.baselines import has_paper_features, paper_conditions
from gpsearch.evaluation.layout import duration
from gpsearch.features.store import features_from, without_model
from gpsearch.parallel.clusters import WorkersLostError, cluster
from gpsearch.parallel.signals import stop_signals_handled
from gpsearch.parallel.workers import ALL_CORES, Workers, job_count
from gpsearch.rules.papers import PAPER_PLANE
from gpsearch.runs.folder import RunFolder
from gpsearch.studies.cells import failure_text, run_cells
from gpsearch.studies.checking import Job, checked_jobs
from gpsearch.studies.entries import Entry
from gpsearch.studies.folder import REPORT, StudyFolder
from gpsearch.studies.keys import called_as_by_evolve
from gpsearch.studies.outputs import write_outputs
from gpsearch.studies.plan import Cell, Experiment, Plan, read_plan
from gpsearch.studies.results import Study
from gpsearch.table import Table

_SECONDS_BETWEEN_OUTPUTS = 60

log = logging.getLogger("gpsearch")


@checked
def study(
    file: str | Path, output: str | Path, *, jobs: int | None = None, scheduler: str | None = None
) -> Study:
    """Runs each cell of a study file that the folder `output` lacks, and writes the tables and the report.

    `jobs` cells run at a time: by default as the file says, or else one on each core. A cell that fails is
    listed in `failures`, and an interrupt of the searches returns a study that is not `finished`.
    """
    plan, folder = read_plan(Path(file)), StudyFolder(Path(output))
    jobs = next(number for number in (jobs, plan.jobs, ALL_CORES) if number is not None)
    scheduler = scheduler or plan.scheduler
    Workers(jobs)  # Refuses a bad number.
    folder.require_usable()
    with _each_warning_once(), stop_signals_handled():
        with cluster(scheduler):  # Refuses a bad address.
            checked_cells = checked_jobs(plan)
        with folder.held(), features_from(folder.features):
            if moved := folder.assign(checked_cells):
                log.warning(
                    f"Cells that have changed start afresh. Their old runs are kept, as in {moved[0]}."
                )
            return _Session(plan, folder, checked_cells, job_count(jobs), scheduler).run()


class _Session:
    """One sitting of a study, from the cells that are already finished to the tables."""

    def __init__(
        self, plan: Plan, folder: StudyFolder, jobs: Sequence[Job], cores: int, scheduler: str | None
    ) -> None:
        self._plan, self._folder, self._cores, self._scheduler = plan, folder, cores, scheduler
        self._jobs = {job.cell: job for job in jobs}
        self._tests: dict[tuple[str, str], Mapping[str, Table]] = {}
        self._evolved: dict[Cell, Entry] = {}
        self._fixed: list[Entry] = []
        self._failures: dict[Cell, str] = {}

    def run(self) -> Study:
        pending = [job for cell, job in self._jobs.items() if not self._is_finished(cell)]
        log.info(_forecast(pending, len(self._jobs), self._cores))
        with cluster(self._scheduler):
            for data in self._plan.data_arguments:
                self._prepare_data_set(data)
        for cell in self._jobs.keys() - {job.cell for job in pending} - self._failures.keys():
            self._collect(cell)
        try:
            with suppress(KeyboardInterrupt):
                self._search([job for job in pending if job.cell not in self._failures])
        finally:
            found = self._write()
        return found

    def _is_finished(self, cell: Cell) -> bool:
        """A run writes its report last. Damaged results are written again when the run is resumed."""
        path = self._folder.run_path(cell)
        with suppress(InputError):
            return (path / REPORT).exists() and RunFolder(path).outcome().summary.finished
        return False

    def _prepare_data_set(self, data: str) -> None:
        """Stores its features for the cells, and scores its baselines."""
        experiments = [it for it in self._plan.experiments if it.data == data]
        # The search with the most features goes first, so that the others find theirs in the store.
        for experiment in sorted(experiments, key=lambda it: -self._jobs[it.cells[0]].feature_count):
            with self._failing(experiment.cells):
                arguments = {**experiment.arguments, "jobs": self._cores}
                tests = called_as_by_evolve(prepare, arguments).tests
                self._tests[data, experiment.search] = self._named(experiment.arguments["test"], tests)
        try:
            self._fixed += self._baselines(experiments)
        except InputError as error:
            log.warning(f"{data} has no baselines: {error}")

    def _baselines(self, experiments: Sequence[Experiment]) -> list[Entry]:
        """They take the data set's own options, so that a search which drops WordNet does not weaken them."""
        data = experiments[0].data
        own = self._plan.data_arguments[data]
        given = own if own.get("train") else experiments[0].arguments
        sources = list(dict.fromkeys(test for it in experiments for test in it.arguments["test"]))
        if not sources:
            return []
        parts = [Dataset(source, given["options"]) for source in given["train"]]
        if not all(part.offers(PAPER_PLANE) for part in parts):
            return []
        arguments = {**given, "test": sources, "features": PAPER_PLANE, "jobs": self._cores}
        if given["settings"] and not any(isinstance(part.data, Table) for part in parts):
            arguments["settings"] = without_model(given["settings"])
        train, tests, _ = called_as_by_evolve(prepare, arguments)
        named = self._named(sources, tests)
        rules = paper_conditions(train) if has_paper_features(train) else []
        return [Entry.scored(data, rule.name, rule, named) for rule in rules]

    def _named(self, sources: Sequence[str], tests: Sequence[Table]) -> dict[str, Table]:
        """Each test set goes by its path as the study file gives it."""
        base = self._plan.path.parent
        paths = (path.relative_to(base) if path.is_relative_to(base) else path for path in map(Path, sources))
        return {path.as_posix(): test for path, test in zip(paths, tests, strict=True)}

    def _search(self, pending: Sequence[Job]) -> None:
        written, cores = monotonic(), max(1, min(self._cores, len(pending)))
        with closing(run_cells(self._folder, pending, cores, self._scheduler)) as attempts:
            for job, attempt in attempts:
                for warning in attempt.warnings:
                    log.warning(warning)
                if attempt.has_lost_the_cluster:
                    raise WorkersLostError(f"{attempt.failure} The study is saved: give it again to go on.")
                if attempt.failure is not None:
                    self._fail([job.cell], attempt.failure)
                elif entry := self._collect(job.cell):
                    done = len(self._evolved) + len(self._failures)
                    log.info(f"[{done}/{len(self._jobs)}] {job.cell}: {entry.rule}")
                if monotonic() > written + _SECONDS_BETWEEN_OUTPUTS:
                    with suppress(OSError):  # The last writing reports a full disk.
                        self._write()
                    written = monotonic()

    def _collect(self, cell: Cell) -> Entry | None:
        with self._failing([cell]):
            outcome, tests = RunFolder(self._folder.run_path(cell)).outcome(), self._tests[cell[:2]]
            self._evolved[cell] = Entry.scored(cell.data, cell.search, outcome.rule, tests, outcome)
        return self._evolved.get(cell)

    @contextmanager
    def _failing(self, cells: Sequence[Cell]) -> Iterator[None]:
        """An error in this block fails these cells, and the study goes on."""
        try:
            yield
        except WorkersLostError:
            raise
        except Exception as error:
            self._fail(cells, failure_text(error))

    def _fail(self, cells: Sequence[Cell], reason: str) -> None:
        self._failures |= dict.fromkeys(cells, reason)
        log.warning(f"{', '.join(map(str, cells))} failed: {reason}")

    def _write(self) -> Study:
        cells = list(self._jobs)
        entries = [*(self._evolved[cell] for cell in cells if cell in self._evolved), *self._fixed]
        failures = {cell: self._failures[cell] for cell in cells if cell in self._failures}
        found = Study(self._folder.path, cells, entries, failures)
        write_outputs(found, self._plan)
        return found


def _forecast(pending: Sequence[Job], cell_count: int, cores: int) -> str:
    """How much there is to do, and how long the cells that have a time limit will take."""
    if not pending:
        return "Every cell is finished already."
    ends = [0.0] * min(cores, len(pending))
    limits = [job.seconds for job in pending if job.seconds is not None]
    for seconds in limits:
        heapq.heapreplace(ends, ends[0] + seconds)
    work = f"Cells to run: {len(pending)} of {cell_count}, {len(ends)} at a time."
    if not limits:
        return work
    which = "They" if len(limits) == len(pending) else f"The {len(limits)} with a time limit"
    return f"{work} {which} will take up to about {duration(max(ends))}, once the features are computed."


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """Many cells read the same file, and would each say the same of it."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        is_repeated = record.levelno >= logging.WARNING and record.getMessage() in said
        said.add(record.getMessage())
        return not is_repeated

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)
