"""Each feature against values worked out by hand."""

from math import log, sqrt

import pytest

from gpsearch.features.compute import compute_table
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.features.settings import FeatureSettings
from gpsearch.pairs import Pairs

SPECIFIC, GENERAL = 0.95, 0.3 * 0.95

CASES = [
    # A name weighs 1.5, a number 2, a light word 0.3, an adverb 0.5 and another word 1.
    ("cover_h", "The poodle ate", "The poodle ate a sandwich", 2 / 3),
    ("cover_h", "The poodle ate", "The poodle ate in Oslo", 2 / 3.5),
    ("cover_h", "The poodles ate", "The 12 poodles ate quietly", 2 / 4.5),
    ("cover_h", "The poodle ate", "The dog ate", (1 + SPECIFIC) / 2),
    ("cover_h", "The dog ate", "The poodle ate", (1 + GENERAL) / 2),
    ("cover_h", "The poodle ate", "The poodle and the poodle ate", 2.3 / 3),
    ("cover_h", "The poodle in a scarf", "The poodle is wearing a scarf", 2 / 2.3),
    ("cover_t", "The poodle ate a sandwich", "The poodle ate", 2 / 3),
    ("cover_t", "The dog ate", "The poodle ate", (1 + SPECIFIC) / 2),
    ("cover_exact", "The poodle eats", "The dog ate", 1 / 2),
    ("cover_common", "The poodle ate", "The poodle ate 12 sandwiches in Oslo", 2 / 3),
    ("cover_nouns", "The poodle ate", "The poodle sold a sandwich", 1 / 2),
    ("cover_nouns", "The poodle ate", "It ate", 1),
    ("cover_t", "The poodle ate. Rain fell.", "The poodle ate", 1),
    ("worst_sentence", "The poodle ate", "The poodle ate. The poodle was in Oslo.", 1 / 2.5),
    ("cover_sentence", "A poodle barked. It ate a sandwich.", "The poodle ate a sandwich", 2 / 3),
    ("cover_tokens", "The poodles ate a sandwich", "The poodle ate it", 2 / 4),
    ("cover_bigrams", "The poodle ate, a sandwich", "A poodle ate a sandwich", 3 / 4),
    ("replaced", "The poodle ate a sandwich", "The poodle ate a violin quietly", 1 / 2),
    ("replaced", "On Monday the poodle ate", "The poodle ate on Friday", 1),
    ("replaced", "The poodle ate", "The poodle ate a violin", 0),
    ("generalised", "The poodle ate", "The dog ate", 1),
    ("flipped", "The poodle ate a sandwich", "The poodle did not eat a sandwich", 2 / 3),
    ("refuted", "The poodle ate a sandwich", "No dog ate", SPECIFIC),
    ("refuted", "The poodle ate", "No poodle ate a sandwich", 0),
    ("conflict", "The soup is hot", "The soup is cold", 1),
    ("conflict", "The soup is hot", "The soup is not salty", 0),
    ("clause_gap", "The poodle barked and ate a sandwich", "The poodle ate a sandwich", 1 / 2),
    ("late_start", "Rain fell while the poodle ate", "The poodle ate", 2 / 4),
    ("split_phrase", "A red hat and a blue coat", "A blue hat", 1),
    ("split_phrase", "A blue wool coat", "A blue coat", 0),
    ("new_preposition", "The poodle came from Oslo", "The poodle came to Oslo", 1),
    ("new_preposition", "The poodle ate it", "It was eaten by the poodle", 0),
    # Names and numbers earn nothing from vectors, so their distance is 1.
    ("near_h", "The poodle ate", "The poodle ate in Oslo", 2 / 3.5),
    ("near_h", "The poodle ate", "The poodle never ate", 1 / 2),
    ("near_t", "The poodle ate 12", "The poodle ate", 2 / 4),
    ("farthest", "The poodle ate", "The dog ate", 1 - SPECIFIC),
    ("late_miss", "The poodle ate", "In Oslo the poodle ate", 1 / 3),
    ("last_miss", "The poodle ate", "In Oslo the poodle ate", 0),
    ("last_miss", "The poodle ate", "The poodle ate in Oslo", 1),
    ("new_adjective", "The soup is hot", "The soup is cold", 1),
    ("novelty", "The poodle ate", "In Oslo the poodle ate", log(1 + 1.5 / 3)),
    ("missing", "The poodle ate", "The poodle ate 12 sandwiches", log(1 + 3)),
    ("worst_miss", "The poodle ate", "The poodle ate a sandwich in Oslo", 1.5),
    ("new_names", "She met Ingrid", "She met Ingrid Solberg in Oslo", log(1 + 2)),
    ("new_numbers", "It cost twenty dollars", "It cost 20 dollars", 0),
    ("new_numbers", "It cost twenty dollars", "It cost 30 dollars", log(2)),
    ("new_numbers", "She left on 3 June 2008", "She left in 2008", 0),
    ("new_numbers", "She left on 3 June 2008", "She left on June 4", log(2)),
    ("new_numbers", "A poodle ate", "One poodle ate", 0),
    ("substituted", "The poodle ate a sandwich", "The poodle ate a violin quietly", 1 / 3),
    ("substituted", "The poodle ate", "The poodle ate a violin", 0),
    ("length_t", "The poodle ate a sandwich", "It ate", log(1 + 3)),
    ("negated", "The poodle didn't eat", "The poodle ate", 1),
    ("negated", "The poodle ate", "No poodle ate", 1),
    ("negated", "The poodle refused to eat", "The poodle ate", 1),
    ("negated", "The poodle did not eat", "The poodle never ate", 0),
    ("negated", "It did not rain, and the poodle ate", "The poodle ate", 0),
    ("negated", "It did not rain. The poodle ate", "The poodle ate", 0),
    ("negated", "The poodle not only ate", "The poodle ate", 0),
    ("opposite", "The soup is hot", "The soup is cold", 1),
    ("opposite", "She walked up the hill", "She walked down the hill", 1),
    ("opposite", "She walked up and down", "She walked down", 0),
    ("opposite", "It is hot and cold", "It is cold", 0),
    ("closeness", "The poodle ate a stale sandwich", "The poodle ate a sandwich", (1 + 1 / 2) / 2),
    ("closeness", "The poodle ate", "The poodle ate a sandwich", 1 / 2),
    # Two words, of which one is a verb, and one clause lie between "poodle" and "ate".
    ("widest_gap", "The poodle that chased a violinist ate", "The poodle ate", log(1 + 0.5 + 1 + 0.5)),
    # Between sentences lie, by definition, eight words, a verb and a clause.
    ("widest_gap", "It was a poodle. It ate.", "The poodle ate", log(1 + 2 + 1 + 0.5 + 2)),
    ("swapped", "The poodle chased the violinist", "The violinist chased the poodle", log(1 + 2)),
    ("swapped", "The poodle chased the violinist", "The violinist was chased by the poodle", 0),
    ("same_roles", "The poodle came from Oslo", "The poodle came to Oslo", 1 / 2),
    ("same_roles", "The poodle came from Oslo", "A poodle came from Oslo", 1),
    ("denial", "The poodle ate", "No dog ate", 1 / (1 + 1 - SPECIFIC)),
    ("denial", "No dog ate", "The poodle ate", 1 / (1 + 1 - SPECIFIC)),
    ("denial", "The dog ate", "No poodle ate", 1 / (1 + 1 - GENERAL)),
    ("denial", "The poodle ate", "The poodle ate", 0),
    ("clash", "The poodle ate", "The poodle did not eat", 1),
    ("clash", "The soup is hot", "The soup is cold", 0.5),
    ("clash", "The soup is hot", "The soup is cold in Oslo", 0.5 / (1 + 1.5)),
    ("clash", "A man sang", "A woman sang", 0),
    ("containment", "The poodle ate a stale sandwich", "The poodle ate", 1),
    ("containment", "The poodle ate", "The poodle did not eat", 0),
    ("containment", "The soup is hot", "The soup is cold", 0),
    ("containment", "The poodle ate", "The poodle ate a sandwich", 1 / (1 + 1 / (sqrt(3) / 2))),
    ("containment", "The poodle chased the violinist", "The violinist chased the poodle", 1 / (1 + 1)),
    ("containment", "The poodle came from Oslo", "The poodle came to Oslo", 1 / (1 + 0.3)),
    # In favour: 1, and 1.2 for each matched word (0.8 for a name).
    ("support", "The poodle ate", "The poodle ate", 1),
    ("support", "The poodle ate", "The poodle ate a sandwich", 3.4 / (3.4 + 0.55)),
    ("support", "The poodle ate", "The poodle ate in Oslo", 3.4 / (3.4 + 1)),
    ("support", "The poodle did not eat", "The poodle ate", 3.4 / (3.4 + 0.5)),
    ("support", "The poodle might eat", "The poodle ate", 3.4 / (3.4 + 0.2)),
    ("support", "The poodle might eat", "The poodle may eat", 1),
    ("support", "She sang about Ingrid", "Ingrid sang", 3 / (3 + 0.2)),
    ("support", "A poodle that yawned ate", "The poodle ate", 3.4 / (3.4 + 0.1 + 0.07 * log(2))),
]


