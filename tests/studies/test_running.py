import json
import os
import shutil
import signal
from dataclasses import replace
from statistics import mean, stdev

import pytest
from scipy.stats import binomtest

import gpsearch
from gpsearch.api.data import Dataset
from gpsearch.cli import main
from gpsearch.parallel import workers
from gpsearch.studies import cells
from gpsearch.studies.checking import checked_jobs
from gpsearch.studies.entries import shown_entry
from gpsearch.studies.folder import OUTPUTS, StudyFolder
from gpsearch.studies.plan import read_plan
from gpsearch.studies.running import _forecast
from tests.api.toy import pair_rows, read_rows, write_rows
from tests.runs.processes import start, write_table

STUDY = """seeds = [0, 1]
generations = 2
islands = 2

[data.numbers]
train = "train.csv"
test = ["a.csv", "b.csv"]

[data.more]
train = "b.csv"
test = "a.csv"

[search.two]
features = "x3,x4"

[search.default]
"""


def run_study(root, text=None):
    if text is not None:
        (root / "study.toml").write_text(text)
    return gpsearch.study(root / "study.toml", root / "out", jobs=1)


def outputs(root):
    return {name: (root / "out" / name).read_bytes() for name in OUTPUTS}


def run_times(root):
    runs = root / "out" / "runs"
    return {it.parent.relative_to(runs).as_posix(): it.stat().st_mtime_ns for it in runs.rglob("rule.json")}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    header, *rows = write_table(root / "all.csv", rows=300).read_text().splitlines()
    for name, part in {"train": rows[:120], "a": rows[120:200], "b": rows[200:]}.items():
        (root / f"{name}.csv").write_text("\n".join([header, *part]) + "\n")
    return root, run_study(root, STUDY)


@pytest.fixture
def root(whole, tmp_path):
    """A finished study, moved elsewhere with its data."""
    return shutil.copytree(whole[0], tmp_path / "copy")


def test_a_cell_is_the_run_that_evolve_makes(whole):
    root, _ = whole
    run = gpsearch.evolve(root / "train.csv", test=root / "b.csv", generations=2, islands=2, seed=1)
    rows = read_rows(root / "out" / "results.csv")
    assert len(rows) == 12
    [row] = (it for it in rows if [*it.values()][:4] == ["numbers", "default", "1", "b.csv"])
    assert (row["formula"], float(row["accuracy"])) == (str(run.rule), run.scores.rules[0].accuracy)
    assert gpsearch.load_rule(root / "out/runs/numbers/default/seed-1") == run.rule


def test_the_tables_agree_with_the_rows(whole):
    root, study = whole

    def accuracy(data, seed):
        return mean(100 * it["accuracy"] for it in study.rows if [*it.values()][:3] == [data, "two", seed])

    table = (root / "out" / "table.md").read_text()
    for label, names in (("more | a.csv", ["more"]), ("Mean | 2 data sets", ["numbers", "more"])):
        seeds = [mean(accuracy(data, seed) for data in names) for seed in (0, 1)]
        assert f"| {label} | {mean(seeds):.1f} ± {stdev(seeds):.1f} |" in table
    gold = gpsearch.read(root / "a.csv").labels
    default, two = (
        gpsearch.predict(study.rule("more", search), root / "a.csv").labels == gold
        for search in ("default", "two")
    )
    [test] = (it for it in study.paired_tests if [*it.values()][:4] == ["more", "a.csv", "default", "two"])
    assert test["lead"] == pytest.approx(default.mean() - two.mean())
    assert test["p_value"] == pytest.approx(binomtest(sum(default & ~two), sum(default ^ two)).pvalue)


def test_the_rule_shown_is_chosen_by_its_form_and_estimate_alone(whole):
    entry = whole[1].entries[0]
    estimate = gpsearch.evolve(whole[0] / "train.csv", generations=1).estimate
    seeds = [
        replace(
            entry,
            rule=gpsearch.load_rule(formula),
            scores=None,
            outcome=replace(entry.outcome, estimate=replace(estimate, quality=quality)),
        )
        for formula, quality in (("a > 1", 0.6), ("a > 2", 0.7), ("b > 1", 0.8))
    ]
    assert shown_entry(seeds) is seeds[1]
    assert shown_entry(seeds[1:]) is seeds[2]


def test_a_finished_study_runs_nothing_again_and_an_added_cell_runs_alone(whole, root):
    before = run_times(root)
    assert run_study(root).finished
    assert outputs(root) == outputs(whole[0])
    study = run_study(root, STUDY + "seeds = [0, 1, 2]\n")
    assert dict(run_times(root).items() - before.items()).keys() == {
        "numbers/default/seed-2",
        "more/default/seed-2",
    }
    assert len(study.rows) == 15


