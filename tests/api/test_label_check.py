from dataclasses import replace

import numpy as np
import pytest

import gpsearch
from gpsearch.api.evolving import prepare


@pytest.fixture(scope="module")
def tables():
    """A corpus as it is, with its labels reversed, and with them shuffled."""
    table = gpsearch.bundled_table("rte3-dev")
    opposite = np.where(table.labels == "entailment", "not_entailment", "entailment").astype(object)
    shuffled = np.random.default_rng(0).permutation(table.labels)
    return table, replace(table, labels=opposite, source="reversed.csv"), replace(table, labels=shuffled)


def test_reversed_labels_stop_a_search_even_in_one_file_of_several(tables):
    with pytest.raises(gpsearch.InputError, match=r"reversed\.csv run against the evidence.*`labels`"):
        gpsearch.evolve([tables[0], tables[1], tables[0]], generations=1)


def test_right_or_meaningless_labels_pass(tables):
    assert len(prepare([tables[0], tables[2]]).train) == 1600


def test_meanings_that_the_user_gave_draw_only_a_warning(tables, caplog):
    prepare(tables[1], options=gpsearch.ReadOptions(labels="1=entailment,0=not_entailment"))
    assert "run against the evidence" in caplog.text