@pytest.fixture(scope="module")
def equal_rarity(tmp_path_factory):
    """Every word is unseen in this corpus, with an idf of log(8103), which is 9: a rarity of 1."""
    corpus = tmp_path_factory.mktemp("frequencies") / "corpus.txt"
    corpus.write_text("zzz " * 8102)
    return FeatureSettings(frequencies=corpus)


def value_of(name, text, hypothesis, settings):
    return compute_table(Pairs(["1"], [text], [hypothesis], [""]), [name], settings).values.item()


@pytest.mark.parametrize(("name", "text", "hypothesis", "expected"), CASES)
def test_a_feature_has_the_value_worked_out_by_hand(name, text, hypothesis, expected, equal_rarity):
    assert value_of(name, text, hypothesis, equal_rarity) == pytest.approx(expected, abs=1e-5)


def test_every_feature_has_a_worked_case():
    elsewhere = {"hedged", "wrong_number", "wrong_roles", "absolute", "personal", "similarity", "key_miss"}
    assert {case[0] for case in CASES} == RICH_FEATURES.keys() - elsewhere


def test_a_rare_missing_word_costs_more_than_a_common_one():
    common, rare = (
        value_of("missing", "She ate", f"She ate {food}", FeatureSettings()) for food in ("today", "marzipan")
    )
    assert 0 < common < rare
