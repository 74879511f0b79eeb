from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gpsearch.features.batch import make_batch
from gpsearch.features.catalogue import DESCRIPTIONS
from gpsearch.features.info import AGAINST, FOR
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.features.rich.explain import aligned_words, findings
from gpsearch.features.rich.family import compute
from gpsearch.features.settings import FeatureSettings

SETTINGS = [FeatureSettings(), FeatureSettings(wordnet="none"), FeatureSettings(tagger="none")]
VOCABULARY = (
    "the a no not might if was by in from up down that and he she I all 's more than over . , ? ( poodle dog "
    "animal chased ate took place happened hot cold rose fell United Nations UN Oslo Hamdoun Hamdoon 3 5 km "
    "June 2008 one é 犬"
)
sentences = st.lists(st.sampled_from(VOCABULARY.split(" ")), max_size=16).map(" ".join)
STORY = ["A woman is not singing.", "A man is singing loudly.", "The hall holds 80 guests.", "It may close."]
CLAIMS = ["A man is singing in the hall.", "A woman is singing.", "The hall holds 90 guests. It closed."]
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
@example(pairs=[("", "June . dog Hamdoun")])
def test_values_are_finite_and_lie_in_their_declared_range(pairs, settings):
    for name, values in features_of([*pairs, ("", ""), ("", "a dog"), ("a dog", "")], settings).items():
        info = RICH_FEATURES[name]
        assert np.all(np.isfinite(values) & (values >= info.low) & (values <= info.high)), name


@given(
    sentences | st.text(max_size=12) | st.sampled_from(["He is here.", "Peru beat Spain. Spain beat Peru."])
)
def test_a_copy_is_at_the_best_end_of_every_directed_feature(text):
    features = features_of([(text, text)])
    for name, info in RICH_FEATURES.items():
        if info.direction in (FOR, AGAINST):
            assert features[name].item() == pytest.approx(info.high if info.direction == FOR else info.low), (
                name
            )


@pytest.mark.parametrize("hypothesis", ["", "?!", "She was with them."])
def test_a_hypothesis_without_content_is_not_covered_by_another_text(hypothesis):
    features = features_of([("The poodle ate.", hypothesis)])
    assert [features[name].item() for name in ("cover_h", "cover_tokens")] == [0, 0]


@given(st.permutations(STORY), st.sampled_from(CLAIMS))
def test_the_order_of_a_texts_sentences_does_not_matter(shuffled, claim):
    for name, (first, second) in features_of([(" ".join(STORY), claim), (" ".join(shuffled), claim)]).items():
        assert first == pytest.approx(second), name


@pytest.mark.parametrize("claim", CLAIMS)
def test_unrelated_sentences_change_only_the_length(claim):
    story = " ".join(STORY)
    features = features_of([(story, claim), ("Quartz is brittle. Comets orbit. " * 50 + story, claim)])
    assert [name for name, (short, long) in features.items() if short != pytest.approx(long)] == ["length_t"]


@given(sentences, sentences)
def test_any_pair_is_explained_as_it_is_measured(text, hypothesis):
    features, found = features_of([(text, hypothesis)]), findings(text, hypothesis)
    kinds = {clash.kind for clash in found.clashes}
    flags = {"negation": "negated", "opposite": "opposite", "number": "wrong_number", "roles": "wrong_roles"}
    assert {kind for kind, name in flags.items() if features[name].item()} == kinds & flags.keys()
    assert all(0 <= match.weight <= 1 for match in aligned_words(text, hypothesis))
    if found.sentences:
        least = min(sentence.support for sentence in found.sentences)
        assert least == pytest.approx(features["worst_sentence"].item(), abs=1e-6)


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
