"""Small made-up data whose right answers are plain from how it is built."""

import csv
from itertools import product

import numpy as np

ANIMALS = {"terrier": "dog", "pony": "horse", "sparrow": "bird", "salmon": "fish"}
ACTIONS = [
    "chased the postman",
    "crossed the river",
    "watched the farmer",
    "found the basket",
    "ate the bread",
]
UNRELATED = ["Inflation worries bankers.", "Parliament passed a budget.", "Prices fell sharply."]

QUICK = {"generations": 12, "islands": 2}
QUICK_OPTIONS = ["--generations", "12", "--islands", "2", "--jobs", "1"]


def pair_rows(three_way=False):
    """Hypotheses repeat the text, deny it (three-way only), or have nothing to do with it."""
    rows = []
    for animal, action, unrelated in product(ANIMALS, ACTIONS, UNRELATED):
        text = f"Yesterday morning a hungry little {animal} {action} near village number {len(rows)}."
        kinds = {
            "entailment": f"A {animal} {action}.",
            "unknown" if three_way else "not_entailment": unrelated,
        }
        if three_way:
            kinds["contradiction"] = f"No {animal} {action}."
        for label, hypothesis in kinds.items():
            number = len(rows)
            rows.append(
                {
                    "id": f"{number:03}",
                    "text": text,
                    "hypothesis": hypothesis,
                    "label": label,
                    "task": animal,
                    "hint": 1000 * (label == "entailment") + number,
                }
            )
    return rows


def planted_columns(seed, rows=300):
    """Entailment is exactly `a > b`."""
    a, b, noise = np.random.default_rng(seed).random((3, rows)).round(4)
    return {"a": a, "b": b, "noise": noise, "label": np.where(a > b, "entailment", "not_entailment")}


def write_rows(path, rows, encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_planted(path, seed):
    columns = planted_columns(seed)
    return write_rows(
        path, [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    )


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))
