import errno
import json
import os
import resource
import shutil
from dataclasses import replace

import numpy as np
import pytest

from gpsearch.errors import InputError
from gpsearch.runs import coordinator
from gpsearch.runs import run as searching
from gpsearch.runs.checkpoint import load_checkpoint, save_checkpoint
from gpsearch.runs.folder import RunFolder
from gpsearch.sources.tables import read_table
from tests.runs.processes import result, start, write_table

ROWS = [f"{label},{row * 7 % 11}" for row, label in enumerate(["entailment", "not_entailment"] * 20)]


def contents(run):
    return {path.name: path.read_bytes() for path in run.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS[::2], (), "two classes"),
        (["entailment,1", "not_entailment,1"] * 20, (), "No feature"),
        (ROWS, ("--start", "nothing > 1"), "nothing"),
        (ROWS, ("--max-size", 2), "--max-size"),
        ([*ROWS[::2], "unknown,1", "contradiction,2"], ("--max-size", 4), "--max-size"),
        (ROWS, ("--jobs", 0), "--jobs"),
    ],
)
def test_bad_input_leaves_no_folder(run, tmp_path, command, rows, options, message):
    (table := tmp_path / "bad.csv").write_text("\n".join(["label,x", *rows]))
    assert message in command("evolve", table, *options, "-o", run, code=2)
    assert not run.exists()


def test_a_run_killed_before_it_saved_anything_says_so_and_frees_its_folder(plan, run, command):
    run.mkdir()
    for name in (".lock", "train.csv", "test.csv", ".sources.json.0a1b2c3d.partial"):
        (run / name).write_text("")
    assert "same `gpsearch evolve` command" in command("resume", run, code=2)
    command(*plan(2).evolve, "--generations", 1, "-o", run)
    assert not [*run.glob("test.csv"), *run.glob(".*.partial")]


def test_a_folder_of_the_users_own_is_left_alone(plan, run, command):
    run.mkdir()
    (run / "train.csv").write_text("mine")
    assert "already exists" in command(*plan(2).whole, "-o", run, code=2)
    assert "run folder" in command("resume", run, code=2)
    assert contents(run) == {"train.csv": b"mine"}


def test_a_training_file_may_go_but_not_change(run, tmp_path, command):
    table = write_table(tmp_path / "table.csv")
    command("evolve", table, "--generations", 1, "--islands", 1, "-o", run)
    write_table(table, rows=301)
    assert f"{table} has changed" in command("resume", run, code=2)
    table.unlink()
    command("resume", run)


def test_a_changed_copy_of_the_training_table_is_refused(finished, command):
    text = (finished / "train.csv").read_text()
    (finished / "train.csv").write_text(text.replace(",0.", ",1.", 1))
    before = contents(finished)
    assert "train.csv has changed" in command("resume", finished, "--time", "1h", code=2)
    assert contents(finished) == before


@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_truncated_checkpoint_is_refused(finished, command, share):
    path = finished / "checkpoint.npz"
    os.truncate(path, int(share * path.stat().st_size))
    assert f"{path} is damaged" in command("resume", finished, code=2)


def test_a_missing_checkpoint_is_named(finished, command):
    (finished / "checkpoint.npz").unlink()
    assert "checkpoint.npz is missing" in command("resume", finished, code=2)


def test_no_changed_byte_is_read_as_another_checkpoint(finished):
    path, copy = finished / "checkpoint.npz", finished / "copy.npz"
    whole = path.read_bytes()
    save_checkpoint(load_checkpoint(path), copy)
    assert copy.read_bytes() == whole
    for place in [*range(0, 200, 3), *range(200, len(whole), 997), *range(len(whole) - 400, len(whole))]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :])
        try:
            save_checkpoint(load_checkpoint(path), copy)
        except InputError as error:
            assert "is damaged" in str(error)
        else:
            assert copy.read_bytes() == whole


def test_a_newer_checkpoint_is_refused(finished, command):
    np.savez(finished / "checkpoint.npz", record=np.frombuffer(b'{"format": 99}', np.uint8))
    assert "Upgrade gpsearch" in command("resume", finished, code=2)


@pytest.mark.parametrize(
    ("name", "reader"), [("summary.json", "front"), ("front.json", "report"), ("sources.json", "resume")]
)
def test_damaged_and_newer_json_is_refused(finished, command, name, reader):
    record = json.loads((path := finished / name).read_text())
    for damaged in ("", json.dumps(record)[:-9], "[]", '{"format": 1}'):
        path.write_text(damaged)
        assert f"{path} is damaged" in command(reader, finished, code=2)
    path.write_text(json.dumps(record | {"format": 99}))
    assert "Upgrade gpsearch" in command(reader, finished, code=2)


def test_resuming_writes_damaged_results_again(plan, finished, command):
    for name in ("rule.json", "front.json", "summary.json"):
        (finished / name).write_text("{")
    command("resume", finished)
    assert result(finished) == plan(2).result


def test_another_processor_or_library_gets_a_warning(finished, command, monkeypatch):
    assert "may differ" not in command("resume", finished)
    other = coordinator.environment() | {"numba": "99", "processor": "abacus"}
    monkeypatch.setattr(searching, "environment", lambda: other)
    output = command("resume", finished)
    assert "(now 99)" in output
    assert "(now abacus)" in output


def test_a_full_disk_is_reported_and_replaces_nothing(plan, finished, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    before = contents(finished)
    with start("resume", finished, "--jobs", 1, preexec_fn=fill_disk) as process:
        assert process.wait() == 1
        assert "The rule that could not be saved" in process.output
        assert "checkpoint.npz: File too large" in process.output
    assert contents(finished) == before
    shutil.rmtree(finished)
    with start(*plan(2).whole, "-o", finished, preexec_fn=fill_disk) as process:
        assert process.wait() == 1
        assert "train.csv: File too large" in process.output
    assert not finished.exists()


def test_saves_fall_due_inside_rounds_and_outlive_a_full_disk(plan, run, command, monkeypatch):
    played, unbroken = [], plan(3)

    def full_at_first(checkpoint, path):
        played.append(len(checkpoint.played))
        if len(played) <= 6:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        save_checkpoint(checkpoint, path)

    monkeypatch.setattr(coordinator, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(coordinator, "save_checkpoint", full_at_first)
    assert command(*unbroken.whole, "-o", run).count("No space left") == 6
    assert played[:6] == [1, 2, 3, 4, 0, 1]
    assert result(run) == unbroken.result


def test_each_test_table_keeps_its_name_and_its_file(run, tmp_path):
    files = [write_table(tmp_path / name, rows=rows) for name, rows in (("b.csv", 20), ("a.csv", 30))]
    first, last = map(read_table, files)
    tests = [first, replace(first, source="the data"), last]
    with RunFolder.created(run, first, tests, files[:1], [files[0], None, files[1]]) as folder:
        found = [(table.source, len(table)) for table in folder.test_tables()]
    assert found == [(str(files[0]), 20), ("the data", 20), (str(files[1]), 30)]
    files[0].write_text("changed")
    assert folder.unchanged_test_sources() == [None, None, files[1]]


def test_the_test_table_of_a_folder_that_records_no_name_is_found(run, tmp_path):
    table = read_table(write_table(tmp_path / "table.csv", rows=20))
    with RunFolder.created(run, table, [table], [], [None]) as folder:
        (run / "sources.json").write_text('{"format": 1, "train": [], "test": []}')
    assert [table.source for table in folder.test_tables()] == [str(run / "test.csv")]
