"""What a study found, as rows of data and as a paper's tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from gpsearch.evaluation.layout import p_text, percent
from gpsearch.evaluation.results import Scores
from gpsearch.evaluation.significance import PairedTest
from gpsearch.evaluation.tables import Cell as TableCell
from gpsearch.evaluation.tables import TextTable
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size
from gpsearch.studies.entries import Entry, by_search, shown_entry, side_by_side
from gpsearch.studies.plan import MAJORITY, Cell

BySeed = dict[int | None, float]


class _Test(NamedTuple):
    """A row of the accuracy table."""

    data: str
    test: str
    ways: int


@dataclass(frozen=True, repr=False)
class Study:
    folder: Path
    cells: Sequence[Cell]
    """All that the file asks for, finished or not."""
    entries: Sequence[Entry]
    """The finished cells in that order, then the fixed rules."""
    failures: Mapping[Cell, str]

    @property
    def unfinished(self) -> list[Cell]:
        """The cells that have neither a result nor a failure."""
        ended = {(it.data, it.search, it.seed) for it in self.entries} | set(self.failures)
        return [cell for cell in self.cells if cell not in ended]

    @property
    def finished(self) -> bool:
        return not self.unfinished and not self.failures

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The lines of `results.csv`, with None for an empty cell."""
        return [row for entry in self.entries for row in entry.rows()]

    def rule(self, data: str, search: str = "default") -> Rule:
        """The rule that the tables show for this data set and search."""
        return shown_entry(self.groups[data, search]).rule

    @cached_property
    def groups(self) -> dict[tuple[str, str], list[Entry]]:
        return by_search(self.entries)

    @cached_property
    def searches(self) -> list[str]:
        return list(dict.fromkeys(cell.search for cell in self.cells))

    @cached_property
    def paired_tests(self) -> list[dict[str, Any]]:
        """Each search's shown rule against each other rule, and against always giving the majority label."""
        return [
            {"data": data, "test": test, **row}
            for (data, test), scores in side_by_side(self.entries).items()
            for row in _paired_tests(scores)
            if row["search"] in self.searches
        ]

    def tables(self) -> list[TextTable]:
        """Accuracy, the rules and the paired tests; without test data, only the rules."""
        tables = (self.accuracy_table(), self.rules_table(), self.paired_table())
        return [table for table in tables if table.rows]

    def accuracy_table(self) -> TextTable:
        found = self._accuracies()
        names = dict.fromkeys([*self.searches, *(entry.search for entry in self.entries), MAJORITY])
        tests = sorted(found, key=lambda it: [cell.data for cell in self.cells].index(it.data))
        rows: list[list[object]] = [
            [*test, *(self._with_spread(found[test].get(name, {}), test.data, name) for name in names)]
            for test in tests
        ]
        all_ways = sorted({test.ways for test in tests}, reverse=True)
        for ways in all_ways:
            alike = [test for test in tests if test.ways == ways]
            if (count := len({test.data for test in alike})) > 1:
                means = (_mean_of([(it.data, found[it].get(name, {})) for it in alike]) for name in names)
                rows.append(["Mean", f"{count} data sets", ways, *means])
        table: list[list[object]] = [["Data", "Test", "Ways", *map(_heading, names)], *rows]
        header, *body = ([str(it) for it in (row if 3 in all_ways else row[:2] + row[3:])] for row in table)
        notes = ["For a search, the mean and standard deviation over its seeds."]
        if BUILT_IN.keys() & names.keys():
            notes.append(
                "(2), (3) and (4) are dirrel-2, dirrel-3 and dirrel-4, the conditions of Perini (2010), as "
                "printed and as retuned on the training data."
            )
        if len(rows) > len(tests):
            notes.append("In the mean, each data set counts once.")
        return TextTable(header, body, 2, "Test accuracy in percent", notes)

    def rules_table(self) -> TextTable:
        rows: list[list[TableCell]] = []
        for (data, search), seeds in self.groups.items():
            if search in self.searches:
                shown, estimates = shown_entry(seeds), [it.estimate.accuracy for it in seeds if it.estimate]
                figures = [shown.seed, size(shown.rule), _spread([size(it.rule) for it in seeds], scale=1)]
                rows.append([data, search, shown.rule, *map(str, figures), _spread(estimates)])
        notes = [
            "The rule shown has the seeds' commonest form, then the best estimate; no test score has a say.",
            "The estimate is of accuracy on new data, in percent, from held-out training data.",
            "It and the mean size are over all the seeds.",
        ]
        header = ["Data", "Search", "Rule", "Seed", "Size", "Mean size", "Estimate"]
        return TextTable(header, rows, 3, "The rules", notes)

    def paired_table(self) -> TextTable:
        leads: dict[tuple[str, str, str], dict[str, dict[str, Any]]] = {}
        for row in self.paired_tests:
            own, rival = leads.setdefault((row["data"], row["test"], row["search"]), {}), row["against"]
            if rival != MAJORITY and rival not in self.searches:
                rival = "Best printed" if rival in BUILT_IN else "Best retuned"
            own[rival] = min(own.get(rival, row), row, key=lambda it: it["lead"])
        order = [*self.searches, "Best printed", "Best retuned", MAJORITY]
        rivals = [name for name in order if any(name in own for own in leads.values())]
        rows = [[*place, *(_lead_text(own.get(name)) for name in rivals)] for place, own in leads.items()]
        notes = [
            "Points of test accuracy by which the rule shown leads the column's, and in brackets the "
            "p-value of McNemar's exact test, not corrected for multiple comparisons.",
        ]
        if "Best printed" in rivals:
            notes.append("The best condition is the best on that test set.")
        notes.append("Beside a two-way rule, scoring is two-way.")
        return TextTable(["Data", "Test", "Search", *map(_heading, rivals)], rows, 3, "Paired tests", notes)

    def problems(self) -> list[str]:
        """A sentence for each cell that failed, and one for those that have not finished."""
        left = len(self.unfinished)
        failures = [f"{cell} failed: {reason}" for cell, reason in self.failures.items()]
        return failures + [f"Not finished: {left} of {len(self.cells)} cells."] * bool(left)

    def to_json(self) -> dict[str, Any]:
        return {
            "folder": str(self.folder),
            "finished": self.finished,
            "results": self.rows,
            "paired_tests": self.paired_tests,
            "failures": [{**cell._asdict(), "reason": reason} for cell, reason in self.failures.items()],
        }

    def __repr__(self) -> str:
        """The accuracy table, and the rules too if some have no test data and so no place in it."""
        has_untested = not all(entry.scores for entry in self.entries)
        tables = [self.accuracy_table(), *([self.rules_table()] if has_untested else [])]
        return "\n\n".join([*(str(table) for table in tables if table.rows), *self.problems()])

    def _accuracies(self) -> dict[_Test, dict[str, BySeed]]:
        found: dict[_Test, dict[str, BySeed]] = {}
        for entry in self.entries:
            for test, score in entry.scores.items():
                for ways, scored in sorted(score.outcomes.items(), reverse=True):
                    row, confusion = found.setdefault(_Test(entry.data, test, ways), {}), scored.confusion
                    row.setdefault(entry.search, {})[entry.seed] = confusion.accuracy
                    row[MAJORITY] = {None: max(map(confusion.support, confusion.labels)) / confusion.total}
        return found

    def _with_spread(self, accuracies: BySeed, data: str, search: str) -> str:
        planned = sum(cell[:2] == (data, search) for cell in self.cells)
        is_partial = 0 < len(accuracies) < planned
        return _spread(list(accuracies.values())) + f" ({len(accuracies)} of {planned} seeds)" * is_partial


