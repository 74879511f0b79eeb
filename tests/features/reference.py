"""The papers' features the plain way: a pair at a time, on NLTK's WordNet reader, TextBlob and wordfreq.

The fast path must agree with it, and is timed against it. They share the tokeniser's rules, the stop
list and the estimates of how frequent numbers and compounds are.
"""

import math
from collections import Counter
from functools import cache
from itertools import chain

import wordfreq
from nltk.corpus import wordnet
from textblob.en import parser

from gpsearch.features.resources import load_frequencies
from gpsearch.features.tagging import QUANTITY_TAGS
from gpsearch.features.text.casing import usual_form
from gpsearch.features.text.sentences import role
from gpsearch.features.text.tokens import (
    QUANTITY_LINKS,
    is_quantity_part,
    merge_quantities,
    split_chunk,
)
from gpsearch.features.text.words import PUNCTUATION, is_content

ALL_POS = "nvar"
POS_OF_TAG = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
TREE_RELATIONS = ("hypernyms", "instance_hypernyms", "hyponyms", "instance_hyponyms")
OTHER_RELATIONS = (
    *("member_meronyms", "substance_meronyms", "part_meronyms"),
    *("member_holonyms", "substance_holonyms", "part_holonyms"),
    *("entailments", "causes", "similar_tos", "also_sees", "verb_groups", "attributes"),
)


chunk_tokens, token_role = cache(split_chunk), cache(role)


def tokenise(text):
    """A clean text's sentences, each a list of tokens."""
    return [merged(part) for part in sentences([t for chunk in text.split() for t in chunk_tokens(chunk)])]


def merged(tokens):
    found, start = [], 0
    while start < len(tokens):
        end = run_end(tokens, start)
        found += merge_quantities(tuple(tokens[start:end])) if end > start + 1 else [tokens[start]]
        start = end
    return found


def run_end(tokens, start):
    end = start + 1
    while is_quantity_part(tokens[start]) and end < len(tokens):
        following = end + (tokens[end].norm in QUANTITY_LINKS)
        if following == len(tokens) or not is_quantity_part(tokens[following]):
            break
        end = following + 1
    return end


def sentences(tokens):
    found, has_word, ended = [[]], False, 0
    for token in tokens:
        ending, needed = token_role(token)
        if token.kind == PUNCTUATION:
            ended = 0 if token.norm in ",;:" else max(ended, ending)
        else:
            if has_word and ended >= needed:
                found.append([])
            has_word, ended = True, ending
        found[-1].append(token)
    return found


def spellings(sentence):
    """A first word that is capitalised only for its place goes to the tagger in lower case."""
    words = [token.surface for token in sentence]
    if words and words[0].istitle() and not "".join(words[1:2])[:1].isupper():
        lower = words[0].lower()
        if parser.find_tags(words[:1])[0][1].startswith("NNP") and usual_form(lower) == lower:
            words[0] = lower
    return words


def lexicon_tags(parts):
    return [
        QUANTITY_TAGS.get(token.kind, tag)
        for part in parts
        for token, (_, tag) in zip(part, parser.find_tags(spellings(part)), strict=True)
    ]


def open_class_words(parts, tagged):
    tokens = list(chain(*parts))
    pos = [POS_OF_TAG.get(tag[:2]) for tag in lexicon_tags(parts)] if tagged else [ALL_POS] * len(tokens)
    return {(token.norm, part) for token, part in zip(tokens, pos, strict=True) if part and is_content(token)}


@cache
def probability(word):
    listed = wordfreq.get_frequency_dict("en", "best")
    frequency = listed.get(word, 0) if word.isalpha() else load_frequencies("wordfreq").count(word) / 1e8
    tokens, types = 1e8, len(listed)
    if frequency * tokens >= 1:
        return frequency * tokens / (tokens + types)
    return types / (tokens + types) / types


@cache
def lemmas(word, pos):
    return {word} | {lemma for part in pos for lemma in wordnet._morphy(word, part)}


