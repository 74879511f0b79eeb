"""Writes the stored run folder of today's format: python -m tests.overnight.stored_run

Once a format has been released, its folder must never be written again.
"""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import gpsearch
from gpsearch.search.running.stored import FORMAT
from gpsearch.tables.io import read_table
from tests.overnight.processes import write_table

if __name__ == "__main__":
    run = Path(__file__).parent / "data" / f"format-{FORMAT}"
    shutil.rmtree(run, ignore_errors=True)
    with TemporaryDirectory() as scratch:  # a table in memory leaves no path in the folder
        table = read_table(write_table(Path(scratch) / "table.csv", rows=80))
    gpsearch.evolve(replace(table, source="table.csv"), run, generations=40, islands=3)
    for name in ("report.html", ".lock"):
        (run / name).unlink()
