import shlex
import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np
import pytest

from gpsearch.features.catalogue import DESCRIPTIONS
from gpsearch.pairs import Pairs
from gpsearch.report.boundary import MOST_POINTS
from gpsearch.report.page import render_report
from gpsearch.report.rendering import chart_svg
from gpsearch.rules.calibration import calibrated
from gpsearch.rules.tokens import name_text
from gpsearch.rules.training import trained_on
from gpsearch.search.settings import SearchSettings
from gpsearch.table import PAIR_HASH
from tests.report.runs import (
    NO,
    YES,
    hashed,
    outcome_of,
    page_of,
    parsed,
    part,
    random_table,
    table_of,
    words,
)

THREE_WAY = (YES, "contradiction", "unknown")
THREE_WAY_RULE = "if rel_t > 0.7 then contradiction else if rel_h > c then entailment else unknown"

# The rule `a > 0.5` gets three entailments right, misses two, and wrongly accepts one pair of four.
TEN = table_of([YES] * 5 + [NO] * 4 + [""], a=[0.9, 0.8, 0.7, 0.4, 0.1, 0.6, 0.3, 0.2, 0.1, 0.99])


def cells(page):
    return [words(cell) for cell in part(page, "confusion").findall(".//td/b")]


def test_figures_are_on_the_labelled_test_rows(caplog):
    train = random_table()
    page = page_of(outcome_of(train, "a > 0.5"), train, TEN)
    assert words(part(page, "accuracy")).startswith("Test accuracy 66.7% 95% interval 35.4 to 87.9. 6 of 9")
    assert cells(page) == ["3", "2", "1", "3"]
    assert "leaving out 1 with no gold label" in words(page)
    assert "Always entailment 55.6%" in words(part(page, "comparison"))
    assert "flatter" not in words(page)
    assert not caplog.records


def test_without_a_test_set_the_figures_are_called_training_figures():
    train = TEN.take(np.arange(9))
    page = page_of(outcome_of(train, "a > 0.5"), train)
    assert words(part(page, "accuracy")).startswith("Training accuracy 66.7%")
    for section in ("comparison", "boundary", "confusion", "mistakes"):
        assert words(part(page, section).find("h2")).endswith("training data")


def test_an_unlabelled_test_set_lends_no_sentences_to_training_rows():
    train, test = table_of([NO, YES], a=[1, 1]), table_of(["", ""], a=[0, 0])
    pairs = Pairs(["p0", "p1"], ["A test text."] * 2, ["A test hypothesis."] * 2, [NO, YES])
    text = words(page_of(outcome_of(train, "a > 0.5"), train, test, pairs))
    assert "The test set has no gold labels." in text
    assert "Training accuracy 50.0%" in text
    assert "A test text." not in text


def test_test_pairs_that_were_trained_on_are_counted_without_a_second_warning(caplog):
    def numbered(*numbers):
        hashes = np.array([f"{number:016x}" for number in numbers], dtype=object)
        return replace(random_table(3), meta={PAIR_HASH: hashes})

    outcome = outcome_of(train := numbered(1, 2, 3), "a > 0.5")
    outcome = replace(outcome, rule=trained_on(outcome.rule, train))
    assert "training data: 2 of 3" in words(page_of(outcome, train, numbered(2, 3, 4)))
    assert "Overlap" not in words(page_of(outcome, train))
    assert not caplog.records


def test_the_estimate_has_its_interval_and_the_metric_of_the_search():
    outcome = outcome_of(table := random_table(), "a > b")
    summary = replace(outcome.summary, settings=SearchSettings(metric="recall@0.8"))
    text = words(part(page_of(replace(outcome, summary=summary), table), "estimate"))
    assert "61.2%" in text and "57.8 to 64.5" in text and "Recall at 80% precision: 43.3%" in text


def test_a_run_at_its_first_checkpoint_is_provisional_and_needs_no_estimate_or_history():
    outcome = outcome_of(table := random_table(), "a > b")
    assert "rovisional" not in words(page_of(outcome, table))
    early = replace(
        outcome,
        rule=replace(outcome.rule, provisional=True),
        front=(replace(outcome.front[0], held_out=None),),
        estimate=None,
        history=(),
    )
    page = page_of(early, table)
    assert "Provisional." in words(page) and "gpsearch resume results/first" in words(page)
    assert "%" not in words(part(page, "estimate"))


