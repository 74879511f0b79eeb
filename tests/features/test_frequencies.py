import math

import pytest
import wordfreq

from gpsearch.errors import InputError
from gpsearch.features.frequencies import WORDFREQ_TOKENS, corpus_frequencies, wordfreq_frequencies
from tests.features.helpers import features_of


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("Cat cat, cat.\ndog dog one thousand\n", encoding="utf-8-sig")
    return path


def test_seen_and_unseen_words_share_the_probability_as_witten_bell_says(corpus):
    probability = corpus_frequencies(corpus).probability
    assert [probability(word) for word in ("cat", "dog", "1000", "emu")] == [3 / 9, 2 / 9, 1 / 9, 1 / 9]


def test_a_corpus_sets_the_weights(corpus):
    found = features_of("cat dog emu cat", "the dog", frequencies=corpus, wordnet="none")
    logs = [math.log(weight) for weight in (3, 4.5, 9)]
    assert found["cos_word"] == round(4.5 / math.hypot(3, 4.5, 9), 6)
    assert found["cos_word_log"] == round(logs[1] / math.hypot(*logs), 6)
    assert found["rel_t_idf"] == round(logs[1] / sum(logs), 6)


@pytest.mark.parametrize(("content", "message"), [(b"...", "no words"), (b"caf\xe9", "not UTF-8")])
def test_an_unusable_corpus_is_refused(corpus, content, message):
    corpus.write_bytes(content)
    with pytest.raises(InputError, match=message):
        corpus_frequencies(corpus)


def test_the_list_is_read_as_wordfreq_reads_it():
    ours, theirs = wordfreq_frequencies(), wordfreq.get_frequency_dict("en", "best")
    assert ours.types == len(theirs)
    for word in filter(str.isalpha, list(theirs)[::97]):
        assert ours.count(word) == pytest.approx(theirs[word] * WORDFREQ_TOKENS)
    for norm in ("7", "12", "1945", "2008", "25000", "1.5", "21st", "1990s", "u.s.", "anti-war", "o'brien"):
        assert ours.count(norm) == pytest.approx(
            wordfreq.word_frequency(norm, "en") * WORDFREQ_TOKENS, rel=0.15
        )
    assert ours.count("zzqqzz") == ours.count("May 1945 CE") == ours.count("9" * 400) == 0
