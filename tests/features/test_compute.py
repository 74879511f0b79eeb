import gc
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.features import compute
from gpsearch.features.compute import compute_table
from gpsearch.features.settings import FeatureSettings
from gpsearch.features.text.cleaning import clean_pair
from gpsearch.table import PAIR_HASH, TEXT_HASH
from tests.features import reference
from tests.features.helpers import BOTH_PAPERS, features_of, pairs_of

WORDS = (
    "The dog dogs Oak tree rose fell not big small bought sold car hand finger 2 two million May 1999 , . !"
)
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text(max_size=20)


def values_of(texts, hypotheses, **options):
    return compute_table(pairs_of(texts, hypotheses), "all", **options).values


@pytest.mark.parametrize(("tagger", "step"), [("lexicon", 3), ("none", 8)])
def test_the_fast_path_agrees_with_plain_nltk_on_rte3(rte3, nltk_data, tagger, step):
    texts, hypotheses = (side[::step] for side in rte3)
    table = compute_table(pairs_of(texts, hypotheses), BOTH_PAPERS, FeatureSettings(tagger=tagger))
    rows = [
        reference.features(*clean_pair(*pair), tagged=tagger != "none")
        for pair in zip(texts, hypotheses, strict=True)
    ]
    for name in BOTH_PAPERS:
        np.testing.assert_allclose(
            table.column(name), [row[name] for row in rows], rtol=0, atol=5.1e-7, err_msg=name
        )


def test_relatedness_is_directional():
    found = features_of("The man bought an oak and a sofa.", "A man purchased a tree.")
    assert (found["rel_t"], found["rel_h"]) == (round(2.75 / 4, 6), round(2.75 / 3, 6))


def test_without_wordnet_only_equal_words_match():
    found = features_of("the CAT chased mice", "a cat chased a mouse", wordnet="none")
    assert (found["rel_h"], found["cos_syn"], found["cos_ant"]) == (round(2 / 3, 6), 0, 0)


def test_without_a_tagger_words_match_across_parts_of_speech():
    assert [
        features_of("it rained", "the rain", tagger=tagger)["rel_h"] for tagger in ("lexicon", "none")
    ] == [0, 1]


def test_cosines_see_equal_dates_synonyms_and_antonyms():
    assert features_of("on Sep 1 '08", "September 1, 2008")["cos_word"] == 1
    synonyms, antonyms = features_of("sofa", "couch"), features_of("a victory", "a defeat")
    assert synonyms["cos_word"] == synonyms["cos_ant"] == 0 < synonyms["cos_syn"]
    assert antonyms["cos_ant"] > 0.9


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4))
def test_a_pair_has_the_same_finite_features_in_any_company(rows):
    together = values_of(*zip(*rows, strict=True))
    alone = np.vstack([values_of([text], [hypothesis]) for text, hypothesis in rows])
    assert np.isfinite(together).all()
    assert together.tobytes() == alone.tobytes()
    assert all(float(f"{value:.6f}") == value for value in together.flat)


def test_order_changes_no_bit_even_before_rounding(rte3, monkeypatch):
    monkeypatch.setattr(compute, "DECIMALS", 30)
    texts, hypotheses = rte3
    assert np.array_equal(values_of(texts, hypotheses), values_of(texts[::-1], hypotheses[::-1])[::-1])


@pytest.mark.parametrize("jobs", [1, 2])
def test_chunks_and_workers_change_nothing(monkeypatch, jobs):
    words = WORDS.split()
    pairs = pairs_of([" ".join(words[start:]) for start in range(len(words))], words)
    whole = compute_table(pairs, "paper")
    monkeypatch.setattr(compute, "CHUNK_CHARACTERS", 300)
    monkeypatch.setattr(compute, "WORKER_CHARACTERS", 300)
    chunked = compute_table(pairs, "paper", jobs=jobs)
    assert np.array_equal(whole.values, chunked.values)
    assert np.array_equal(whole.meta[PAIR_HASH], chunked.meta[PAIR_HASH])


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("part_tokens", [1, 40])
def test_parts_and_threads_give_each_pair_the_values_that_it_has_alone(monkeypatch, jobs, part_tokens):
    texts = ["The United Nations gave up.", "", "A hot dog was not eaten by Tom.", "the of", WORDS] * 3
    hypotheses = ["The UN quit.", "A cat.", "Tom ate a frankfurter.", "", "A big dog slept."] * 3
    alone = [compute_table(pairs_of([t], [h]), "all").values for t, h in zip(texts, hypotheses, strict=True)]
    monkeypatch.setattr(compute, "PART_TOKENS", part_tokens)
    assert np.array_equal(
        compute_table(pairs_of(texts, hypotheses), "all", jobs=jobs).values, np.vstack(alone)
    )


def test_threads_that_each_judge_one_pair_get_its_values():
    texts = [f"The {word} of Acme{number} cost ${number}m." for number, word in enumerate(WORDS.split() * 4)]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: values_of([text], ["Acme paid for a dog."]), texts))
    assert np.array_equal(np.vstack(alone), values_of(texts, ["Acme paid for a dog."] * len(texts)))


def test_a_small_request_leaves_the_garbage_collector_alone(monkeypatch):
    monkeypatch.setattr(gc, "disable", pytest.fail)
    assert features_of("A dog.", "A dog.")["rel_h"] == 1


def test_empty_input_gives_zeros_or_no_rows():
    assert set(features_of("", " ").values()) == {0}
    assert compute_table(pairs_of([], []), "paper").values.shape == (0, 5)


def test_the_table_records_columns_settings_and_hashes():
    texts = ["He didn’t go, sadly.", "he did n't  go , sadly .", "He did go, sadly.", "ab", "a"]
    table = compute_table(
        pairs_of(texts, ["x", "X", "x", "c", "bc"], columns={"task": list("abcde")}), ["rel_h"]
    )
    assert table.settings == FeatureSettings().to_json()
    assert table.meta["task"].tolist() == list("abcde")
    for hashes in (table.meta[TEXT_HASH], table.meta[PAIR_HASH]):
        assert hashes[0] == hashes[1] and len(set(hashes)) == 4
        assert all(re.fullmatch("[0-9a-f]{16}", digest) for digest in hashes)


def test_the_default_path_imports_no_slow_library():
    code = (
        "import sys; from tests.features.helpers import *;"
        "features_of('12 dogs', 'a cat'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nltk", "textblob", "sklearn", "wordfreq"} & set(modules)
