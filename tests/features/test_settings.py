import json
import shutil

import pytest

from gpsearch.errors import InputError
from gpsearch.features.compute import compute_table
from gpsearch.features.settings import FEATURE_VERSION, FeatureSettings, WordWeights, require_same_settings
from tests.features.helpers import pairs_of


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus.txt").write_text("some words")
    return tmp_path / "corpus.txt"


def compare(first, second):
    require_same_settings(first.to_json(), second.to_json(), "rule.json", "table.csv")


def test_settings_survive_json(corpus):
    for settings in (FeatureSettings(), FeatureSettings("none", "none", WordWeights(other=0), corpus)):
        stored = json.loads(json.dumps(settings.to_json()))
        assert stored == settings.to_json()
        assert FeatureSettings.from_json(stored) == settings


def test_a_file_is_known_by_content_not_by_path(corpus):
    settings = FeatureSettings(frequencies=corpus)
    copy = shutil.copy(corpus, corpus.with_name("copy.txt"))
    compare(settings, FeatureSettings(frequencies=copy))
    copy.write_text("other words")
    with pytest.raises(InputError, match="frequencies is the file with"):
        compare(settings, FeatureSettings(frequencies=copy))


def test_the_differing_setting_is_named():
    with pytest.raises(InputError, match=r"weights\.synonym is 0\.9 in the first and 0\.5"):
        compare(FeatureSettings(), FeatureSettings(weights=WordWeights.parse("synonym = 0.5")))


def test_a_changed_or_missing_file_is_refused_even_once_loaded(corpus):
    settings = FeatureSettings.from_json(FeatureSettings(frequencies=corpus).to_json())
    arguments = pairs_of(["a"], ["b"]), "paper", settings
    compute_table(*arguments)
    corpus.write_text("other words")
    with pytest.raises(InputError, match="has changed"):
        compute_table(*arguments)
    corpus.unlink()
    with pytest.raises(InputError, match="cannot be read"):
        compute_table(*arguments)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": FEATURE_VERSION + 1}, "Upgrade"),
        ({"version": 0}, "damaged"),
        ({"tagger": "lexikon"}, "Did you mean 'lexicon'"),
        ({"wordnet": 3}, "damaged"),
        ({"weights": {"synonym": 2}}, "from 0 to 1"),
    ],
)
def test_bad_stored_settings_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        FeatureSettings.from_json(FeatureSettings().to_json() | change)


@pytest.mark.parametrize(
    ("text", "message"), [("synonim=1", "'synonym'"), ("other", "a number"), ("other=nan", "0 to 1")]
)
def test_mistyped_weights_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        WordWeights.parse(text)
