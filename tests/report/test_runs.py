import re
import shlex
import xml.etree.ElementTree as ET

import pytest

import gpsearch
from gpsearch.cli import main
from gpsearch.sources.tables import write_table
from tests.report.runs import YES, parsed, part, random_table, words


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    table = random_table(120, labels=(YES, "contradiction", "unknown"))
    table.values[table.labels == YES, 0] += 0.5
    write_table(table, folder / "mine.csv")
    return gpsearch.evolve(
        folder / "mine.csv", folder / "my run", features="a,c", ways=2, generations=6, seed=5, jobs=1
    )


def report_of(run):
    return parsed((run.folder / "report.html").read_text(encoding="utf-8"))


def test_a_run_ends_with_a_report_of_its_rule_that_names_the_users_file(run):
    page = report_of(run)
    assert words(part(page, "rule").find("pre")) == str(run.rule)
    assert "120 rows from mine.csv" in words(page)
    for name in re.findall(r"figures/\S+\.svg", words(page)):
        assert ET.parse(run.folder / name).getroot().tag == "{http://www.w3.org/2000/svg}svg"
    assert "var(" not in (run.folder / "figures" / "front.svg").read_text(encoding="utf-8")


def test_the_printed_command_repeats_the_run(run, tmp_path):
    _, *arguments = shlex.split(words(part(report_of(run), "repeat").find("pre")))
    main([*arguments, "--jobs", "1", "-o", str(tmp_path / "again")])
    again = gpsearch.load_run(tmp_path / "again")
    assert (again.folder / "front.json").read_text() == (run.folder / "front.json").read_text()
