from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.features.batch import make_batch
from gpsearch.features.catalogue import DESCRIPTIONS
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.features.rich.family import compute
from gpsearch.features.settings import FeatureSettings

SETTINGS = [FeatureSettings(), FeatureSettings(wordnet="none"), FeatureSettings(tagger="none")]
UNBOUNDED = {"missing", "worst_miss", "new_names", "new_numbers", "widest_gap", "swapped", "length_t"}
VOCABULARY = (
    "the a no not might was by in from up down that . , ( poodle dog animal chased ate took place happened "
    "hot cold United Nations UN Oslo Hamdoun Hamdoon 3 June 2008 one é 犬"
)
sentences = st.lists(st.sampled_from(VOCABULARY.split(" ")), max_size=12).map(" ".join)
pair_lists = st.lists(st.tuples(*[sentences | st.text(max_size=12)] * 2), min_size=1, max_size=5)


def features_of(pairs, settings=SETTINGS[0]):
    return compute(make_batch([text for text, _ in pairs], [hypothesis for _, hypothesis in pairs], settings))


@pytest.mark.parametrize("settings", SETTINGS)
@given(pairs=pair_lists)
def test_a_pairs_values_do_not_depend_on_its_batch(pairs, settings):
    together = features_of(pairs, settings)
    for row, pair in enumerate(pairs):
        alone = features_of([pair], settings)
        assert {name: values[0] for name, values in alone.items()} == {
            name: values[row] for name, values in together.items()
        }


@pytest.mark.parametrize("settings", SETTINGS)
@given(pairs=pair_lists)
def test_values_are_finite_and_shares_lie_between_0_and_1(pairs, settings):
    for name, values in features_of([*pairs, ("", ""), ("", "a dog"), ("a dog", "")], settings).items():
        assert np.all((values >= 0) & (values <= (10 if name in UNBOUNDED else 1))), name


@given(sentences)
def test_a_sentence_covers_itself(sentence):
    features = features_of([(sentence, sentence)])
    assert [features[name].item() for name in ("missing", "negated", "opposite", "clash")] == [0, 0, 0, 0]


def test_no_pairs_give_every_described_feature_with_no_values():
    assert {name: len(values) for name, values in features_of([]).items()} == dict.fromkeys(RICH_FEATURES, 0)


def test_the_supporting_sentence_is_found_at_the_end_of_a_long_text():
    text = "A poodle slept while rain fell. " * 3200 + "A poodle ate marzipan."
    features = features_of([(text, "A poodle ate marzipan")])
    assert [features[name].item() for name in ("support", "closeness", "widest_gap")] == [1, 1, 0]


def test_a_long_hypothesis_is_covered_by_its_copy():
    text = " ".join(f"Item {number} arrived." for number in range(5000))
    assert features_of([(text, text)])["cover_h"].item() == 1


def test_the_manual_gives_every_features_meaning():
    manual = (Path(__file__).parents[3] / "docs" / "features.md").read_text(encoding="utf-8")
    assert [name for name, meaning in DESCRIPTIONS.items() if f"| `{name}` | {meaning} |" not in manual] == []