def test_the_front_says_how_to_pick_each_rule_and_marks_the_chosen_one():
    table = random_table()
    page = page_of(outcome_of(table, "a + b > 1", "a > 0.5", "a + b * c > 1"), table, name="my runs/x")
    entries = [words(entry.find("p")) for entry in part(page, "front").findall(".//ol/li")]
    assert entries == [
        "'my runs/x@3' training 70.0% · held out 60.0%",
        "'my runs/x@5' chosen training 72.0% · held out 61.0%",
        "'my runs/x@7' training 74.0% · held out 62.0%",
    ]


def test_only_our_own_features_are_described():
    own = random_table(names=("rel_h", "mine"))
    outcome = outcome_of(own, "rel_h > mine")
    meanings = part(page_of(outcome, replace(own, settings={})), "rule").findall(".//dd")
    assert list(map(words, meanings)) == [DESCRIPTIONS["rel_h"], "A column of the user’s own"]
    assert DESCRIPTIONS["rel_h"] not in words(page_of(outcome, own))


def test_the_papers_conditions_are_scored_where_the_scored_table_has_their_features():
    train = random_table(names=("a",))
    test = table_of([YES, YES, NO, NO], a=[1, 1, 0, 0], rel_t=[0.1, 0.8, 0.5, 0.5], rel_h=[1, 1, 0.5, 0.5])
    outcome = outcome_of(train, "a > 0.5")
    accuracies = part(page_of(outcome, train, test), "comparison").findall(".//td[@class='number accuracy']")
    assert [words(cell).split()[0] for cell in accuracies] == ["100.0%", "75.0%", "75.0%", "100.0%", "50.0%"]
    assert "dirrel" not in words(part(page_of(outcome, train), "comparison"))


def test_a_three_way_rule_meets_the_papers_conditions_only_two_way():
    table = random_table(names=("rel_t", "rel_h", "c"), labels=THREE_WAY)
    page = page_of(outcome_of(table, THREE_WAY_RULE), table)
    three_way, two_way = map(words, part(page, "comparison").findall("table"))
    assert "dirrel" not in three_way and "dirrel-4" in two_way
    assert len(cells(page)) == 9


@pytest.mark.parametrize(
    ("rule", "labels"),
    [(THREE_WAY_RULE, [NO, YES, NO]), ("rel_h > c + rel_t", ["contradiction", YES, "unknown"])],
)
def test_scoring_is_two_way_where_the_rule_or_the_labels_are(rule, labels):
    test = table_of(labels, rel_t=[0.9, 0, 0], rel_h=[0, 1, 0], c=[0.5, 0.5, 0.5])
    page = page_of(outcome_of(test, rule), test, test)
    assert cells(page) == ["1", "0", "0", "2"]
    assert "no mistake" in words(part(page, "mistakes"))


def test_the_command_carries_every_setting_through_a_shell():
    outcome = outcome_of(table := random_table(), "a > 0.5")
    settings = SearchSettings(seed=9, metric="f1", max_size=11, islands=3, starts=("a > 1",), max_rows=500)
    outcome = replace(
        outcome,
        rule=replace(outcome.rule, settings={"tagger": "none"}),
        summary=replace(outcome.summary, settings=settings),
    )
    repeat = part(page_of(outcome, table, name="it's"), "repeat")
    assert shlex.split(words(repeat.find("pre"))) == shlex.split(
        """gpsearch evolve "it's/train.csv" --seed 9 --generations 20 --islands 3 --metric f1 """
        "--max-size 11 --start 'a > 1'"
    )
    assert "max_rows 500" in words(repeat) and "tagger none" in words(repeat)


def test_users_text_stays_text():
    def odd(what):
        return f"<blink title='{what}'>&amp;{{0}}{{{{7*7}}}}"

    table = table_of([NO, YES], [odd("id"), "2"], **{odd("x"): [1, 1], odd("y"): [0, 0.5]})
    table = replace(table, source=odd("source"))
    pairs = Pairs([odd("id"), "2"], [odd("text"), ""], [odd("hypothesis"), ""], [NO, YES])
    outcome = outcome_of(table, f"{name_text(odd('x'))} > {name_text(odd('y'))}^2")
    page = page_of(outcome, table, hashed(table, pairs), pairs, odd("run"))
    assert page.find(".//blink") is None
    svg = ET.fromstring(chart_svg(render_report(outcome, table, [], None, "run").figures["boundary"]))
    assert odd("x") in svg.itertext()
    for what in ("id", "x", "y", "source", "text", "hypothesis", "run"):
        assert odd(what) in words(page)


def test_a_path_that_is_not_unicode_can_still_be_written():
    table = random_table()
    assert b"caf?" in render_report(outcome_of(table, "a > b"), table, [], None, "caf\udce9").html.encode()


