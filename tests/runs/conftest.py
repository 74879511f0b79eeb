import shutil
from functools import cache
from types import SimpleNamespace

import pytest

from gpsearch.cli import main
from gpsearch.search.islands.epoch import GENERATIONS
from tests.runs.processes import result, write_table


@pytest.fixture(scope="session")
def plan(tmp_path_factory):
    """By its ways: a table, the options of a run that ends inside a round, and that run unbroken."""

    @cache
    def of(ways):
        folder = tmp_path_factory.mktemp("plan")
        table = write_table(folder / "table.csv", ways=ways)
        generations = {2: 13, 3: 7}[ways] * GENERATIONS + 4
        evolve = ("evolve", table, "--islands", 5, "--seed", 7)
        whole = (*evolve, "--generations", generations)
        assert main([*map(str, whole), "--jobs", "1", "-o", str(folder / "run")]) == 0
        return SimpleNamespace(
            table=table,
            generations=generations,
            evolve=evolve,
            whole=whole,
            run=folder / "run",
            result=result(folder / "run"),
        )

    return of


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def finished(plan, run):
    """A copy of a finished run."""
    return shutil.copytree(plan(2).run, run)


@pytest.fixture
def command(capsys):
    """The command line in this process, which spares a start where no signal is involved."""

    def call(*arguments, code=0):
        capsys.readouterr()
        jobs = ["--jobs", "1"] if arguments[0] in ("evolve", "resume") and "--jobs" not in arguments else []
        found = main([*map(str, arguments), *jobs])
        output = "".join(capsys.readouterr())
        assert found == code, output
        return output

    return call
