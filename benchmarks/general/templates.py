"""Template-made, model-labelled pairs of the kinds that the corpora hold too seldom.

Each template gives a text with one hypothesis that follows and one that does not, so that the label depends
on the difference between the two alone.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from benchmarks.general import phrases
from gpsearch import Pairs
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT

MOST_ASIDES = 3


class Contrast(NamedTuple):
    text: str
    entailed: str
    not_entailed: str


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:].removesuffix(".") + "."


def _told(event: phrases.Event, verb: str = "{past}") -> str:
    return f"{event.agent} {verb.format(**event._asdict())} {event.patient}"


def _in_context(rng: Random, core: str) -> str:
    when = rng.choice(phrases.CIRCUMSTANCES)
    short = rng.choice([core, f"{core} {when}", f"{when}, {core}"])
    return short + rng.choice(["", rng.choice(phrases.ATTRIBUTIONS)])


def _with_shared_ending(rng: Random, *sides: str) -> Contrast:
    """Half the time, a longer claim, in which one wrong word is a smaller share."""
    ending = rng.choice(["", " " + " ".join(rng.sample(phrases.ENDINGS, 2))])
    text, entailed, not_entailed = (side + ending for side in sides)
    text = text + rng.choice(["", *phrases.ATTRIBUTIONS]) if ending else _in_context(rng, text)
    return Contrast(text, entailed, not_entailed)


def negation(rng: Random) -> Contrast:
    event, other = rng.sample(phrases.EVENTS, 2)
    stated, (denied, denied_again) = _told(event), (_told(event, it) for it in rng.sample(phrases.NEGATED, 2))
    return rng.choice(
        [
            _with_shared_ending(rng, stated, stated, denied),
            _with_shared_ending(rng, denied, _told(event, phrases.NEGATED[0]), stated),
            Contrast(f"{_told(other, rng.choice(phrases.NEGATED))}, but {stated}", stated, denied_again),
            Contrast(f"{denied}, although {_told(other)}", _told(other), stated),
            _with_shared_ending(rng, stated, stated, _told(event._replace(agent="nobody"))),
        ]
    )


def roles(rng: Random) -> Contrast:
    (a, b), verb = rng.sample(phrases.PEOPLE, 2), rng.choice(phrases.DIRECTED_VERBS)
    (here, there), cargo = rng.sample(phrases.CITIES, 2), rng.choice(phrases.CARGOES)
    active, passive, moved = f"{a} {verb} {b}", f"{b} was {verb} by {a}", f"{cargo} was moved"
    both = f"{verb} {rng.choice([it for it in phrases.PEOPLE if it not in (a, b)])}"
    sides = rng.choice(
        [
            (active, passive, f"{b} {verb} {a}"),
            (passive, active, f"{b} {verb} {a}"),
            (active, active, f"{a} was {verb} by {b}"),
            (f"{a} and {b} {both}", f"{b} and {a} {both}", f"{a} {verb} {b}"),
            (
                f"{moved} from {here} to {there}",
                f"{moved} to {there} from {here}",
                f"{moved} from {there} to {here}",
            ),
        ]
    )
    return _with_shared_ending(rng, *sides)


def numbers(rng: Random) -> Contrast:
    first, second, verb, things = rng.choice(phrases.COUNTS)
    count, other = rng.sample(range(11, 990), 2)
    right, wrong = f"{first} {verb} {count} {things}", f"{first} {verb} {other} {things}"
    event, (year, other_year) = _told(rng.choice(phrases.EVENTS)), rng.sample(range(1950, 2024), 2)
    return rng.choice(
        [
            _with_shared_ending(rng, right, right, wrong),
            Contrast(f"{right}, while {second} {verb} {other} {things}", right, wrong),
            Contrast(f"in {year}, {event}", f"{event} in {year}", f"{event} in {other_year}"),
        ]
    )


def units(rng: Random) -> Contrast:
    (statement, *amounts), number = rng.choice(phrases.MEASURES), rng.randrange(3, 95)
    return _with_shared_ending(rng, *(f"{statement} {amount.format(number)}" for amount in amounts))


def bounds(rng: Random) -> Contrast:
    owner, _, verb, things = rng.choice(phrases.COUNTS)
    below = rng.randrange(100, 900, 50)
    count, above = below + rng.randrange(3, 48), below + 50
    more, fewer = rng.choice(["more than", "over", "at least"]), rng.choice(["less than", "under", "at most"])
    amounts = rng.choice(
        [
            (count, f"{more} {below}", f"{more} {above}"),
            (count, f"{fewer} {above}", f"{fewer} {below}"),
            (f"more than {above}", f"over {below}", f"{fewer} {below}"),
        ]
    )
    return _with_shared_ending(rng, *(f"{owner} {verb} {amount} {things}" for amount in amounts))


def hedges(rng: Random) -> Contrast:
    event, other = rng.sample(phrases.EVENTS, 2)
    if rng.randrange(2):  # A light verb counts for little in overlap, so the hedge alone must decide.
        base, past = rng.choice(phrases.LIGHT_VERBS)
        event = event._replace(base=base, past=past)
    hedged = _told(event, rng.choice(phrases.HEDGED))
    return rng.choice(
        [
            _with_shared_ending(rng, hedged, hedged, _told(event)),
            Contrast(_in_context(rng, hedged), hedged, _told(event)),
            Contrast(f"{_told(other)}, and {hedged}", _told(other), _told(event)),
        ]
    )


def opposites(rng: Random) -> Contrast:
    event, trend = rng.choice(phrases.EVENTS), rng.choice(phrases.TRENDS)
    same, contrary = rng.sample([phrases.RISES, phrases.FALLS], 2)
    verbs = *rng.choices(same, k=2), rng.choice(contrary)
    sides = rng.choice(
        [(_told(event), _told(event), _told(event, "{opposite}")), [f"{trend} {verb}" for verb in verbs]]
    )
    return _with_shared_ending(rng, *sides)


def substitutions(rng: Random) -> Contrast:
    event, (here, there) = rng.choice(phrases.EVENTS), rng.sample(phrases.CITIES, 2)
    stated = _told(event)
    return rng.choice(
        [
            _with_shared_ending(rng, stated, stated, _told(event._replace(patient=event.rival))),
            Contrast(f"in {here}, {stated}", f"{stated} in {here}", f"{stated} in {there}"),
        ]
    )


def extra_claims(rng: Random) -> Contrast:
    events = rng.sample(phrases.EVENTS, rng.randrange(2, 5))
    sentences = [_sentence(_told(event)) for event in events]
    text = " ".join(_sentence(_in_context(rng, _told(event))) for event in events)
    kept = rng.sample(sentences, rng.randrange(1, len(events) + 1))
    added = kept.copy()
    if rng.randrange(4):
        other = rng.choice([event for event in phrases.EVENTS if event not in events])
        on_topic = [other._replace(agent=events[0].agent), other._replace(patient=events[0].patient)]
        extra = rng.choice([*rng.sample(phrases.ASIDES, 2), *(_sentence(_told(it)) for it in on_topic)])
        added.insert(rng.randrange(1, len(kept) + 1), extra)
    else:
        added[-1] = f"{kept[-1].removesuffix('.')} {rng.choice(phrases.ADDITIONS)}."
    return Contrast(text, " ".join(kept), " ".join(added))


def paraphrases(rng: Random) -> Contrast:
    event, other = rng.sample(phrases.EVENTS, 2)
    unrelated = rng.choice([other.paraphrase, _told(other._replace(agent=event.agent))])
    return _with_shared_ending(rng, _told(event), event.paraphrase, unrelated)


def chatty_openers(rng: Random) -> Contrast:
    text, *claims = rng.choice([negation, numbers, substitutions, paraphrases])(rng)
    chat = rng.choice(phrases.CHAT)
    return Contrast(text, *(chat.format(Claim=_sentence(claim), claim=f"{claim}.") for claim in claims))


KINDS: tuple[Callable[[Random], Contrast], ...] = (
    negation,
    roles,
    numbers,
    units,
    bounds,
    hedges,
    opposites,
    substitutions,
    extra_claims,
    paraphrases,
    chatty_openers,
)


def template_pairs(texts_per_kind: int) -> Pairs:
    """Two pairs for each text. The column `kind` names the template."""
    rows = []
    for kind in KINDS:
        rng = Random(kind.__name__)
        for _ in range(texts_per_kind):
            text, entailed, not_entailed = map(_sentence, kind(rng))
            unused = [aside for aside in phrases.ASIDES if aside not in not_entailed]
            passage = [text, *rng.sample(unused, rng.randrange(MOST_ASIDES + 1))]
            rng.shuffle(passage)
            rows.append((" ".join(passage), entailed, ENTAILMENT, kind.__name__))
            rows.append((" ".join(passage), not_entailed, NOT_ENTAILMENT, kind.__name__))
    texts, hypotheses, labels, kinds = map(list, zip(*rows, strict=True))
    return Pairs([*map(str, range(len(rows)))], texts, hypotheses, labels, {"kind": kinds}, "the templates")
