"""Finds the passage of the text for each sentence of the hypothesis, and aligns their words one to one.

A *grid* has a row for each word of the sentence, and a column for each word of the text that it meets.
"""

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Floats, Ints
from gpsearch.features.rich import flags as f
from gpsearch.features.rich import relations as r
from gpsearch.features.rich import word_lists as lists
from gpsearch.features.rich.terms import LETTER_BITS, LONGEST_ACRONYM, NOWHERE, Records
from gpsearch.features.rich.words import PASSAGE_SENTENCES, SENTENCE_WORDS, Reading, read
from gpsearch.jit import inner, kernel

MATCH_CREDIT = 0.4
"""A word with less credit is only loosely related to its partner, and counts as unmatched."""
PHRASE_WEIGHT = 0.8
REVERSED_WEIGHT = 0.3
"""What is left of a relation that runs the wrong way: "animal" in the text, "dog" in the hypothesis."""
SHARED_WEIGHT = 0.3
"""What is left of a word of the text that another word has already taken."""
JOINING_STRENGTH = 0.94
"""A further sentence joins a passage for the same word, or for a first match this strong.

Any long text has many looser ones.
"""
SHORT_TEXT, NEARBY = 5, 2
"""In sentences."""
DISTANT_WEIGHT = 1.5
"""A long text has almost any common word somewhere. So there a sentence that is not near a passage's best one
joins only for this weight of the claim's very words: two of them, or a name or a number."""
ANTONYM_APPEAL = 0.5
CONTEXT_APPEAL = 0.05
CONTEXT_ROWS, CONTEXT_COLUMNS = 3, 5
ROUGHLY = 0.1
"""How far a number may lie from one that is "about" it, as a share of that one."""
ROUNDING = 1e-9
LONG_SIDE = 1024
"""If both sides have more content words, a sentence of H meets only the region of T at the same relative
place. That keeps time linear."""
_BUCKETS = 1 << 12
_MOST_LINKS = SENTENCE_WORDS * 128
_COLUMNS = SENTENCE_WORDS * PASSAGE_SENTENCES
_FORWARD, _REVERSE = range(2)
_KNOWN_NAME = f.NAME | f.IN_WORDNET
_EMPTY = 1e9
"""Stands for the weight of a sentence without words, which is chosen last."""
_DISAGREEMENT = 0.9
"""Scales the appeal of a match that is negated or hedged on one side only."""

_CELL = np.dtype([("strength", "f8"), ("appeal", "f8"), ("relation", "i8")])
_LINK = np.dtype([("key", "i8"), ("weight", "f8"), ("next", "i4"), ("word", "i2"), ("is_phrase", "i2")])


def align(batch: Batch) -> Reading:
    """The batch's words, with their partners, and its sentences, with their passages."""
    reading = read(batch)
    most_sentences = (reading.sides[1:] - reading.sides[:-1]).max(initial=0)
    rows = (reading.sentences["end"] - reading.sentences["start"]).max()
    _align_pairs(
        *reading,
        *r.keys_of(batch),
        np.zeros(_BUCKETS, np.int32),
        np.empty(_MOST_LINKS, _LINK),
        np.empty((2, _COLUMNS, rows), _CELL),
        np.empty((most_sentences + 1, 2, rows)),
        np.empty(_COLUMNS, np.int64),
    )
    return reading


