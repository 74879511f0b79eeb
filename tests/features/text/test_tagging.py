from gpsearch.features.batch import make_batch
from gpsearch.features.settings import FeatureSettings
from gpsearch.features.text.cleaning import clean_pair
from tests.features import reference


def tags_of(texts, tagger):
    batch = make_batch(texts, [""] * len(texts), FeatureSettings(tagger=tagger))
    return [[batch.types.tags[word] for word in batch.tokens.row(2 * row)] for row in range(len(texts))]


def textblob_tags(texts):
    return [reference.lexicon_tags(reference.tokenise(clean_pair(text, "")[0])) for text in texts]


def test_the_lexicon_tagger_equals_textblobs_on_rte3(rte3):
    texts = rte3[0] + rte3[1]
    assert tags_of(texts, "lexicon") == textblob_tags(texts)


def test_unknown_words_are_guessed_as_textblob_does():
    endings = ["", "ing", "ly", "s", "is", "ss", "ous", "less", "able", "ed", "ize", "ic"]
    texts = [f"Snoring {stem}{end}. {stem}{end}" for stem in ("zq", "Zq", "ZQ", "non-zq") for end in endings]
    assert tags_of(texts, "lexicon") == textblob_tags(texts)


def test_only_the_perceptron_reads_context(nltk_data):
    texts = ["We want to ship a box."]
    assert [tags_of(texts, tagger)[0][3] for tagger in ("lexicon", "perceptron", "none")] == ["NN", "VB", ""]


def test_a_first_word_is_a_name_only_if_it_usually_is_or_a_capital_follows():
    texts = ["Young people sing.", "Young Lee sings.", "Norway sings."]
    assert [tags[0] for tags in tags_of(texts, "lexicon")] == ["JJ", "NNP", "NNP"]
