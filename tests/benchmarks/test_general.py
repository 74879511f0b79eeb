from collections import Counter

from benchmarks.general.templates import KINDS, template_pairs
from benchmarks.general.training import balanced_sample
from gpsearch import Pairs


def test_every_kind_of_template_has_both_labels_equally_and_repeats_exactly():
    pairs = template_pairs(40)
    counts = Counter(zip(pairs.columns["kind"], pairs.labels, strict=True))
    assert list(counts.values()) == [40] * 2 * len(KINDS)
    assert all(yes != no for yes, no in zip(pairs.hypotheses[::2], pairs.hypotheses[1::2], strict=True))
    assert pairs == template_pairs(40)


def test_a_sample_folds_the_labels_and_repeats_the_rare_one_evenly():
    ids, labels = list("abcdefgh"), ["entailment"] * 2 + ["unknown", "contradiction"] * 3
    sample = balanced_sample(Pairs(ids, ids, ids, labels), per_label=4)
    assert Counter(sample.labels) == {"entailment": 4, "not_entailment": 4}
    assert sorted(sample.ids[:4]) == ["a", "a", "b", "b"]
    assert len(set(sample.ids[4:])) == 4