@cache
def synsets(word, pos=ALL_POS):
    return {synset for part in pos for synset in wordnet.synsets(word, part)}


def neighbours(sources, relations):
    pointing = [*sources, *(lemma for synset in sources for lemma in synset.lemmas())]
    targets = [target for source in pointing for name in relations for target in getattr(source, name)()]
    return {target.synset() if hasattr(target, "synset") else target for target in targets}


@cache
def related(word, pos, relations):
    return neighbours(synsets(word, pos), relations)


def word_relatedness(first, second, pos):
    if lemmas(first, pos) & lemmas(second, pos):
        return 1.0
    if synsets(first, pos) & synsets(second, pos):
        return 0.9
    for weight, relations in ((0.85, TREE_RELATIONS), (0.7, OTHER_RELATIONS)):
        for one, other in ((first, second), (second, first)):
            if related(one, pos, relations) & synsets(other, pos):
                return weight
    return 0.0


def max_rels(words, others):
    return [
        (word, max((word_relatedness(word, other, pos) for other, part in others if part == pos), default=0))
        for word, pos in words
    ]


def relatedness(best, idf):
    return sum(rel * idf(word) for word, rel in best) / sum(idf(word) for word, _ in best) if best else 0.0


def members(sources):
    return sum(len({name.lower() for name in synset.lemma_names()}) for synset in sources)


@cache
def synset_count(synset):
    counts = Counter()
    for lemma in synset.lemmas():
        counts[lemma.name().lower()] = max(counts[lemma.name().lower()], lemma.count())
    return counts.total()


def shares(own):
    found = set(own)
    for relations in (TREE_RELATIONS[:2], TREE_RELATIONS[2:]):
        if members(found) < 5:
            found |= neighbours(own, relations)
    size = members(found)
    return {synset.name(): (synset_count(synset) + 1) / size for synset in found}


@cache
def synonym_shares(word):
    return shares(synsets(word))


@cache
def antonym_shares(word):
    senses = [
        sense for pos in ALL_POS for base in wordnet._morphy(word, pos) for sense in wordnet.lemmas(base, pos)
    ]
    return shares({antonym.synset() for sense in senses for antonym in sense.antonyms()})


def vector(words, shares_of, weight):
    axes = {}
    for word in words:
        word_weight = weight(word)
        for axis, share in shares_of(word).items():
            axes[axis] = axes.get(axis, 0) + share * word_weight
    return axes


def cosine(first, second):
    lengths = math.hypot(*first.values()) * math.hypot(*second.values())
    return sum(value * first.get(axis, 0) for axis, value in second.items()) / lengths if lengths else 0.0


def cosines(text, hypothesis, weight):
    words = [vector(side, lambda word: {word: 1}, weight) for side in (text, hypothesis)]
    synonyms = [vector(side, synonym_shares, weight) for side in (text, hypothesis)]
    return cosine(*words), cosine(*synonyms), cosine(synonyms[0], vector(hypothesis, antonym_shares, weight))


def idf(word):
    return -math.log(probability(word))


def features(text, hypothesis, tagged=True, log_weights=True):
    """Of a clean pair, the papers' five features and, with `log_weights`, their five idf and log forms."""
    sides = tokenise(text), tokenise(hypothesis)
    t_words, h_words = (open_class_words(side, tagged) for side in sides)
    best = {"rel_t": max_rels(t_words, h_words), "rel_h": max_rels(h_words, t_words)}
    content = [{token.norm for token in chain(*side) if is_content(token)} for side in sides]
    found = {name: relatedness(side, lambda word: 1) for name, side in best.items()}
    found |= zip(
        ("cos_word", "cos_syn", "cos_ant"), cosines(*content, lambda word: 1 / probability(word)), strict=True
    )
    if log_weights:
        found |= {f"{name}_idf": relatedness(side, idf) for name, side in best.items()}
        found |= zip(("cos_word_log", "cos_syn_log", "cos_ant_log"), cosines(*content, idf), strict=True)
    return found
