import pytest

from gpsearch.evaluation.ablation import ablate
from gpsearch.rules.parser import parse_rule
from tests.rules.samples import make_table


def test_relative_figures_are_the_full_system_minus_the_ablated_one():
    labels = ["entailment", "entailment", "not_entailment", "not_entailment"]
    tables = [make_table(labels, a=column) for column in ([1, 1, 1, 0], [1, 0, 0, 0], [1, 0, 1, 0])]
    ablation = ablate(parse_rule("a > 0.5"), *tables)
    systems = ablation.to_json()["systems"]
    assert [system["rel_prec"] for system in systems] == pytest.approx([0, -1 / 3, 1 / 6])
    assert [system["rel_rec"] for system in systems] == [0, 0.5, 0.5]
    (row,) = (line for line in str(ablation).splitlines() if line.startswith("abl1"))
    assert row.split()[1:] == ["without", "WordNet", "100.00", "-33.33", "50.00", "+50.00", "66.67", "75.00"]
