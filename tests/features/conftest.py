import pytest


@pytest.fixture(scope="session")
def nltk_data(shared):
    import nltk

    folder = str(shared.resolve() / "nltk_data")
    nltk.data.path.insert(0, folder)
    yield
    nltk.data.path.remove(folder)


@pytest.fixture(scope="session")
def nltk_wordnet(nltk_data):
    from nltk.corpus import wordnet

    return wordnet


@pytest.fixture(scope="session")
def rte3(shared):
    """The texts and the hypotheses of RTE-3, dev and test."""
    from gpsearch.sources import read_data

    dev, test = (read_data(shared / "data" / "rte" / f"rte3_{part}.xml") for part in ("dev", "test"))
    return dev.texts + test.texts, dev.hypotheses + test.hypotheses