def _paired_tests(scores: Scores) -> Iterator[dict[str, Any]]:
    def row(place: int, rival: str, ways: int, test: PairedTest) -> dict[str, Any]:
        ours, theirs, p_value = test
        names = {"search": scores.rules[place].rule.name, "against": rival, "ways": ways}
        counts = {"only_search": ours, "only_against": theirs}
        return {**names, "lead": (ours - theirs) / scores.pairs, **counts, "p_value": p_value}

    for place, score in enumerate(scores.rules):
        for contest in scores.contests:
            only_first, only_second, p_value = contest.test
            if contest.first == place:
                yield row(place, scores.rules[contest.second].rule.name, contest.ways, contest.test)
            elif contest.second == place:
                reverse = PairedTest(only_second, only_first, p_value)
                yield row(place, scores.rules[contest.first].rule.name, contest.ways, reverse)
        yield row(place, MAJORITY, score.ways, score.outcomes[score.ways].against_majority)


def _mean_of(tests: Sequence[tuple[str, BySeed]]) -> str:
    """Over data sets, each the mean of its test sets. The spread needs the same seeds in all of them."""
    if not all(accuracies for _, accuracies in tests):
        return _spread([])
    by_data = [[it for name, it in tests if name == data] for data in dict(tests)]
    seeds = tests[0][1].keys()
    if any(accuracies.keys() != seeds for _, accuracies in tests):
        return _spread([fmean(fmean(fmean(it.values()) for it in own) for own in by_data)])
    return _spread([fmean(fmean(it[seed] for it in own) for own in by_data) for seed in seeds])


def _spread(values: Sequence[float], scale: int = 100) -> str:
    if not values:
        return percent(None)
    deviation = f" ± {scale * stdev(values):.1f}" if len(values) > 1 else ""
    return f"{scale * fmean(values):.1f}{deviation}"


def _lead_text(test: Mapping[str, Any] | None) -> str:
    return "" if test is None else f"{100 * test['lead']:+.1f} ({p_text(test['p_value'])})"


def _heading(name: str) -> str:
    """The conditions go by their numbers in the paper, to keep the table narrow."""
    printed = name.removesuffix("-retuned")
    if printed in BUILT_IN:
        return f"({printed.removeprefix('dirrel-')})" + " retuned" * (name != printed)
    return name.capitalize() if name == MAJORITY else name
