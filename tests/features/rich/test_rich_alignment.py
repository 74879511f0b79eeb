import pytest

from gpsearch.features.batch import make_batch
from gpsearch.features.explain import WordMatch
from gpsearch.features.rich import kernels
from gpsearch.features.rich.alignment import align
from gpsearch.features.rich.explain import aligned_words
from gpsearch.features.rich.relations import Relation
from gpsearch.features.rich.sides import Words
from gpsearch.features.settings import FeatureSettings


def relations(text, hypothesis, **settings):
    return [match.relation for match in aligned_words(text, hypothesis, FeatureSettings(**settings))]


@pytest.mark.parametrize(
    ("text", "hypothesis", "expected"),
    [
        ("the geese", "a goose", ["same word"]),
        ("the U.S.", "the US", ["same word"]),
        ("a sofa", "a couch", ["synonym"]),
        ("a poodle", "an animal", ["more specific"]),
        ("an animal", "a poodle", ["more general"]),
        ("on 3 June 2008", "in June 2008", ["more specific"]),
        ("in 2008", "on 3 June 2008", ["more general"]),
        ("an invention", "she invented", ["derivation"]),
        ("with Hamdoun", "with Hamdoon", ["spelling"]),
        ("in Tromsö", "in Tromso", ["spelling"]),
        ("international", "the internet", [None]),
        ("huge", "large", ["similar"]),
        ("she snored", "she slept", ["implication"]),
        ("in Paris", "in France", ["part"]),
        ("it took place", "it happened", ["phrase"]),
        ("it happened", "it took place", ["phrase", "phrase"]),
        ("the Guild of Amateur Quilters", "the GAQ", ["acronym"]),
        ("the G.A.Q.", "the Guild of Amateur Quilters", ["acronym"] * 3),
        ("the Guild, Amateur Quilters", "the GAQ", [None]),
        ("huge", "small", ["antonym"]),
        ("a cat", "a dog", [None]),
    ],
)
def test_words_are_aligned_by_the_relation_between_them(text, hypothesis, expected):
    assert relations(text, hypothesis) == expected


def test_the_explanation_lists_each_content_word_with_its_credit():
    assert aligned_words("The poodle sat", "A dog stands in Oslo") == [
        WordMatch("dog", "poodle", "more specific", 0.95),
        WordMatch("stands", "sat", "antonym", 0.0),
        WordMatch("Oslo", None, None, 0.0),
    ]


def test_an_exact_match_takes_a_word_before_a_looser_one_does():
    animal, poodle = aligned_words("a poodle and a goose", "an animal and a poodle")
    assert (animal.covered_by, poodle.covered_by) == ("goose", "poodle")


def test_of_two_equal_words_the_one_in_the_same_company_is_chosen():
    text = "A poodle slept. Rain fell all night over quiet grey roofs. A poodle ate marzipan."
    words = Words(make_batch([text], ["A poodle ate marzipan"], FeatureSettings()))
    assert align(words).partners[-3:].tolist() == [8, 9, 10]


def test_without_wordnet_only_spelling_counts():
    found = relations("The poodle met Hamdoun on a sofa", "A dog met Hamdoon on a couch", wordnet="none")
    assert found == [None, "same word", "spelling", None]


def test_without_a_tagger_wordnet_still_counts():
    assert relations("a poodle snored", "a dog slept", tagger="none") == ["more specific", "implication"]


@pytest.mark.parametrize("name", ["MORE_SPECIFIC", "PHRASE", "ACRONYM", "MORE_GENERAL", "ANTONYM"])
def test_the_kernels_number_the_relations_as_the_rest_does(name):
    assert getattr(kernels, name) == Relation[name]
