"""Inputs for timing the feature stage, and the plain NLTK implementation as a whole process.

python -m benchmarks.features generate rte 100000 pairs.tsv
python -m benchmarks.features baseline pairs.tsv table.csv
"""

import argparse
import csv
import os
import random
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path

from gpsearch.features.catalogue import PAPER_FEATURES
from gpsearch.features.text.cleaning import clean_sides
from gpsearch.features.text.words import STOP_WORDS
from gpsearch.pairs import Pairs

SHARED = Path(os.environ.get("GPSEARCH_SHARED", Path(__file__).parents[2] / "shared"))
SOURCES = {
    "rte": ("rte/rte1_dev.xml", "rte/rte2_dev.xml", "rte/rte3_dev.xml"),
    "short": ("sick/SICK_train.txt",),
}
REPLACED_SHARE = 0.3
_WORD = re.compile(r"([A-Za-z]{3,}|[0-9]+)")


def generate_pairs(length: str, count: int, seed: int = 0) -> Pairs:
    """Distinct pairs of `rte` or `short` length, whose vocabulary grows as that of real text does.

    Each is a training pair in which some content words are replaced, alike on both sides, by words drawn
    from English by their frequency, and some numbers by other numbers.
    """
    rows = list(islice(_distinct_rows(length, random.Random(seed)), count))
    texts, hypotheses, labels = map(list, zip(*rows, strict=True))
    return Pairs([str(number) for number in range(count)], texts, hypotheses, labels)


def write_pairs(pairs: Pairs, path: Path) -> None:
    rows = zip(pairs.ids, pairs.texts, pairs.hypotheses, pairs.labels, strict=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t").writerows([("id", "premise", "hypothesis", "label"), *rows])


def run_baseline(pairs_path: Path, table_path: Path) -> None:
    """The papers' five features of a file from `write_pairs`, through NLTK's reader with per-word caches."""
    import nltk

    from tests.features import reference

    nltk.data.path.append(str(SHARED.resolve() / "nltk_data"))
    with pairs_path.open(encoding="utf-8", newline="") as source, table_path.open("w", newline="") as target:
        writer = csv.writer(target)
        writer.writerow(["id", "label", *PAPER_FEATURES])
        rows = list(csv.DictReader(source, delimiter="\t"))
        sides = clean_sides([row["premise"] for row in rows], [row["hypothesis"] for row in rows])
        for row, text, hypothesis in zip(rows, sides[::2], sides[1::2], strict=True):
            found = reference.features(text, hypothesis, log_weights=False)
            writer.writerow([row["id"], row["label"], *(f"{found[name]:.6f}" for name in PAPER_FEATURES)])


def _distinct_rows(length: str, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    templates = list(_templates(length))
    new_words = _english_words(rng)
    seen = set()
    while True:
        sides, words, label = rng.choice(templates)
        changes = {word: _like(word, next(new_words), rng) for word in words if rng.random() < REPLACED_SHARE}
        pair = text, hypothesis = tuple("".join(map(changes.get, side, side, strict=True)) for side in sides)
        if pair not in seen:
            seen.add(pair)
            yield text, hypothesis, label


def _templates(length: str) -> Iterator[tuple[list[list[str]], list[str], str]]:
    """Each training pair's sides in pieces, the pieces that may be replaced, and its label."""
    from gpsearch.sources import read_data

    for name in SOURCES[length]:
        pairs = read_data(SHARED / "data" / name)
        for text, hypothesis, label in zip(pairs.texts, pairs.hypotheses, pairs.labels, strict=True):
            sides = [_WORD.split(" ".join(side.split())) for side in (text, hypothesis)]
            words = {word for side in sides for word in side[1::2] if word.lower() not in STOP_WORDS}
            yield sides, sorted(words), label


def _english_words(rng: random.Random) -> Iterator[str]:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en")
    words = [word for word in frequencies if word.isalpha() and word not in STOP_WORDS]
    cumulative = list(accumulate(frequencies[word] for word in words))
    while True:
        yield from rng.choices(words, cum_weights=cumulative, k=10_000)


def _like(word: str, new_word: str, rng: random.Random) -> str:
    if word.isdigit():
        return word[:-2] + "".join(rng.choices("0123456789", k=len(word[-2:])))
    return new_word.capitalize() if word[0].isupper() else new_word


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    generate = commands.add_parser("generate", help="write distinct pairs as TSV")
    generate.add_argument("length", choices=SOURCES)
    generate.add_argument("count", type=int)
    generate.add_argument("pairs", type=Path)
    baseline = commands.add_parser("baseline", help="compute the papers' features with plain NLTK")
    baseline.add_argument("pairs", type=Path)
    baseline.add_argument("table", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "generate":
        write_pairs(generate_pairs(arguments.length, arguments.count), arguments.pairs)
    else:
        run_baseline(arguments.pairs, arguments.table)


if __name__ == "__main__":
    main()
