import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gpsearch.cli.console import ProgressLine
from gpsearch.search.outcome import Progress

PROGRAM = [sys.executable, "-m", "gpsearch"]


def progress_at(seconds):
    return Progress(seconds, 8 * 3600 - seconds, 1200, 350_000.4, "rel_h > " + "rel_t + " * 30 + "1")


def test_a_night_without_a_terminal_leaves_a_short_plain_log(capsys):
    with ProgressLine() as line:
        for second in range(8 * 3600):
            line(progress_at(second))
    log = capsys.readouterr().err
    assert log.startswith("8:00:00 left | generation 1,200 | 350,000 formulas/s | rel_h > ")
    assert 40 < log.count("\n") < 80
    assert not {"\r", "\x1b"} & set(log)


def test_a_terminal_gets_one_line_that_fits_and_is_cleared(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "70")
    with ProgressLine() as line:
        line(progress_at(1))
        line(progress_at(2))
    assert [len(part) for part in capsys.readouterr().err.split("\r\x1b[K")] == [0, 69, 69, 0]


def test_a_failed_write_exits_with_1_and_names_the_file(gpsearch, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    answer = gpsearch("export", "dirrel-2", "-o", "rule.txt")
    assert answer == (1, "", "gpsearch: error: rule.txt: No space left on device.\n")


def test_a_reader_that_has_gone_causes_no_message():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "export", "dirrel-2"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_console_that_lacks_a_character_gets_an_escape():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "export", "größe > 1"], capture_output=True, env=environment)
    assert (done.returncode, done.stdout.strip()) == (0, rb"gr\xf6\xdfe > 1")


def test_only_a_run_that_compiles_says_so():
    script = (
        "import logging, numba; from gpsearch.api.compiling import announce_compilation;"
        "logging.basicConfig(level='INFO'); announce_compilation(); logging.info('before');"
        "numba.njit(lambda: 1)(); numba.njit(lambda: 2)()"
    )
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()
    assert ["Compiling" in line for line in lines] == [False, True]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_prints_its_rule_and_how_to_resume(gpsearch, stop):
    command = [
        *PROGRAM,
        "evolve",
        "table.csv",
        "-o",
        "my run",
        "--time",
        "5m",
        "--jobs",
        "1",
        "--islands",
        "2",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not Path("my run/rule.json").exists():
            time.sleep(0.05)
        process.send_signal(stop)
        out, err = process.communicate()
    exported = gpsearch("export", "my run")
    assert process.returncode == 130
    assert out.startswith("Provisional rule")
    assert exported.out in out
    assert err.endswith("gpsearch resume 'my run'\n")
    assert "provisional" in exported.err
