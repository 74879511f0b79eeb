"""Writing a study's results: the CSV files, the tables for a paper, and the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gpsearch.evaluation.tables import TextTable
from gpsearch.features.catalogue import feature_info
from gpsearch.files import write_text
from gpsearch.report.rendering import templates
from gpsearch.rules.structure import features_of
from gpsearch.studies.entries import Entry, shown_entry
from gpsearch.studies.folder import LATEX, MARKDOWN, PAIRED_TESTS, REPORT, RESULTS, StudyFolder
from gpsearch.studies.forms import form_of, recurrence, terms_of
from gpsearch.studies.plan import Cell, Plan
from gpsearch.studies.results import Study


class _Section(NamedTuple):
    """The report on one search of one data set."""

    data: str
    search: str
    shown: Entry
    links: Sequence[tuple[Entry, str]]
    """Each seed, with the path of its own report."""
    recurring: Mapping[str, Sequence[tuple[str, int]]]
    meanings: Mapping[str, str]


def write_outputs(study: Study, plan: Plan) -> None:
    folder, tables = StudyFolder(study.folder), study.tables()
    for name, rows in ((RESULTS, study.rows), (PAIRED_TESTS, study.paired_tests)):
        if rows:
            _write_rows(folder.path / name, rows)
    # Whoever copies a table must see that cells are missing from it.
    caveats = [] if study.finished else ["Some cells have no result: see report.html."]
    latex = "\n\n".join([*(f"% {it}" for it in caveats), *(table.render("latex") for table in tables)])
    write_text(folder.path / LATEX, latex + "\n")
    write_text(
        folder.path / MARKDOWN, "\n\n".join([*caveats, *(it.render("markdown") for it in tables)]) + "\n"
    )
    sections = [
        _section(folder, seeds) for (_, name), seeds in study.groups.items() if name in study.searches
    ]
    overlaps = {
        (entry.data, test): score.seen_in_training
        for entry in study.entries
        for test, score in entry.scores.items()
        if score.seen_in_training
    }
    page = (
        templates()
        .get_template("study.html")
        .render(
            study=study,
            plan=plan,
            sections=sections,
            across=_across_data_sets(study),
            overlaps=overlaps,
            latex=latex,
        )
    )
    write_text(folder.path / REPORT, page)


def _write_rows(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    cells = [["" if value is None else str(value) for value in row.values()] for row in rows]
    write_text(path, TextTable(list(rows[0]), cells).render("csv") + "\n")


def _section(folder: StudyFolder, seeds: Sequence[Entry]) -> _Section:
    shown, rules = shown_entry(seeds), [entry.rule for entry in seeds]
    runs = (folder.run_path(Cell(it.data, it.search, it.seed or 0)).relative_to(folder.path) for it in seeds)
    recurring = {
        "Feature": recurrence(rules, features_of),
        "Term": recurrence(rules, terms_of),
        "Form": recurrence(rules, lambda rule: [form_of(rule)]),
    }
    known = feature_info([name for name, _ in recurring["Feature"]], shown.rule.settings)
    links = [(entry, (run / REPORT).as_posix()) for entry, run in zip(seeds, runs, strict=True)]
    meanings = {name: info.description for name, info in known.items()}
    return _Section(shown.data, shown.search, shown, links, recurring, meanings)


def _across_data_sets(study: Study) -> dict[str, tuple[int, list[tuple[str, int]]]]:
    """For each search of several data sets, its number of rules, and how many use each feature."""
    found = {}
    for search in study.searches:
        entries = [entry for entry in study.entries if entry.search == search]
        if len({entry.data for entry in entries}) > 1:
            found[search] = len(entries), recurrence([entry.rule for entry in entries], features_of)
    return found