@kernel
def _align_pairs(
    sides: Ints,
    sentences: Records,
    words: Records,
    spans: Ints,
    keys: Records,
    heads: Ints,
    links: Records,
    grid: Records,
    best: Floats,
    columns: Ints,
) -> None:
    """The last five are scratch space. `best` holds, by sentence of T, each row's strength and appeal."""
    for side in range(0, len(sides) - 1, 2):
        t_first, h_first, h_end = sides[side], sides[side + 1], sides[side + 2]
        t_count, h_count = h_first - t_first, h_end - h_first
        if not h_count:
            continue
        t_words = sentences[h_first].start - sentences[t_first].start
        shorter = min(t_words, sentences[h_end - 1].end - sentences[h_first].start)
        width = t_count if shorter <= LONG_SIDE else min(t_count, 2 + t_count * LONG_SIDE // shorter)
        for number in range(h_first, h_end):
            claim = sentences[number]
            rows = claim.end - claim.start
            centre = t_count * (number - h_first) // h_count
            first = t_first + min(max(centre - width // 2, 0), t_count - width)
            if _align_copy(sentences, words, number, first, first + width) or not rows:
                continue
            size = _index_keys(words, claim.start, claim.end, spans, keys, heads, links)
            for place in range(width if width > 1 else 0):
                source = sentences[first + place]
                _clear(grid, 0, source.end - source.start, rows)
                _relate(words, source.start, source.end, spans, keys, heads, links, grid, _FORWARD, 0)
                _rate(words, claim.start, claim.end, source.start, source.end, grid, 0, best, place)
            _choose_passage(sentences, words, number, first, width, best)
            count = 0
            for place in range(claim.passage_size):
                source = sentences[claim.passage[place]]
                _clear(grid, count, count + source.end - source.start, rows)
                _relate(words, source.start, source.end, spans, keys, heads, links, grid, _FORWARD, count)
                count += source.end - source.start
            for link in range(1, size):
                heads[links[link].key % _BUCKETS] = 0
            count = 0
            for place in range(claim.passage_size):
                source = sentences[claim.passage[place]]
                size = _index_keys(words, source.start, source.end, spans, keys, heads, links)
                _relate(words, claim.start, claim.end, spans, keys, heads, links, grid, _REVERSE, count)
                for link in range(1, size):
                    heads[links[link].key % _BUCKETS] = 0
                _join_directions(words, claim.start, claim.end, source.start, source.end, grid, count)
                _rate(words, claim.start, claim.end, source.start, source.end, grid, count, best, place)
                for word in range(source.start, source.end):
                    columns[count] = word
                    count += 1
            _pick_partners(words, number, claim.start, rows, columns, count, grid, best)


@inner
def _align_copy(sentences: Records, words: Records, number: int, first: int, end: int) -> bool:
    """Aligns a sentence to its word-for-word copy, if these sentences of T hold one."""
    claim, found = sentences[number], False
    for place in range(first, end):
        source = sentences[place]
        if source.hash == claim.hash and source.end - source.start == claim.end - claim.start:
            found = True
            source.passage_size = claim.passage_size = 1
            claim.passage[0], claim.passage_marks, claim.is_copy = place, source.marks, True
            for row in range(claim.end - claim.start):
                word = words[claim.start + row]
                word.partner, word.relation = source.start + row, r.SAME_WORD
                word.credit = words[source.start + row].credit = 1.0
    return found


@inner
def _index_keys(
    words: Records, start: int, end: int, spans: Ints, keys: Records, heads: Ints, links: Records
) -> int:
    """Puts the keys that these words have in the hash table of `heads` and `links`. Returns its size."""
    size = 1
    for word in range(start, end):
        for is_phrase in range(1 + (words[word].phrase >= 0)):
            term = words[word].phrase if is_phrase else words[word].term
            for place in range(
                spans[term, r.START], min(spans[term, r.HAS_END], spans[term, r.START] + len(links) - size)
            ):
                key, link = keys[place], links[size]
                # The relation's strength is counted on the side that implies the key.
                strength = (
                    r.CLOSE if key.relation == r.SYNONYM else r.VARIANT if key.relation == r.SPELLING else 1.0
                )
                link.key, link.weight = key.key, key.weight / strength
                link.word, link.is_phrase, link.next = word - start, is_phrase, heads[key.key % _BUCKETS]
                heads[key.key % _BUCKETS] = size
                size += 1
    return size


@inner
def _clear(grid: Records, first: int, end: int, rows: int) -> None:
    for column in range(first, end):
        for row in range(rows):
            grid[_FORWARD, column, row].strength = grid[_REVERSE, column, row].strength = 0.0
            grid[_FORWARD, column, row].relation = grid[_REVERSE, column, row].relation = r.UNRELATED


@inner
def _relate(
    words: Records,
    start: int,
    end: int,
    spans: Ints,
    keys: Records,
    heads: Ints,
    links: Records,
    grid: Records,
    direction: int,
    first_column: int,
) -> None:
    """Notes how strongly, and by which relation, each of these words implies each of the indexed words."""
    for word in range(start, end):
        for is_phrase in range(1 + (words[word].phrase >= 0)):
            term = words[word].phrase if is_phrase else words[word].term
            for place in range(spans[term, r.START], spans[term, r.END]):
                key = keys[place]
                at = heads[key.key % _BUCKETS]
                while at:
                    link = links[at]
                    at = link.next
                    if link.key != key.key:
                        continue
                    strength, relation = key.weight * link.weight, key.relation
                    if is_phrase or link.is_phrase:
                        strength *= PHRASE_WEIGHT if relation <= r.MORE_SPECIFIC else 0.0
                        relation = r.PHRASE
                    column, row = (link.word, word - start) if direction else (word - start, link.word)
                    cell = grid[direction, first_column + column, row]
                    if strength > cell.strength:
                        cell.strength, cell.relation = strength, relation


@inner
def _join_directions(
    words: Records, h_start: int, h_end: int, t_start: int, t_end: int, grid: Records, first_column: int
) -> None:
    """Adds acronyms, bounds and reversed relations, and credits each word of T with its best cover."""
    for source in range(t_start, t_end):
        column = first_column + source - t_start
        for word in range(h_start, h_end):
            cell, reverse = grid[_FORWARD, column, word - h_start], grid[_REVERSE, column, word - h_start]
            ours, theirs = words[word], words[source]
            if cell.strength < PHRASE_WEIGHT and (
                (ours.acronym and _helps_spell(words, source, t_start, t_end, ours.acronym))
                or (theirs.acronym and _helps_spell(words, word, h_start, h_end, theirs.acronym))
            ):
                cell.strength = reverse.strength = PHRASE_WEIGHT
                cell.relation = reverse.relation = r.ACRONYM
            if not np.isnan(theirs.value - ours.value) and not (ours.flags ^ theirs.flags) & f.ORDINAL:
                _compare_amounts(words, word, source, grid, column, word - h_start)
            if cell.relation == r.SPELLING and ours.flags & theirs.flags & _KNOWN_NAME == _KNOWN_NAME:
                cell.strength = reverse.strength = 0.0  # Austria is no way to spell Australia.
            if (ours.flags ^ theirs.flags) & (f.RISE | f.FALL) == f.RISE | f.FALL:
                cell.strength, cell.relation = r.OPPOSED, r.ANTONYM
            elif ours.flags & theirs.flags & (f.RISE | f.FALL) and cell.strength < r.LOOSE:
                cell.strength = reverse.strength = r.LOOSE
                cell.relation = reverse.relation = r.SIMILAR
            if reverse.relation == r.ANTONYM and reverse.strength > cell.strength:
                cell.strength, cell.relation = reverse.strength, r.ANTONYM
            if cell.relation != r.ANTONYM:
                theirs.credit = max(theirs.credit, reverse.strength, REVERSED_WEIGHT * cell.strength)
                if REVERSED_WEIGHT * reverse.strength > cell.strength:
                    cell.strength, cell.relation = REVERSED_WEIGHT * reverse.strength, r.MORE_GENERAL


@inner
def _helps_spell(words: Records, word: int, start: int, end: int, acronym: int) -> bool:
    """Whether the word is in a run of capitalised words whose initials are the acronym."""
    for first in range(max(start, word - LONGEST_ACRONYM + 1), word + 1):
        code = 0
        for last in range(first, min(end, first + LONGEST_ACRONYM)):
            is_apart = (
                words[last].token - words[last - 1].token > 2 or words[last].flags & f.AFTER_PUNCTUATION
            )
            if not words[last].initial or (last > first and is_apart):
                break
            code = code << LETTER_BITS | words[last].initial
            if code == acronym and last >= word:
                return True
    return False


@inner
def _compare_amounts(words: Records, word: int, source: int, grid: Records, column: int, row: int) -> None:
    """Matches two numbers by their bounds and units: "over 2 km" by "2,500 metres"."""
    ours, theirs, cell = words[word], words[source], grid[_FORWARD, column, row]
    is_convertible = ours.dimension != 0 and ours.dimension == theirs.dimension
    if not _is_within(theirs.value, theirs.bound, ours.value, ours.bound):
        if ours.bound or theirs.bound >= lists.LESS_THAN:
            cell.strength = grid[_REVERSE, column, row].strength = 0.0
        return
    same_unit = is_convertible or ours.unit == theirs.unit
    if min(ours.unit, theirs.unit) != NOWHERE:
        column, row = column + theirs.unit - source, row + ours.unit - word
        unit = grid[_FORWARD, column, row]
        same_unit |= unit.strength >= MATCH_CREDIT
        if is_convertible and unit.relation != r.SAME_WORD:
            unit.strength = grid[_REVERSE, column, row].strength = r.CLOSE
            unit.relation = grid[_REVERSE, column, row].relation = r.AMOUNT
    if same_unit and not cell.strength:
        cell.strength, cell.relation = r.CLOSE, r.AMOUNT


@inner
def _is_within(value: float, bound: int, limit: float, claimed: int) -> bool:
    """Whether a number of T with its bound meets what H claims of it: 135 is "more than" 100."""
    if claimed == lists.EXACT and bound >= lists.LESS_THAN:
        return False
    if claimed <= lists.ABOUT:
        return abs(value - limit) <= (ROUGHLY if claimed else ROUNDING) * abs(limit)
    is_lower_limit = claimed <= lists.AT_LEAST
    if bound > lists.ABOUT and (bound <= lists.AT_LEAST) != is_lower_limit:
        return False
    if value == limit:
        return bound != lists.EXACT or claimed == lists.AT_LEAST or claimed == lists.AT_MOST
    return (value > limit) == is_lower_limit


@inner
def _rate(
    words: Records,
    h_start: int,
    h_end: int,
    t_start: int,
    t_end: int,
    grid: Records,
    first_column: int,
    best: Floats,
    place: int,
) -> None:
    """A match's appeal is its strength, raised where the words around it match too."""
    rows, end_column = h_end - h_start, first_column + t_end - t_start
    for row in range(rows):
        best[place, 0, row] = best[place, 1, row] = 0.0
        for column in range(first_column, end_column):
            cell = grid[_FORWARD, column, row]
            cell.appeal = 0.0
            if cell.strength == 0:
                continue
            context = 0.0
            for near in range(
                max(column - CONTEXT_COLUMNS, first_column), min(column + CONTEXT_COLUMNS + 1, end_column)
            ):
                for near_row in range(max(row - CONTEXT_ROWS, 0), min(row + CONTEXT_ROWS + 1, rows)):
                    strength = grid[_FORWARD, near, near_row].strength
                    if strength and near_row != row and near != column:
                        in_order = 1.0 if (near_row < row) == (near < column) else 0.5
                        context += in_order * strength / (abs(near_row - row) + abs(near - column))
            ours, theirs = words[h_start + row], words[t_start + column - first_column]
            strength = cell.strength * (ANTONYM_APPEAL if cell.relation == r.ANTONYM else 1.0)
            agrees = (ours.negation < 0) == (theirs.negation < 0) and (ours.hedge < 0) == (theirs.hedge < 0)
            cell.appeal = strength * (1 + CONTEXT_APPEAL * context) * (1.0 if agrees else _DISAGREEMENT)
            best[place, 0, row] = max(best[place, 0, row], strength)
            best[place, 1, row] = max(best[place, 1, row], cell.appeal)


@inner
def _choose_passage(
    sentences: Records, words: Records, number: int, first: int, width: int, best: Floats
) -> None:
    """Takes the sentence that appeals most, then those that match most of what is still unmatched.

    Ties go to the sentence of least weight, so that the order of sentences does not matter.
    """
    claim, held = sentences[number], len(best) - 1
    for row in range(claim.end - claim.start):
        best[held, 0, row] = 0.0
    for size in range(min(PASSAGE_SENTENCES, width)):
        chosen, greatest, lightest = NOWHERE if width > 1 else 0, 0.0, np.inf
        for place in range(width if width > 1 else 0):
            gain = shared = 0.0
            for row in range(claim.end - claim.start):
                strength, so_far = best[place, 0, row], best[held, 0, row]
                shared += words[claim.start + row].weight * (strength == 1)
                is_first_match = so_far < MATCH_CREDIT and strength >= JOINING_STRENGTH
                if not size or is_first_match or so_far < strength == 1:
                    gain += words[claim.start + row].weight * (best[place, 1, row] - best[held, 0, row])
            is_near = not size or width <= SHORT_TEXT or abs(first + place - claim.passage[0]) <= NEARBY
            if gain >= greatest and (gain or not size) and (is_near or shared >= DISTANT_WEIGHT):
                weight = 0.0 if sentences[first + place].end > sentences[first + place].start else _EMPTY
                for word in range(sentences[first + place].start, sentences[first + place].end):
                    weight += words[word].weight
                if gain > greatest or weight < lightest:
                    chosen, greatest, lightest = place, gain, weight
        if chosen == NOWHERE:
            break
        for row in range(claim.end - claim.start):
            best[held, 0, row] = max(best[held, 0, row], best[chosen, 0, row])
        claim.passage[size], claim.passage_size = first + chosen, size + 1
        claim.passage_marks |= sentences[first + chosen].marks
        sentences[first + chosen].passage_size = 1


@inner
def _pick_partners(
    words: Records, number: int, start: int, rows: int, columns: Ints, count: int, grid: Records, best: Floats
) -> None:
    """One to one and greedy: the word with the most appealing match chooses first."""
    for row in range(rows):
        best[0, 0, row] = 0.0
        for column in range(count):
            best[0, 0, row] = max(best[0, 0, row], grid[_FORWARD, column, row].appeal)
    for _ in range(rows):
        row = 0
        for other in range(rows):
            if best[0, 0, other] > best[0, 0, row]:
                row = other
        word, greatest, best[0, 0, row] = words[start + row], 0.0, -1.0
        for column in range(count):
            cell, share = grid[_FORWARD, column, row], 1.0
            if words[columns[column]].taken_by == number and not r.PHRASE <= cell.relation <= r.ACRONYM:
                share = SHARED_WEIGHT if cell.relation < r.MORE_GENERAL else 0.0
            if share * cell.appeal > greatest:
                greatest, word.partner, word.relation = share * cell.appeal, columns[column], cell.relation
                word.credit = min(share * cell.strength, 1.0)
                if cell.relation == r.ANTONYM:  # "Not open" says much the same as "closed".
                    word.credit = r.LOOSE * ((word.negation < 0) != (words[word.partner].negation < 0))
        if greatest:
            words[word.partner].taken_by = number