def test_the_page_loads_nothing_and_runs_nothing():
    table = random_table(names=("rel_t", "rel_h"))
    html = render_report(outcome_of(table, "rel_h > rel_t"), table, [], None, "run").html
    page = parsed(html)
    assert not {element.tag for element in page.iter()} & {"script", "link", "img", "iframe"}
    assert "url(" not in html and "@import" not in html
    targets = {element.get("href") for element in page.iterfind(".//*[@href]")}
    assert targets and targets <= {f"#{element.get('id')}" for element in page.iterfind(".//*[@id]")}


def test_many_pairs_and_long_texts_make_a_small_repeatable_page():
    table = random_table(50_000)
    pairs = Pairs(list(table.ids), ["word " * 20_000] * len(table), ["h"] * len(table), list(table.labels))
    table = replace(
        table,
        meta={
            PAIR_HASH: hashed(table, Pairs(["0"], pairs.texts[:1], ["h"], [NO]))
            .meta[PAIR_HASH]
            .repeat(len(table))
        },
    )
    html = render_report(outcome := outcome_of(table, "a > b"), table, [], pairs, "run").html
    assert len(html) < 200_000 and "word word" in html
    assert f"A random {MOST_POINTS:,} of the 50,000 rows" in html
    assert html == render_report(outcome, table, [], pairs, "run").html


@pytest.mark.parametrize("scale", [0, 1e-310, 1e-9, 1e12, 1e308])
@pytest.mark.parametrize("rule", ["a > 0", "a > b", "a / b > c^3", "1 > 0", "a / (b - b) > c or c > a"])
@pytest.mark.filterwarnings("error")
def test_any_scale_and_undefined_values_give_finite_drawings(rule, scale):
    table = random_table(12)
    table = replace(table, values=(2 * table.values - 1) * scale)
    page = page_of(outcome_of(table, rule), table)
    drawn = " ".join(element.get(name, "") for element in page.iter() for name in ("d", "x", "y", "x1", "y1"))
    assert "M" in drawn and "nan" not in drawn and "inf" not in drawn


def test_the_papers_conditions_are_also_retuned_on_the_training_table():
    table = table_of([YES, YES, NO, NO], rel_t=[0.5] * 4, rel_h=[0.7, 0.8, 0.3, 0.4])
    rows = part(page_of(outcome_of(table, "rel_h > 0.5"), table, table), "comparison").findall(".//tr")
    accuracies = {words(row).split()[0]: words(row.find("td")).split()[0] for row in rows[1:]}
    assert (accuracies["dirrel-2"], accuracies["dirrel-2-retuned"]) == ("50.0%", "100.0%")


def test_each_test_set_has_its_figures_and_its_own_sentences():
    tests = [replace(TEN, source="ten.csv"), replace(table_of([NO, YES], a=[1, 1]), source="two.csv")]
    pairs = Pairs(["p0", "p1"], ["First text.", "Second text."], ["h", "h"], [NO, YES])
    tests[1] = hashed(tests[1], pairs)
    report = render_report(outcome_of(TEN, "a > 0.5"), TEN, tests, pairs, "run")
    page = parsed(report.html)
    assert cells(page) == ["3", "2", "1", "3", "1", "0", "1", "0"]
    assert words(page).count("First text.") == 1
    assert r"evolved & 3 & 66.7 & & 50.0 & \\" in words(part(page, "table-latex"))
    assert words(part(page, "rule-latex")) == r"\[ \mathrm{a} > 0.5 \]"
    assert {"margins", "margins-2", "front", "training-loss", "held-out-loss"} == report.figures.keys()


@pytest.mark.parametrize(
    "rule",
    [
        "if rel_t > rel_h then spam else ham",
        "if rel_t > 0.5 then unknown elif rel_h > 0.5 then ham else spam",
    ],
)
def test_classes_of_the_users_own_get_a_whole_report_with_no_talk_of_entailment(rule):
    labels = ("spam", "ham", "unknown")[: 2 + ("unknown" in rule)]
    outcome = outcome_of(table := random_table(names=("rel_t", "rel_h"), labels=labels), rule)
    report = render_report(
        replace(outcome, rule=calibrated(outcome.rule, table)), table, [table], None, "run"
    )
    page = parsed(report.html)
    assert len(cells(page)) == len(labels) ** 2
    assert "calibration error" in words(part(page, "probabilities"))
    assert not [word for word in ("entail", "pairs", "dirrel") if word in words(page.find(".//body")).lower()]
    assert "entail" not in report.html + "".join(map(chart_svg, report.figures.values()))
