"""The vector features against WordLlama's files, read with the libraries that it uses itself."""

import numpy as np
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from gpsearch.features.batch import make_batch
from gpsearch.features.rich import family, vector_data, vectors
from gpsearch.features.rich.explain import aligned_words
from gpsearch.features.settings import DEFAULT_SETTINGS

BYTE_ERROR = 0.005


@pytest.fixture(scope="module")
def vector():
    matrix = load_file(vector_data.data_path(vector_data.MATRIX))["embedding.weight"].astype(float)
    whole = Tokenizer.from_file(str(vector_data.data_path(vector_data.TOKENIZER)))
    whole = whole.compile() if hasattr(whole, "compile") else whole
    return lambda text: matrix[whole.encode(text, add_special_tokens=False).ids].sum(axis=0)


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def value_of(name, text, hypothesis):
    return family.compute(make_batch([text], [hypothesis], DEFAULT_SETTINGS), [name])[name].item()


def test_similarity_is_the_cosine_of_the_summed_vectors(vector):
    expected = cosine(vector("the surgeon left the hospital"), vector("a nurse arrived"))
    found = value_of("similarity", "The surgeon left the hospital.", "A nurse arrived.")
    assert found == pytest.approx(expected, abs=BYTE_ERROR)


def test_an_unmatched_word_earns_its_best_cosine(vector):
    expected = cosine(vector("hospital"), vector("doctor"))
    pair = "A violin and a hospital", "A doctor"
    (match,) = aligned_words(*pair)
    assert (match.covered_by, match.weight) == ("hospital", pytest.approx(expected, abs=BYTE_ERROR))
    assert value_of("near_h", *pair) == pytest.approx(expected, abs=BYTE_ERROR)
    says = np.linalg.norm(vector("doctor")) / vectors.LONG_VECTOR
    assert value_of("key_miss", *pair) == pytest.approx((1 - expected) * says, abs=BYTE_ERROR)


def test_other_features_do_not_load_the_vectors(monkeypatch):
    monkeypatch.delattr(vectors, "piece_vectors")
    assert value_of("cover_h", "A poodle ate.", "A poodle ate.") == 1


def test_a_word_that_is_one_piece_would_be_merged_into_that_piece():
    tokenizer = vector_data._tokenizer()
    for spelling in tokenizer.get_vocab():
        if spelling.startswith("▁"):
            assert vector_data.pieces_of(spelling[1:]) == tokenizer.encode(spelling).ids
