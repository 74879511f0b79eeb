"""Reading a run folder, finished or still going."""

from contextlib import suppress
from pathlib import Path

from gpsearch.api.data import read
from gpsearch.api.runs import Run, scored_run
from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.runs.folder import RunFolder
from gpsearch.search.outcome import Outcome


def open_run(run: str | Path | Run) -> RunFolder:
    path = run.folder if isinstance(run, Run) else run
    if path is None:
        raise InputError("This run was not saved. To save one, give gpsearch.evolve a folder as its output.")
    if not Path(path).is_dir():
        raise InputError(f"{path} is not a folder. Give the folder that 'gpsearch evolve' wrote.")
    return RunFolder(Path(path))


@checked
def load_run(run: str | Path | Run) -> Run:
    """The rule, front and estimate of the last checkpoint, with its scores on the run's test data."""
    folder = open_run(run)
    return stored_run(folder, folder.outcome())


def stored_run(folder: RunFolder, outcome: Outcome) -> Run:
    tests = folder.test_tables()
    return (
        scored_run(outcome, folder.path, folder.train_table(), tests) if tests else Run(outcome, folder.path)
    )


@checked
def write_report(run: str | Path | Run, *, options: ReadOptions = DEFAULT_OPTIONS) -> Path:
    """Writes `report.html` into the run folder. It shows sentences where the run's files are unchanged."""
    from gpsearch.report import page

    folder = open_run(run)
    sources = folder.unchanged_test_sources() or folder.unchanged_sources()
    found = []
    for source in filter(None, sources):
        with suppress(InputError):  # It may need reading options; the report does without its sentences.
            found.append(read(source, options))
    return page.write_report(folder, joined_pairs([data for data in found if isinstance(data, Pairs)]))


def joined_pairs(parts: list[Pairs]) -> Pairs | None:
    if len(parts) <= 1:
        return parts[0] if parts else None
    return Pairs(
        ids=[cell for part in parts for cell in part.ids],
        texts=[cell for part in parts for cell in part.texts],
        hypotheses=[cell for part in parts for cell in part.hypotheses],
        labels=[cell for part in parts for cell in part.labels],
    )
