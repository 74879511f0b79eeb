"""The alignment of one pair, for people to read."""

from gpsearch.features.batch import make_batch
from gpsearch.features.explain import WordMatch
from gpsearch.features.rich.alignment import NO_PARTNER, align
from gpsearch.features.rich.relations import Relation
from gpsearch.features.rich.sides import Words
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings


def aligned_words(
    text: str, hypothesis: str, settings: FeatureSettings = DEFAULT_SETTINGS
) -> list[WordMatch]:
    """One for each content word of the hypothesis, in order; the weight is the credit that the features use.

    A word aligned to its `antonym` has the weight 0, and one aligned to a `more general` word has little.
    """
    settings.verify_files()
    words = Words(make_batch([text], [hypothesis], settings))
    partners, credits, relations = align(words)
    surfaces = [words.batch.types.forms[index].surface for index in words.types]
    return [
        WordMatch(surfaces[word], None, None, 0.0)
        if partners[word] == NO_PARTNER
        else WordMatch(
            surfaces[word], surfaces[partners[word]], Relation(relations[word]).label, float(credits[word])
        )
        for word in range(words.rows.offsets[1], len(words))
    ]
