"""Which word of a text covered each word of a hypothesis."""

from dataclasses import dataclass

from gpsearch.features.batch import make_batch
from gpsearch.features.relatedness import RELATION_NAMES, max_rel
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings


@dataclass(frozen=True)
class WordMatch:
    word: str
    """An open-class word of the hypothesis."""
    covered_by: str | None
    """The word of the text that is most related to it, if any is."""
    relation: str | None
    """What `covered_by` is to `word`: "dog" is a `hyponym` of "canine"."""
    weight: float


def word_matches(text: str, hypothesis: str, settings: FeatureSettings = DEFAULT_SETTINGS) -> list[WordMatch]:
    """One for each distinct open-class word of the hypothesis, in order. Their mean weight is `rel_h`."""
    settings.verify_files()
    batch = make_batch([text], [hypothesis], settings)
    words, partners, relations, weights = max_rel(batch)
    surfaces = [batch.types.forms[word].surface for word in words.values]
    return [
        WordMatch(surfaces[word], None, None, 0.0)
        if not weights[word]
        else WordMatch(
            surfaces[word], surfaces[partners[word]], RELATION_NAMES[relations[word]], float(weights[word])
        )
        for word in range(words.offsets[1], words.offsets[2])
    ]
