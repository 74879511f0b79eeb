"""Short commands, beside the imports that their users already wait for."""

import sys

from benchmarks.inputs import RTE3_DEV
from benchmarks.processes import gpsearch, seconds
from benchmarks.section import at_most, markdown_table

TITLE = "Start-up"
PAIR = ("A terrier chased the postman.", "A dog chased someone.")
RICH_RULE = "cover_h + similarity + rel_h + cos_syn > 2"
"""Needs every family of features, and the word vectors."""
COMMANDS = {
    "`import numpy`": [sys.executable, "-c", "import numpy"],
    "`import nltk`": [sys.executable, "-c", "import nltk"],
    "`gpsearch --help`": gpsearch("--help"),
    "`explain`, one pair": gpsearch("explain", RICH_RULE, *PAIR),
    "`score`, 800 pairs": gpsearch("score", RTE3_DEV, "--rule", RICH_RULE),
}
TARGETS = {
    "`gpsearch --help`": (3, "`import numpy`"),
    "`explain`, one pair": (2, "`import nltk`"),
    "`score`, 800 pairs": (2, "`import nltk`"),
}


def measure(quick):
    repeats = 1 if quick else 5
    return {"repeats": repeats, "seconds": {name: seconds(one, repeats) for name, one in COMMANDS.items()}}


def checks(figures):
    for name, (target, peer) in TARGETS.items():
        yield at_most(name, figures["seconds"][name] / figures["seconds"][peer], target, f"x {peer}")


def describe(figures):
    rows = [[name, f"{value:.3f}"] for name, value in figures["seconds"].items()]
    return f"""{markdown_table(["", "Seconds"], rows)}

- Each is the median wall time of {figures["repeats"]} processes. The rule, `{RICH_RULE}`, needs every
  family of features, and the word vectors.
- NLTK imports SciPy and scikit-learn where they are installed, as they always are beside gpsearch."""
