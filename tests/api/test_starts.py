"""Which starts a search shrinks towards, through every way of running one."""

import html
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

import gpsearch
from gpsearch.api.data import Dataset
from gpsearch.api.starts import load_starts
from gpsearch.cli import main
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import features_of
from gpsearch.rules.training import seen_in_training, training_pairs
from tests.api.toy import pair_rows, planted_columns, write_rows

SEARCH = {"generations": 40, "islands": 1, "ways": 2}


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    """Thirty pairs with no hedge, number or first person among them."""
    write_rows(path := tmp_path_factory.mktemp("few") / "few.csv", pair_rows()[:30])
    return path


@pytest.fixture(scope="module")
def adapted(few):
    return gpsearch.evolve(few, few.with_name("run"), start="general", **SEARCH)


def test_general_keeps_what_the_labels_say_nothing_of(adapted):
    assert set(features_of(gpsearch.load_rule("general"))) <= set(features_of(adapted.rule))
    text = "The mayor may open the bridge, and the port employs 40 people."
    claims = ["The port employs 40 people.", "The port employs 90 people.", "The mayor opened the bridge."]
    found = gpsearch.predict(adapted.rule, [(text, claim) for claim in claims])
    assert found.labels.tolist() == ["entailment", "not_entailment", "not_entailment"]


def test_the_target_is_the_first_weighted_sum_that_was_fitted_on_other_pairs(few):
    table, general = gpsearch.compute_features(few), gpsearch.load_rule("general")
    product = replace(gpsearch.retune("rel_h * rel_t > 0.5", table), training_pairs=b"")
    seeds = ["rel_h > 0.5", product, gpsearch.retune("general", table)]
    assert load_starts(seeds, table).target is None
    assert load_starts([*seeds, general, "general-nli"], table).target is general


def test_a_start_that_saw_many_of_the_pairs_only_seeds_the_search_and_says_so(few, caplog):
    table = gpsearch.compute_features(few)
    hardly, mostly = (
        replace(gpsearch.load_rule("general"), training_pairs=training_pairs(table.take(np.arange(seen))))
        for seen in (1, 20)
    )
    assert load_starts(hardly, table).target is hardly and "only seeds" not in caplog.text
    assert load_starts(mostly, table).target is None and "only seeds" in caplog.text


def test_a_target_must_be_for_entailment(few):
    table = gpsearch.compute_features(few)
    general = gpsearch.load_rule("general")
    other = parse_rule("if conflict + refuted > 0.5 then contradiction else entailment")
    assert (
        load_starts(replace(general, clauses=other.clauses, otherwise=other.otherwise), table).target is None
    )
    renamed = replace(table, labels=np.where(table.labels == "entailment", "good", "bad").astype(object))
    assert load_starts(general, renamed).target is None


def test_a_rule_of_ones_own_table_is_no_target_since_a_new_column_hides_its_rows():
    columns = planted_columns(1)
    start = gpsearch.retune("a - 0.9 * b > 0", columns)
    wider = Dataset(columns | {"extra": np.random.default_rng(0).random(len(columns["label"]))}).data
    assert not seen_in_training(start, wider) and load_starts(start, wider).target is None


def test_the_reports_command_repeats_the_run(adapted, tmp_path):
    shown = re.search(
        r"<pre[^>]*>((?:(?!</pre>).)*gpsearch evolve.*?)</pre>",
        (adapted.folder / "report.html").read_text(),
        re.S,
    )
    _, *words = shlex.split(html.unescape(re.sub("<[^>]+>", "", shown[1])))
    assert main([*words, "-o", str(tmp_path / "again"), "--jobs", "1"]) == 0
    assert gpsearch.load_rule(tmp_path / "again") == adapted.rule


def test_a_resumed_run_keeps_its_target(adapted, few, tmp_path):
    gpsearch.evolve(few, tmp_path / "run", start="general", **SEARCH | {"generations": 20})
    assert gpsearch.resume(tmp_path / "run", generations=20).rule == adapted.rule


def test_a_study_starts_as_evolve_does(adapted, few, tmp_path):
    options = "".join(f"{name} = {value}\n" for name, value in SEARCH.items())
    (tmp_path / "study.toml").write_text(f"{options}start = 'general'\n[data.few]\ntrain = '{few}'\n")
    gpsearch.study(tmp_path / "study.toml", tmp_path / "study", jobs=1)
    assert [gpsearch.load_rule(it) for it in (tmp_path / "study" / "runs").rglob("rule.json")] == [
        adapted.rule
    ]
