import json
import os
import sqlite3
import textwrap
from contextlib import closing
from dataclasses import replace

import duckdb
import numpy as np
import pyarrow
import pytest

import gpsearch
from gpsearch.errors import InputError
from gpsearch.rules.calibration import probabilities
from gpsearch.rules.evaluate import margin_label, predict
from gpsearch.rules.export.targets import export
from gpsearch.rules.formula import Comparison, Constant
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.parser import MAX_DEPTH, parse_rule
from gpsearch.rules.rule import Calibration, Clause, Curve, Rule
from gpsearch.rules.storage import rule_from_json
from gpsearch.rules.structure import labels_of
from tests.rules.samples import ODD_NAMES, TIDY_VALUES, RandomFormulas, make_table, random_table


def run_text(rules, table):
    return [predict(parse_rule(export(rule, "text")), table).tolist() for rule in rules]


def run_json(rules, table):
    return [predict(rule_from_json(json.loads(export(rule, "json"))), table).tolist() for rule in rules]


def run_python(rules, table):
    rows = [dict(zip(table.names, row, strict=True)) for row in table.values.tolist()]
    answers = []
    for rule in rules:
        exec(export(rule, "python"), module := {})
        answers.append([module["predict"](row) for row in rows])
    return answers


def query(connection, rules, target):
    queries = [f"SELECT {export(rule, target)} FROM pairs ORDER BY id" for rule in rules]
    return [[answer for (answer,) in connection.execute(text).fetchall()] for text in queries]


def quoted_names(table):
    return ['"' + name.replace('"', '""') + '"' for name in table.names]


def run_sqlite(rules, table, target="sql"):
    rows = [(place, *row) for place, row in enumerate(table.values.tolist())]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE pairs (id, {', '.join(quoted_names(table))})")
        connection.executemany(f"INSERT INTO pairs VALUES (?{', ?' * len(table.names)})", rows)
        return query(connection, rules, target)


def run_duckdb(rules, table, target="sql"):
    columns = {"id": np.arange(len(table)), **{name: table.column(name) for name in table.names}}
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.from_arrow(pyarrow.table(columns)).create("pairs")
        return query(connection, rules, target)


def run_postgresql(rules, table, target="sql"):
    if not (address := os.environ.get("GPSEARCH_TEST_POSTGRESQL")):
        pytest.skip("needs a PostgreSQL server: set GPSEARCH_TEST_POSTGRESQL to its connection string")
    import psycopg

    kind = "bigint" if table.values.dtype.kind == "i" else "double precision"
    with psycopg.connect(address) as connection:
        columns = ", ".join(f"{name} {kind}" for name in quoted_names(table))
        connection.execute(f"CREATE TEMPORARY TABLE pairs (id integer, {columns})")
        with connection.cursor().copy("COPY pairs FROM STDIN") as copy:
            for place, row in enumerate(table.values.tolist()):
                copy.write_row((place, *row))
        return query(connection, rules, target)


ENGINES = [run_sqlite, run_duckdb, run_postgresql]


@pytest.fixture(params=[run_text, run_json, run_python, *ENGINES])
def check(request):
    def agrees_with_predict(rules, table):
        for rule, answers in zip(rules, request.param(rules, table), strict=True):
            assert answers == predict(rule, table).tolist(), str(rule)

    return agrees_with_predict


def test_no_operator_stops_an_engine_at_the_ends_of_the_floats(check):
    sizes = [0, 5e-324, 1e-200, 1e-21, 0.3, 1, 2.5, 709, 710, 745, 746, 1e20, 1e200, 1.5e308]
    a, b = np.meshgrid(*[[*sizes, *(-size for size in sizes)]] * 2)
    calls = [f"{name}({'a, b' if operator.arity == 2 else 'a'})" for name, operator in OPERATORS.items()]
    sides = [
        *calls,
        "0.3 * a",
        "3 * a",
        "a + 1e308",
        "exp(a)^2",
        "exp(-a) * 1e-9",
        "log(0) + a",
        "exp(log(a))",
    ]
    rules = [parse_rule(f"if {side} > 0.7 then high elif {side} <= 0.7 then low else none") for side in sides]
    check(rules, make_table(a=a.ravel(), b=b.ravel()))


def calibrated_rules(count):
    formulas, curves = (
        RandomFormulas(9, ("a", "step", "c"), TIDY_VALUES),
        (Curve(0.3, 4, 2, 0.5), Curve(-1, 1, 3, 2)),
    )
    rules = [rule for rule in (formulas.rule() for _ in range(count)) if len(labels_of(rule)) > 1]
    for rule in rules:
        labels = tuple(sorted(labels_of(rule), key=lambda label: label != "entailment"))
        yield replace(rule, calibration=Calibration(labels, curves[: len(labels) - 1]))


