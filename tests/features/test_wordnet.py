import numpy as np
import pytest

from gpsearch.errors import InputError
from gpsearch.features.ragged import from_links
from gpsearch.features.wordnet.database import (
    FORMAT_VERSION,
    NOUN,
    PACKAGED_WORDNET,
    POS_COUNT,
    VERB,
    Pointer,
    packaged_wordnet,
    read_wordnet,
)

LETTERS = "nvar"
SAMPLE_STEP = 131


def base_forms(wordnet, word, pos):
    return [wordnet.lemmas[entry // POS_COUNT] for entry in wordnet.entries(word, pos)]


@pytest.fixture(scope="module")
def nltk_synset(nltk_wordnet):
    """Our number of a synset -> NLTK's object."""
    places = []
    for letter, name in zip(LETTERS, ("noun", "verb", "adj", "adv"), strict=True):
        with nltk_wordnet.open(f"data.{name}") as stream:
            places += [(letter, int(line[:8])) for line in stream.read().splitlines() if line[0] != " "]
    assert len(places) == packaged_wordnet().synset_count
    return lambda number: nltk_wordnet.synset_from_pos_and_offset(*places[number])


def test_the_package_holds_all_of_wordnet_3():
    wordnet = packaged_wordnet()
    assert (wordnet.version, wordnet.synset_count, len(wordnet.senses.values)) == ("3.0", 117_659, 206_941)
    assert base_forms(wordnet, "ice_creams", NOUN) == ["ice_cream"]
    assert base_forms(wordnet, "saw", VERB) == ["saw", "see"]
    assert all(len(wordnet.synset_links(kind).values) for kind in Pointer)


def test_the_lemmatiser_equals_nltks_morphy(nltk_wordnet):
    wordnet = packaged_wordnet()
    endings = ("", "s", "es", "ies", "ves", "ed", "ing", "er", "est", "men")
    words = [
        stem + end
        for lemma in wordnet.lemmas[::SAMPLE_STEP]
        for stem in (lemma, lemma[:-1])
        for end in endings
    ]
    words += [form for letter in LETTERS for form in nltk_wordnet._exception_map[letter]]
    for pos, letter in enumerate(LETTERS):
        assert [base_forms(wordnet, word, pos) for word in words] == [
            nltk_wordnet._morphy(word, letter) for word in words
        ]


def test_senses_and_counts_equal_nltks(nltk_wordnet, nltk_synset):
    wordnet = packaged_wordnet()
    assert set(wordnet.lemmas) == set(nltk_wordnet.all_lemma_names())
    for sense in range(0, len(wordnet.sense_counts), SAMPLE_STEP):
        lemma, pos = divmod(wordnet.sense_entries[sense], POS_COUNT)
        word = wordnet.lemmas[lemma]
        assert list(map(nltk_synset, wordnet.synsets(word, pos))) == nltk_wordnet.synsets(word, LETTERS[pos])
        spellings = nltk_synset(wordnet.senses.values[sense]).lemmas()
        assert wordnet.sense_counts[sense] == max(
            one.count() for one in spellings if one.name().lower() == word
        )


@pytest.mark.parametrize("kind", Pointer)
def test_pointers_equal_nltks(nltk_synset, kind):
    wordnet = packaged_wordnet()
    for number in range(0, wordnet.synset_count, SAMPLE_STEP):
        synset = nltk_synset(number)
        expected = set(synset._related(kind.value))
        expected |= {target.synset() for lemma in synset.lemmas() for target in lemma._related(kind.value)}
        assert set(map(nltk_synset, wordnet.synset_links(kind).row(number))) == expected


def test_members_equal_nltks(nltk_synset):
    wordnet = packaged_wordnet()
    members = from_links(wordnet.senses.values, wordnet.sense_entries // POS_COUNT, wordnet.synset_count)
    for number in range(0, wordnet.synset_count, SAMPLE_STEP):
        synset = nltk_synset(number)
        assert {wordnet.lemmas[lemma] for lemma in members.row(number)} == set(
            map(str.lower, synset.lemma_names())
        )


@pytest.mark.parametrize("content", [b"", b"dog n 1", PACKAGED_WORDNET.read_bytes()[:5000]], ids=len)
def test_a_file_that_is_no_compiled_wordnet_is_refused(tmp_path, content):
    (tmp_path / "wn").write_bytes(content)
    with pytest.raises(InputError, match="not a compiled WordNet"):
        read_wordnet(tmp_path / "wn")


def test_a_newer_format_is_refused(tmp_path):
    np.savez(tmp_path / "wn.npz", format_version=FORMAT_VERSION + 1)
    with pytest.raises(InputError, match="Upgrade"):
        read_wordnet(tmp_path / "wn.npz")
