import json
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pyarrow
import pytest

from gpsearch.errors import InputError
from gpsearch.rules.evaluate import predict
from gpsearch.rules.export.targets import export
from gpsearch.rules.formula import Comparison, Constant
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.parser import MAX_DEPTH, parse_rule
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.storage import rule_from_json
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


def query(connection, rules):
    queries = [f"SELECT {export(rule, 'sql')} FROM pairs ORDER BY id" for rule in rules]
    return [[label for (label,) in connection.execute(text).fetchall()] for text in queries]


def run_sqlite(rules, table):
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in table.names)
    rows = [(place, *row) for place, row in enumerate(table.values.tolist())]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE pairs (id, {names})")
        connection.executemany(f"INSERT INTO pairs VALUES (?{', ?' * len(table.names)})", rows)
        return query(connection, rules)


def run_duckdb(rules, table):
    columns = {"id": np.arange(len(table)), **{name: table.column(name) for name in table.names}}
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.from_arrow(pyarrow.table(columns)).create("pairs")
        return query(connection, rules)


@pytest.fixture(params=[run_text, run_json, run_python, run_sqlite, run_duckdb])
def check(request):
    def agrees_with_predict(rules, table):
        for rule, answers in zip(rules, request.param(rules, table), strict=True):
            assert answers == predict(rule, table).tolist(), str(rule)

    return agrees_with_predict


def test_random_rules_agree_on_ties_zeros_and_undefined_values(check):
    formulas = RandomFormulas(6)
    check([formulas.rule() for _ in range(150)], random_table())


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
    assert len(export(rule, "sql")) < 150_000
    check([rule], random_table("ab", rows=40))


def test_a_constant_ties_with_its_own_value_in_every_engine(check):
    values = [2.91e-11, 0.002877, 0.011227, 0.1, 0.4527, 1 / 3]
    check([parse_rule(f"a >= {value} and a <= {value}") for value in values], make_table(a=values))


@pytest.mark.parametrize("run", [run_python, run_sqlite, run_duckdb])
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
