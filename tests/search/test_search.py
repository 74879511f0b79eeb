"""What a whole search promises."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest
from deap import tools
from sklearn import metrics

import gpsearch
from gpsearch.errors import InputError
from gpsearch.rules.evaluate import predict
from gpsearch.rules.formula import Junction
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import features_of, size
from gpsearch.runs.run import search
from gpsearch.search.settings import Budget, SearchSettings
from gpsearch.search.stock import deap_operator
from gpsearch.search.toolbox import default_toolbox, mutate


def run(table, generations=100, toolbox=None, **settings):
    settings = SearchSettings(**{"islands": 4, **settings})
    return search(table, settings, Budget(generations=generations), toolbox=toolbox)


def agreement(rule, table):
    return np.mean(predict(rule, table) == table.labels)


@pytest.mark.parametrize(
    "formula",
    [
        "a < 0.4527 * b^3",
        "a + 0.5 < b^2 + b",
        "abs(a - 0.4) < 0.3 * b",
        "a * b > 0.3 or c < 0.2",
        "a * exp(-3 * b) > 0.2 * c",
        "if a < 0.3 then contradiction else if b * c > 0.3 then entailment else unknown",
        "if a > 0.7 then unknown else if b > c then contradiction else entailment",
    ],
)
def test_a_planted_rule_is_recovered(formula, planted):
    rule = run(planted(formula, rows=1000), generations=300, islands=2).rule
    assert agreement(rule, planted(formula, rows=3000, seed=1)) > 0.985


def test_two_bounds_are_joined_by_and(planted):
    condition = run(planted("a > 0.4 and b < 0.6"), generations=300).rule.clauses[0].condition
    assert isinstance(condition, Junction) and condition.connective == "and"


def test_noise_does_not_buy_a_long_rule(planted):
    rule = run(planted("a > 0.5", noise=0.5, rows=1000), islands=8).rule
    assert size(rule) <= 9 and agreement(rule, planted("a > 0.5", seed=1)) > 0.93


@pytest.mark.parametrize(
    ("factor", "offset"), [(1e-9, 0), (1e12, 0), (10, 2000), (1e3, 1.7e9), (1e200, 0), (1e-200, 0)]
)
def test_columns_work_at_any_scale(factor, offset, planted):
    def rescaled(seed):
        table = planted("a + b > 1", seed=seed)
        return replace(table, values=table.values * [factor, 1, 1, 1, 1] + [offset, 0, 0, 0, 0])

    assert agreement(run(rescaled(0), generations=60).rule, rescaled(1)) > 0.98


@pytest.mark.parametrize("factor", [1e150, 1e-150])
def test_products_of_extreme_columns_do_not_overflow(factor, planted):
    table = planted("a * b * c^2 > 0.05")
    table = replace(table, values=table.values * factor)
    assert agreement(run(table).rule, table) > 0.88


@pytest.mark.parametrize("seed", range(6))
def test_a_short_search_on_a_few_rows_finds_the_one_column_that_matters(seed, make_table):
    columns = dict(zip("abc", np.random.default_rng(seed).normal(size=(16, 3)).T, strict=True))
    table = make_table(columns, np.where(columns["a"] > 0, "entailment", "not_entailment"))
    assert features_of(run(table, generations=60, islands=8).rule) == ("a",)


@pytest.mark.parametrize(("ways", "max_size"), [(2, 3), (2, 4), (2, 8), (3, 6), (3, 11)])
def test_no_rule_exceeds_the_size_limit(ways, max_size, planted):
    formula = (
        "a*b + c*d > e"
        if ways == 2
        else "if a*b > c then entailment else if c*d > e then unknown else contradiction"
    )
    outcome = run(planted(formula), max_size=max_size)
    assert max(size(entry.rule) for entry in outcome.front) <= max_size


def test_the_front_rises_holds_the_rule_and_reports_the_printed_formulas(planted):
    table = planted("a*b + c > 0.8", noise=0.2)
    outcome = run(table)
    sizes = [entry.size for entry in outcome.front]
    assert sizes == sorted(set(sizes)) and len(sizes) > 1
    assert outcome.rule in [entry.rule for entry in outcome.front]
    for entry in outcome.front:
        assert entry.training == pytest.approx(agreement(parse_rule(str(entry.rule)), table))


def test_a_rule_that_is_longer_than_the_chosen_one_is_listed_only_if_it_fits_better():
    """Under this metric most terms are idle, so the chosen rule shrinks past formulas that fit worse."""
    found = gpsearch.evolve(gpsearch.bundled_table("rte3-dev"), metric="recall@0.95", generations=20)
    chosen, *longer = (entry for entry in found.front if entry.size >= size(found.rule))
    assert chosen.size < 25 and all(entry.loss < chosen.loss for entry in longer)


def test_patience_counts_a_gain_on_any_island(planted):
    table = planted("(a - 0.4) * (b - c) + 0.1 * d > 0.05", rows=300, noise=0.1)
    settings = SearchSettings(islands=4)
    patient = search(table, settings, Budget(patience=20)).summary
    longer = search(table, settings, Budget(generations=patient.generations + 1)).summary
    assert longer.last_improved != patient.generations >= patient.last_improved + 20


@pytest.mark.parametrize(
    ("metric", "score"),
    [("f1", metrics.f1_score), ("balanced-accuracy", metrics.balanced_accuracy_score)],
)
def test_each_metric_beats_accuracy_on_its_own_terms_at_five_percent_positives(metric, score, planted):
    def with_hidden_cause(seed):
        return planted("a + b + 2*c > 3.15", rows=4000, seed=seed).with_features(["a", "b", "d"])

    train, test = with_hidden_cause(0), with_hidden_cause(1)
    own, plain = (run(train, generations=40, metric=name).rule for name in (metric, "accuracy"))
    gold = test.labels == "entailment"
    assert 0.03 < gold.mean() < 0.07
    assert (
        score(gold, predict(own, test) == "entailment")
        > score(gold, predict(plain, test) == "entailment") + 0.05
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_stated_precision_holds_on_new_pairs_and_lies_in_its_interval(seed, planted):
    train, test = (
        planted("a + b + 0.4*c > 1.75", rows=rows, seed=seed + rows).with_features(["a", "b"])
        for rows in (2000, 20_000)
    )
    outcome = run(train, generations=20, metric="recall@0.8", islands=6)
    said, gold = predict(outcome.rule, test) == "entailment", test.labels == "entailment"
    _, low, high = outcome.estimate.precision
    assert max(0.8, low) <= metrics.precision_score(gold, said) <= high
    assert outcome.estimate.quality == pytest.approx(metrics.recall_score(gold, said), abs=0.1)


def test_a_precision_that_cannot_be_assured_is_reported(planted, caplog):
    run(planted("a > 0.5", noise=0.8), generations=20, metric="recall@0.95")
    assert "No threshold assures a precision of 0.95" in caplog.text


def test_always_no_is_never_the_answer(planted):
    table = planted("a > 0.95", noise=1.0, rows=1000)
    for entry in run(table, generations=40).front:
        assert set(predict(entry.rule, table)) == {"entailment", "not_entailment"}


def test_the_estimate_sees_through_labels_that_only_follow_the_text(make_table):
    rng = np.random.default_rng(0)
    texts = np.repeat(np.arange(40), 15)
    columns = {f"f{column}": rng.random(40)[texts] for column in range(30)}
    columns["f0"] += 1e-6 * rng.random(len(texts))  # copies of a row would stay together anyway
    labels = np.where(texts % 2, "entailment", "not_entailment")
    table = make_table(
        columns, labels, {"text_hash": np.array([f"{text:016x}" for text in texts], dtype=object)}
    )
    grouped, ungrouped = (run(own, islands=8, generations=40) for own in (table, replace(table, meta={})))
    assert ungrouped.estimate.low > 0.9 > grouped.estimate.high
    assert grouped.estimate.low < 0.5 < grouped.estimate.high


def test_a_starting_formula_is_used(planted):
    formula = "abs(a - 0.3) * abs(b - 0.6) * c + 0.1 * min(d, 2 * e)^2 > 0.05"
    table = planted(formula, rows=1500)
    started, unaided = (run(table, generations=40, starts=starts).rule for starts in ((formula,), ()))
    assert agreement(started, table) > 0.99 > agreement(unaided, table)


def test_a_registered_operator_is_called(planted):
    def counting_mutate(population, habitat):
        population = mutate(population, habitat)
        calls.append(len(population.losses))
        return population

    calls, toolbox = [], default_toolbox()
    toolbox.register("mutate", counting_mutate)
    run(planted("a > b"), generations=7, toolbox=toolbox, islands=1)
    assert len(calls) == 7


def test_a_few_pairs_give_a_rule_and_no_estimate(make_table):
    table = make_table({"a": [0.1, 0.2, 0.8, 0.9]}, ["not_entailment"] * 2 + ["entailment"] * 2)
    outcome = run(table, generations=20)
    assert outcome.estimate is None and agreement(outcome.rule, table) == 1


def test_the_rule_of_a_large_table_is_searched_on_samples(planted):
    outcome = run(planted("a > b", rows=3000), generations=20, max_rows=300)
    assert outcome.summary.mean_rows <= 300 and features_of(outcome.rule)[:2] in {("a", "b"), ("b", "a")}
    assert 890 < outcome.estimate.pairs <= 900  # three folds, each sampled too


@pytest.mark.parametrize(
    ("columns", "labels", "settings", "message"),
    [
        ({"a": [0, 1]}, ["entailment"] * 2, {}, "only the label 'entailment'"),
        ({"a": [1, 1]}, ["entailment", "unknown"], {}, "No feature"),
        ({"a": [0, 1, 2]}, ["entailment", "unknown", "contradiction"], {"max_size": 5}, "6 or more"),
        ({"rel_t": [0, 1]}, ["entailment", "unknown"], {"starts": ("rel_y > 1",)}, "Did you mean 'rel_t'"),
        ({"a": [0, 1]}, ["entailment", "unknown"], {"starts": ("2^a > 1",)}, "no powers"),
        ({"a": [0, 1]}, ["entailment", "unknown"], {"metric": "acuracy"}, "Did you mean 'accuracy'"),
    ],
)
def test_an_impossible_search_gets_one_clear_error(columns, labels, settings, message, make_table):
    with pytest.raises(InputError, match=message):
        run(make_table(columns, labels), **settings)


@pytest.mark.parametrize(
    ("formula", "spoil"),
    [
        ("a > 0.62", lambda a: np.append(a[1:], 1e15)),
        ("a + b > 1.2", lambda a: np.append(a[3:], [-999999] * 3)),
        ("a > 1", lambda a: np.exp(24 * (a - 0.5))),
    ],
)
def test_outliers_and_heavy_tails_do_not_hide_a_plain_threshold(formula, spoil, planted):
    table = planted(formula, transform=lambda columns: columns | {"a": spoil(columns["a"])})
    rule = run(table).rule
    assert agreement(rule, table) > 0.995 and size(rule) == size(parse_rule(formula))


def test_columns_of_opposite_extremes_combine(planted):
    table = planted("a > b")
    table = replace(table, values=table.values * [1e200, 1e-200, 1, 1, 1])
    assert agreement(run(table, generations=20).rule, table) > 0.99


def test_a_column_far_from_zero_costs_one_node(planted):
    table = planted("a > 1700000000.5", transform=lambda columns: columns | {"a": columns["a"] + 1.7e9})
    (only,) = run(table, max_size=3, generations=20).front
    assert only.training == 1 and only.held_out > 0.98


def test_a_threshold_on_a_flag_lies_midway(make_table):
    table = make_table({"a": [0, 1] * 20}, ["not_entailment", "entailment"] * 20)
    assert str(run(table, generations=20).rule) == "a > 0.5"


def test_a_feature_that_tells_nothing_still_gives_both_labels(make_table):
    table = make_table({"a": [0, 0, 1, 1]}, ["entailment", "not_entailment"] * 2)
    assert len(set(predict(run(table, generations=20).rule, table))) == 2


def test_a_start_that_cannot_be_used_is_reported(planted, caplog):
    run(planted("a > b"), generations=1, starts=("max(a, 5) + b > 1", "a > b"))
    assert "1 of the starting conditions" in caplog.text


@pytest.mark.parametrize(("position", "symbol", "message"), [(14, 0, "tail"), (0, 99, "from 0 to 18")])
def test_a_registered_operator_that_breaks_a_gene_is_refused(position, symbol, message, planted):
    def vandalise(population, habitat):
        population.symbols[0, 0, position] = symbol
        return population

    toolbox = default_toolbox()
    toolbox.register("mutate", vandalise)
    with pytest.raises(InputError, match=message):
        run(planted("a > b"), toolbox=toolbox)


def test_a_wide_table_gives_a_rule_over_the_columns_that_matter(make_table):
    columns = {f"f{place}": own for place, own in enumerate(np.random.default_rng(0).random((300, 200)))}
    table = make_table(columns, np.where(columns["f250"] > columns["f7"], "entailment", "not_entailment"))
    assert set(features_of(run(table, generations=20).rule)) == {"f250", "f7"}


@pytest.mark.parametrize("formula", ["a > 0.6", "a + b > 2 * c", "a * b > 0.5 * c", "abs(a - b) < 0.3"])
def test_flipped_labels_add_no_part_to_the_rule(formula, planted):
    rule = run(planted(formula, noise=0.1, rows=1000), generations=200, islands=1).rule
    planted_rule = parse_rule(formula)
    assert set(features_of(rule)) == set(features_of(planted_rule)) and size(rule) <= size(planted_rule) + 2
    assert agreement(rule, planted(formula, rows=3000, seed=1)) > 0.98


def test_a_product_of_differences_is_found_though_none_of_its_parts_tells_anything(planted):
    formula = "(a - b) * (c - d) * (e - 0.5) > 0"
    rule = run(planted(formula, noise=0.1, rows=1000), generations=300, islands=2).rule
    assert agreement(rule, planted(formula, seed=1)) > 0.95


def test_only_the_chosen_operators_are_used(planted):
    table = planted("abs(a - b) + sqrt(c) > 1")
    for entry in run(table, islands=1, operators="+,-,min").front:
        assert not re.search(r"abs|sqrt|log|exp|max|[/^]", str(entry.rule))


def test_the_front_goes_on_past_the_chosen_rule(planted):
    outcome = run(
        planted("a + 0.2 * b > 0.6", noise=0.6).with_features(["a", "b"]), generations=300, islands=1
    )
    losses = [entry.loss for entry in outcome.front if entry.rule != outcome.rule]
    assert len(losses) > 3 and outcome.front[-1].size > size(outcome.rule) and losses == sorted(losses)[::-1]
    assert "longer rules gain less" in outcome.reason and all(
        entry.rule.calibration for entry in outcome.front
    )


def test_a_class_that_no_threshold_can_give_gets_no_clause(make_table):
    labels = ["entailment"] * 20 + ["contradiction"] * 17 + ["unknown"] * 3
    table = make_table({"flag": [0] * 20 + [1] * 20}, labels)
    rule = run(table, generations=20).rule
    assert len(rule.clauses) == 1 and list(predict(rule, table)) == labels[:20] + ["contradiction"] * 20


def test_a_start_may_name_a_feature_that_is_constant_here(planted, caplog):
    table = planted("a > b", transform=lambda columns: columns | {"e": 0 * columns["e"]})
    assert agreement(run(table, generations=1, starts=("a - 2 * e > b",)).rule, table) > 0.99
    assert not caplog.text


STOCK = [
    ("select", tools.selRoulette, {}),
    ("select", tools.selBest, {"k": 20}),
    ("mate", tools.cxUniform, {"indpb": 0.3}),
]


@pytest.mark.parametrize(("name", "operator", "options"), STOCK)
def test_deaps_own_operators_take_part_repeatably_and_leave_the_global_generator_alone(
    name, operator, options, planted
):
    table, toolbox = planted("a * b > 0.5 * c", rows=200), default_toolbox()
    toolbox.register(name, deap_operator, operator, **options)
    outcomes = []
    for seed in range(2):
        random.seed(seed)
        state = random.getstate()
        outcomes.append(run(table, generations=22, toolbox=toolbox, islands=1))
        assert random.getstate() == state
    first, second, default = (
        it.summary.evaluations for it in (*outcomes, run(table, generations=22, islands=1))
    )
    assert first == second != default and outcomes[0].rule == outcomes[1].rule


@pytest.mark.parametrize(
    ("operator", "options"), [(tools.mutFlipBit, {"indpb": 1}), (tools.cxBlend, {"alpha": 1})]
)
def test_a_deap_operator_that_would_break_genes_is_refused(operator, options, planted):
    toolbox = default_toolbox()
    toolbox.register("mate", deap_operator, operator, **options)
    with pytest.raises(InputError, match="crossover"):
        run(planted("a > b"), toolbox=toolbox)


def test_an_operator_may_return_new_arrays_for_some_of_a_population(planted):
    def with_copied_symbols(population, habitat):
        return mutate(population, habitat)._replace(symbols=population.symbols.copy())

    table, toolbox = planted("a * b > 0.5 * c", rows=200), default_toolbox()
    toolbox.register("mutate", with_copied_symbols)
    own, default = (run(table, generations=40, toolbox=it, islands=1) for it in (toolbox, None))
    assert own.summary.evaluations == default.summary.evaluations
