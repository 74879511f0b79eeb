from statistics import mean

import pytest

from gpsearch.features.explain import WordMatch, word_matches
from gpsearch.features.settings import FeatureSettings, WordWeights
from tests.features.helpers import features_of


@pytest.mark.parametrize(
    ("text_word", "word", "relation", "weight"),
    [
        ("mice", "mouse", "same lemma", 1.0),
        ("bought", "purchased", "synonym", 0.9),
        ("oak", "tree", "hyponym", 0.85),
        ("tree", "oak", "hypernym", 0.85),
        ("Einstein", "physicist", "hyponym", 0.85),
        ("finger", "hand", "meronym", 0.7),
        ("hand", "finger", "holonym", 0.7),
        ("snoring", "slept", "entailment", 0.7),
        ("killed", "died", "cause", 0.7),
        ("huge", "large", "similar to", 0.7),
    ],
)
def test_each_relation_is_named_and_weighed(text_word, word, relation, weight):
    assert word_matches(f"the {text_word}", f"a {word}") == [WordMatch(word, text_word, relation, weight)]


def test_the_matches_add_up_to_rel_h():
    pair = "A tree and an oak stood near the car.", "The oak and the oak shade an automobile."
    matches = word_matches(*pair)
    assert [(match.word, match.covered_by) for match in matches] == [
        ("oak", "oak"),
        ("shade", None),
        ("automobile", "car"),
    ]
    assert features_of(*pair)["rel_h"] == round(mean(match.weight for match in matches), 6)


def test_the_heaviest_relation_wins_whatever_the_weights():
    settings = FeatureSettings(weights=WordWeights(synonym=0, hypernym=0.2, other=0.6))
    assert word_matches("extremity finger", "a hand", settings) == [
        WordMatch("hand", "finger", "meronym", 0.6)
    ]
    assert word_matches("sofa", "a couch", settings) == [WordMatch("couch", None, None, 0.0)]
