"""Made-up pairs on which common sense has one answer: copies of a text, and unrelated claims."""

from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT
from gpsearch.pairs import Pairs

_SENTENCES = (
    "A man is playing a violin.",
    "The orchard was planted in 1962 by a retired pilot from Lisbon.",
    "Two children are not swimming in the lake.",
    "Copper conducts heat.",
    "The senate may never approve the treaty, officials said on Tuesday.",
    "A woman is slicing an onion.",
    "We think that all our tickets cost less than $40.",
    "Profits rose in spring and fell in autumn, as good months followed bad ones.",
    "People walk.",
    "Marta Ekdahl, who chairs the water board of Tromso, opened a new bridge over the strait last year, "
    "after engineers from three countries had spent a decade on its design.",
    "The dog is running through the snow.",
    "Glaciers carve valleys.",
)
_BARE_COPIES = ("It is so.", "Stop.")
_UNRELATED_SHIFTS = (1, 3)
_LONG_TEXT_WORDS = (300, 3000)
_CLAIMS_PER_LONG_TEXT = 6
_WORDS_PER_SENTENCE = 12
_COMMONEST_WORDS = 9000


def probe_pairs() -> Pairs:
    """Each is labelled. The long texts are sentences of common words, without the words of their claims."""
    from wordfreq import top_n_list

    copies = [*_SENTENCES, *_BARE_COPIES, " ".join(_SENTENCES[:3]), " ".join(_SENTENCES)]
    unrelated = [
        (text, _SENTENCES[(place + shift) % len(_SENTENCES)])
        for shift in _UNRELATED_SHIFTS
        for place, text in enumerate(_SENTENCES)
    ]
    common = top_n_list("en", _COMMONEST_WORDS, wordlist="small")
    for place, claim in enumerate(_SENTENCES[: 2 * _CLAIMS_PER_LONG_TEXT : 2] + _SENTENCES[-4::3]):
        words = [word for word in common[place % 3 :: 3] if word.isalpha() and word[:4] not in claim.lower()]
        words = words[: _LONG_TEXT_WORDS[place % 4 > 0]]
        count = len(words) // _WORDS_PER_SENTENCE
        sentences = (" ".join(words[first::count]).capitalize() + "." for first in range(count))
        unrelated.append((" ".join(sentences), claim))
    texts, hypotheses = map(list, zip(*[(copy, copy) for copy in copies], *unrelated, strict=True))
    labels = [ENTAILMENT] * len(copies) + [NOT_ENTAILMENT] * len(unrelated)
    return Pairs([*map(str, range(len(labels)))], texts, hypotheses, labels, source="the probes")
