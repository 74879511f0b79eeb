import re

import pytest

import gpsearch
from gpsearch.cli.app import build_parser
from gpsearch.studies.keys import COMMAND_LINE_NAMES, KEYS
from gpsearch.studies.plan import read_plan
from tests.api.toy import pair_rows, write_planted, write_rows


def test_every_option_of_the_evolve_command_is_a_key():
    flags = build_parser().commands["evolve"].options
    names = {flag[2:].replace("-", "_") for flag in flags if flag.startswith("--")}
    about_the_output = {"help", "output", "json", "details"}
    assert {COMMAND_LINE_NAMES.get(name, name) for name in names - about_the_output} <= set(KEYS)


def test_a_search_overrides_its_data_set_and_paths_are_taken_from_the_file(tmp_path):
    (tmp_path / "rule.txt").write_text("a > b")
    (path := tmp_path / "study.toml").write_text(
        """seeds = [3, 1]
        max-size = 5
        start = ["rule.txt", "a > 1"]
        [data.x]
        train = ["a.csv", "rte3-dev"]
        max_size = 6
        labels = { 1 = "entailment" }
        [search.one]
        [search.two]
        max_size = 7
        seed = 9
        word_weights = "synonym=0.5"
        """,
        encoding="utf-8-sig",
    )
    one, two = read_plan(path).experiments
    assert [(it.seeds, it.arguments["max_size"]) for it in (one, two)] == [((3, 1), 6), ((9,), 7)]
    assert one.arguments["train"] == [str(tmp_path / "a.csv"), "rte3-dev"]
    assert one.arguments["start"] == [str(tmp_path / "rule.txt"), "a > 1"]
    assert one.arguments["options"].labels == {"1": "entailment"}
    assert (one.arguments["settings"], two.arguments["settings"].weights.synonym) == (None, 0.5)


@pytest.mark.parametrize(
    ("last_lines", "message"),
    [
        ("generatons = 3", "[data.last]: There is no key 'generatons'. Did you mean 'generations'?"),
        ("[serach.x]", "Did you mean 'search'?"),
        ("generations = ", "line 6"),
        ("generations = '3'", "'generations' must be a whole number"),
        ("islands = 0", "islands"),
        ("time = 'soon'", "'soon'"),
        ("metric = 'acuracy'", "Did you mean 'accuracy'?"),
        ("seeds = 3", "must be a list"),
        ("seeds = [1, 1]", "each once"),
        ("seeds = [0, -1]", "seed"),
        ("seed = 1\nseeds = [2]", "twice"),
        ("jobs = 2", "top of the file"),
        ("test = 'gone.csv'", "gone.csv"),
        ("test = [3]", "a name in quotes"),
        ("test = ['pairs.csv', './pairs.csv']", "twice"),
        ("test = 'table.csv'", "table.csv has no feature"),
        ("features = [1]", "a name in quotes"),
        ("start = [1]", "a name in quotes"),
        ("ways = 3", "three-way"),
        ("start = 'nothing > 1'", "nothing"),
        ("label_column = 'gold'", "gold"),
        ("[search.x]\nfeatures = 'rel_x'", "with [search.x]: 'rel_x' is neither"),
        ("[search.'../x']", "folder"),
        ("[search.dirrel-4]", "baseline"),
        ("[data.LAST]", "case"),
        ("[data.empty]", "no training data"),
        ("[search]\nislands = 2", "needs a name"),
    ],
)
def test_a_fault_anywhere_is_named_before_any_work(tmp_path, last_lines, message):
    write_rows(tmp_path / "pairs.csv", pair_rows()[:10])
    write_planted(tmp_path / "table.csv", 0)
    (path := tmp_path / "study.toml").write_text(
        f"time = '8h'\n[data.first]\ntrain = 'pairs.csv'\n[data.last]\ntrain = 'pairs.csv'\n{last_lines}\n"
    )
    with pytest.raises(gpsearch.InputError, match=re.escape(message)) as refusal:
        gpsearch.study(path, tmp_path / "out")
    assert str(refusal.value).startswith(str(path))
    assert not (tmp_path / "out").exists()