def test_the_python_module_gives_the_probabilities():
    table = random_table(("a", "step", "c"), (*TIDY_VALUES, 1e200), 40)
    rows = [dict(zip(table.names, row, strict=True)) for row in table.values.tolist()]
    for rule in calibrated_rules(80):
        exec(export(rule, "python"), module := {})
        expected = probabilities(rule, table)
        for label, chances in expected.items():
            assert [module["probabilities"](row)[label] for row in rows] == pytest.approx(chances), str(rule)
        assert module["probability"](rows[0]) == pytest.approx(expected[margin_label(rule)][0])


@pytest.mark.parametrize("run", ENGINES)
def test_sql_gives_the_probability(run):
    rules, table = list(calibrated_rules(20)), random_table(("a", "step", "c"), rows=60)
    for rule, chances in zip(rules, run(rules, table, "sql-probability"), strict=True):
        assert chances == pytest.approx(probabilities(rule, table)[margin_label(rule)]), str(rule)


def test_a_rule_with_no_calibration_has_no_probability_to_export():
    with pytest.raises(InputError, match="Retune"):
        export(parse_rule("a > 0"), "sql-probability")


def test_the_python_header_shows_how_to_judge_raw_text():
    rule = replace(BUILT_IN["dirrel-3"], settings=gpsearch.FeatureSettings(tagger="none").to_json())
    for hypothesis, expected in (("A dog barked.", "entailment"), ("Prices fell.", "not_entailment")):
        module = {
            "gpsearch": gpsearch,
            "text": "A dog barked at the old postman on his red bicycle near our garden gate.",
            "hypothesis": hypothesis,
        }
        exec(export(rule, "python"), module)
        exec(textwrap.dedent(module["__doc__"].split(":\n")[1]), module)
        assert module["label"] == expected


def test_random_rules_agree_on_ties_zeros_and_undefined_values(check):
    formulas = RandomFormulas(6)
    check([formulas.rule() for _ in range(80)], random_table())


def test_the_papers_rules_agree(check):
    check(BUILT_IN.values(), random_table(("rel_t", "rel_h"), np.arange(11) / 10))


def test_odd_names_and_labels_stay_names(check):
    formulas = RandomFormulas(7, ODD_NAMES)
    check([formulas.rule(ODD_NAMES) for _ in range(40)], random_table(ODD_NAMES))


def test_integer_columns_are_computed_as_floats(check):
    table = make_table(a=[1, 3_000_000_000, 7], b=[2, 5, 2])
    object.__setattr__(table, "values", table.values.astype(np.int64))
    check([parse_rule(text) for text in ("a / b > 0.4", "a^3 > 1e28", "a > 7 / 2", "a > 1e20 * 1e20")], table)


def test_large_random_rules_agree(check):
    formulas = RandomFormulas(8, ("a", "step1_0", "step1"), TIDY_VALUES)
    conditions = [Comparison(formulas.expression(8), ">", Constant(0)) for _ in range(15)]
    rules = [Rule((Clause("yes", condition),), "no") for condition in conditions]
    check(rules, random_table(formulas.names, TIDY_VALUES, 60))


@pytest.mark.parametrize(
    ("wrapper", "levels"), [("max(b, 0.9 * {})", 2), ("min({} + b, a)^3", 3), ("damp(a, {})", 1), ("a^{}", 1)]
)
def test_deep_nesting_neither_blows_up_nor_changes_the_answers(check, wrapper, levels):
    text = "a"
    for _ in range((MAX_DEPTH - 2) // levels):
        text = wrapper.format(f"({text})")
    rule = parse_rule(f"{text} > 0.3")
    assert len(export(rule, "sql")) < 500_000
    check([rule], random_table("ab", rows=40))


def test_a_constant_ties_with_its_own_value_in_every_engine(check):
    values = [2.91e-11, 0.002877, 0.011227, 0.1, 0.4527, 1 / 3]
    check([parse_rule(f"a >= {value} and a <= {value}") for value in values], make_table(a=values))


@pytest.mark.parametrize("run", [run_python, *ENGINES])
def test_a_missing_value_makes_a_comparison_false(run):
    rules = [parse_rule("max(a, 1) > 0 or min(1, a) < 2 or a > 0")]
    assert run(rules, make_table(a=[np.nan])) == [["not_entailment"]]


def test_the_python_module_imports_math_alone():
    lines = export(BUILT_IN["dirrel-4"], "python").splitlines()
    assert [line for line in lines if "import" in line] == ["import math"]


def test_sql_refuses_features_that_it_cannot_tell_apart():
    with pytest.raises(InputError, match="'a' and 'A'"):
        export(parse_rule("a > A"), "sql")


def test_a_misspelt_target_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'python'"):
        export(parse_rule("a > 0"), "pyhton")
