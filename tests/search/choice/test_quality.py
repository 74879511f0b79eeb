import numpy as np
import pytest
from sklearn import metrics

from gpsearch.errors import InputError
from gpsearch.evaluation.confusion import confusion_of
from gpsearch.search.choice.quality import quality_of
from gpsearch.search.settings import Budget, SearchSettings, parse_duration

REFERENCES = {
    "accuracy": metrics.accuracy_score,
    "balanced-accuracy": metrics.balanced_accuracy_score,
    "f1": lambda gold, said: metrics.f1_score(gold == 0, said == 0),
    "macro-f1": lambda gold, said: metrics.f1_score(gold, said, average="macro"),
    "recall@0.1": lambda gold, said: metrics.recall_score(gold == 0, said == 0),
}


@pytest.mark.parametrize("ways", [2, 3])
@pytest.mark.parametrize("metric", REFERENCES)
def test_each_metric_equals_scikit_learns(metric, ways):
    gold, said = np.random.default_rng(ways).integers(ways, size=(2, 90))
    quality = quality_of(confusion_of(gold, said, ways), SearchSettings(metric=metric))
    assert quality == pytest.approx(REFERENCES[metric](gold, said))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("30s", 30), ("10m", 600), ("8H", 28800), ("1h30m", 5400), ("2.5", 2.5), (" 5 min", 300)],
)
def test_times_are_read_as_people_type_them(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-5s", "10x", "1:30", "0s"])
def test_other_times_are_refused(text):
    with pytest.raises(InputError, match="time"):
        Budget(parse_duration(text))
