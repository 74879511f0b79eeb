from typing import NamedTuple

import pytest

from gpsearch.cli import main
from tests.api.toy import pair_rows, write_planted, write_rows


class Answer(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def gpsearch(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds pairs.csv and table.csv."""
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "pairs.csv", pair_rows())
    write_planted(tmp_path / "table.csv", 1)

    def run(*arguments):
        try:
            code = main(arguments)
        except SystemExit as stop:
            code = stop.code
        return Answer(code, *capsys.readouterr())

    return run