def test_a_changed_cell_starts_afresh_and_its_old_run_comes_back_with_its_options(whole, root):
    before = run_times(root)
    study = run_study(root, STUDY.replace("x3,x4", "x2"))
    assert all("x2" in row["formula"] for row in study.rows if row["search"] == "two")
    assert {cell.split("/")[1] for cell, _ in run_times(root).items() - before.items()} == {"two"}
    run_study(root, STUDY)
    assert run_times(root) == before
    assert outputs(root) == outputs(whole[0])


def test_a_changed_file_changes_the_cells_that_read_it(root):
    def fingerprints():
        return {job.cell: job.fingerprint for job in checked_jobs(read_plan(root / "study.toml"))}

    before, job = fingerprints(), checked_jobs(read_plan(root / "study.toml"))[0]
    write_table(root / "train.csv", rows=121)
    assert {cell.data for cell, _ in fingerprints().items() - before.items()} == {"numbers"}
    with pytest.raises(gpsearch.InputError, match="changed since the study began"):
        job.require_unchanged_inputs()


def test_a_failing_cell_is_reported_and_tried_again(whole, root, monkeypatch, capsys):
    def evolve(**arguments):
        if arguments["seed"] == 0:
            raise ZeroDivisionError("<b>bad luck</b>")
        return gpsearch.evolve(**arguments)

    shutil.rmtree(root / "out/runs/more/two")
    with monkeypatch.context() as patched:
        patched.setattr(cells, "evolve", evolve)
        assert main(["study", str(root / "study.toml"), "-o", str(root / "out"), "--jobs", "1"]) == 1
    assert "more/two/seed-0 failed: ZeroDivisionError" in capsys.readouterr().out
    assert "(1 of 2 seeds)" in (root / "out/table.md").read_text()
    assert "ZeroDivisionError: &lt;b&gt;bad luck" in (root / "out/report.html").read_text()
    assert run_study(root).finished
    assert outputs(root) == outputs(whole[0])


def test_a_cell_that_kills_its_process_fails_alone(tmp_path, monkeypatch):
    def attempt(folder, scheduler, job):
        if job == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        return job

    monkeypatch.setattr(workers, "MAX_ATTEMPTS", 1)
    monkeypatch.setattr(cells, "_attempt", attempt)
    found = dict(cells.run_cells(StudyFolder(tmp_path), ["fatal", "sound"], 2, None))
    assert "process died" in found["fatal"].failure
    assert found["sound"] == "sound"


def test_a_killed_study_goes_on_to_the_same_results(root):
    text = "generations = 150\nislands = 2\nseeds = [0, 1]\ntrain = 'train.csv'\ntest = 'a.csv'"
    (root / "study.toml").write_text(text)
    with start("study", root / "study.toml", "-o", root / "killed", "--jobs", 1) as process:
        process.until((root / "killed/runs/data/default/seed-1/rule.json").exists)
    assert json.loads((root / "killed/runs/data/default/seed-1/rule.json").read_text())["provisional"]
    assert gpsearch.study(root / "study.toml", root / "killed", jobs=1).rows == run_study(root).rows


def test_pairs_get_each_feature_once_and_the_papers_conditions(tmp_path, monkeypatch):
    def compute(dataset, pairs, names, settings):
        computed.extend((len(pairs), name) for name in names)
        return original(dataset, pairs, names, settings)

    computed, original = [], Dataset._compute_ours
    monkeypatch.setattr(Dataset, "_compute_ours", compute)
    rows = pair_rows(three_way=True)
    write_rows(tmp_path / "train.csv", rows[:60])
    test = write_rows(tmp_path / "test.csv", rows[60:90])
    text = """generations = 1\nislands = 1\ntrain = 'train.csv'\ntest = 'test.csv'
        [search.folded]\nways = 2\nfeatures = 'cos_word'\n[search.paper]\nfeatures = 'paper'\n"""
    run_study(tmp_path, text)
    study = run_study(tmp_path, text + "[search.added]\nfeatures = 'rel_h,rel_h_idf'")
    assert len(computed) == len(set(computed)) == 12
    found = {row["search"]: row for row in study.rows}
    assert [found[name]["ways"] for name in ("folded", "paper", "dirrel-4-retuned")] == [2, 3, 2]
    assert found["dirrel-4"]["accuracy"] == gpsearch.score(test, "dirrel-4").rules[0].accuracy
    rivals = {it["against"] for it in study.paired_tests if it["search"] == "folded"}
    assert rivals == {*found, "majority"} - {"folded"}


def test_a_timed_study_says_how_long_it_will_take(root):
    (root / "study.toml").write_text(STUDY.replace("generations = 2", "time = '50m'"))
    forecast = _forecast(checked_jobs(read_plan(root / "study.toml")), 8, cores=3)
    assert "8 of 8, 3 at a time" in forecast
    assert "2 h 30 min" in forecast


def test_the_users_own_files_are_never_replaced(root):
    (root / "out/study.json").unlink()
    with pytest.raises(gpsearch.InputError, match="not a study's folder"):
        run_study(root)
