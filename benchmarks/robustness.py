"""How many verdicts change when the same pairs are typed another way."""

import html
import re
import textwrap
from dataclasses import replace

import numpy as np

import gpsearch
from benchmarks.accuracy.corpora import read_pairs
from benchmarks.section import at_most, markdown_table

TITLE = "How a text is typed"
CORPORA = ("rte1", "rte2", "rte3")
MARKUP_LIMIT, CASE_LIMIT = 0.5, 4
_LONG_WORD = re.compile(r"(?<!\S)[A-Za-z]{5,}(?!\S)")
_BRACKETS = {"(": " -LRB- ", ")": " -RRB- "}


def _first_word(template):
    return lambda text: _LONG_WORD.sub(template, text, count=1)


def _tokenised(text):
    text = re.sub(r"(n't\b|'s\b|[,;:?!](?= |$)|\.$)", r" \1", text)
    return " ".join(re.sub("[()]", lambda bracket: _BRACKETS[bracket[0]], text).split())


MARKUP = {
    "Numbered list": "1. {}".format,
    "Bullet": "- {}".format,
    "Citation mark": "{}[1]".format,
    "Citation inside": _first_word(r"\g<0> [2, 3]"),
    "HTML": lambda text: "<p>" + _first_word(r"<b>\g<0></b>")(html.escape(text)) + "</p>",
    "Markdown": lambda text: "## " + _first_word(r"**\g<0>**")(text),
    "Markdown link": _first_word(r"[\g<0>](https://example.com/a_b)"),
    "URL": "{} https://example.com/news/a1".format,
    "Emoji": "{} 👍🏽❤️".format,
    "Invisible characters": lambda text: "\ufeff" + text.replace("e", "e\u200b").replace(" ", "\xa0"),
    "Curly quotes and dashes": lambda text: text.replace("'", "’").replace('"', "”").replace("-", "–"),
    "Accents": lambda text: text.replace("e", "é"),
    "No apostrophe in n't": lambda text: text.replace("n't", "nt"),
    "Money in words": lambda text: re.sub(r"(?<!\S)\$([0-9.]+ [mb]illion)", r"\1 dollars", text),
    "Tokenised": _tokenised,
    "Wrapped lines": lambda text: textwrap.fill(text, 72, break_on_hyphens=False),
}
CASES = {"lower case": str.lower, "UPPER CASE": str.upper, "Title Case": str.title}
SIDES = {"hypothesis": ("hypotheses",), "text": ("texts",), "both": ("texts", "hypotheses")}


def flips(pairs, verdicts):
    """For each way of typing and each of `SIDES`, how many of the `verdicts(pairs)` change."""
    plain = verdicts(pairs)

    def changed(retype, sides):
        typed = replace(pairs, **{side: list(map(retype, getattr(pairs, side))) for side in sides})
        return int(np.sum(verdicts(typed) != plain))

    return {
        kind: [changed(retype, sides) for sides in SIDES.values()]
        for kind, retype in (MARKUP | CASES).items()
    }


def measure(quick):
    counts, total = [], 0
    for name in CORPORA[-1:] if quick else CORPORA:
        pairs = read_pairs(name, "train")
        rule = gpsearch.evolve(pairs, generations=10 if quick else None).rule
        counts.append(flips(pairs, lambda typed, rule=rule: gpsearch.predict(rule, typed).labels))
        total += len(pairs)
    percent = {kind: (100 * np.sum([one[kind] for one in counts], 0) / total).tolist() for kind in counts[0]}
    return {"pairs": total, "percent": percent}


def checks(figures):
    for name, kinds, limit in (("markup", MARKUP, MARKUP_LIMIT), ("case", CASES, CASE_LIMIT)):
        worst = max(max(figures["percent"][kind]) for kind in kinds)
        yield at_most(f"Verdicts changed by the worst kind of {name}", worst, limit, "%")


def describe(figures):
    rows = [[kind, *(f"{share:.2f}" for share in shares)] for kind, shares in figures["percent"].items()]
    return f"""{markdown_table(["Typed with", "In the hypothesis", "In the text", "In both"], rows)}

- Each is the percentage of {figures["pairs"]:,} RTE training pairs whose verdict changes, under the rule that
  `evolve` finds for their corpus with default settings."""
