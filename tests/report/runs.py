"""Small runs, built by hand."""

import xml.etree.ElementTree as ET
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np

from gpsearch.features.hashes import hash_pairs
from gpsearch.report.page import render_report
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import size
from gpsearch.search.outcome import Estimate, FrontRule, Moment, Outcome, Summary
from gpsearch.search.settings import SearchSettings
from gpsearch.table import PAIR_HASH, Table

YES, NO = "entailment", "not_entailment"


def table_of(labels, ids=None, **columns):
    return Table(
        ids=np.array(ids or [f"p{row}" for row in range(len(labels))], dtype=object),
        labels=np.array(labels, dtype=object),
        names=tuple(columns),
        values=np.column_stack(list(columns.values())).astype(float),
    )


def hashed(table, pairs):
    """The table, as if it had been computed from these pairs."""
    return replace(
        table, meta={PAIR_HASH: np.array(hash_pairs(pairs.texts, pairs.hypotheses)[1], dtype=object)}
    )


def random_table(rows=60, names=("a", "b", "c"), labels=(YES, NO)):
    random = np.random.default_rng(1)
    return table_of(random.choice(labels, rows).tolist(), **{name: random.random(rows) for name in names})


def outcome_of(table, chosen, *others):
    rules = sorted(map(parse_rule, (chosen, *others)), key=size)
    return Outcome(
        rule=parse_rule(chosen),
        front=tuple(FrontRule(rule, size(rule), 0.7 + n / 50, 0.6 + n / 100) for n, rule in enumerate(rules)),
        estimate=Estimate(accuracy=0.612, low=0.578, high=0.645, quality=0.433, majority=0.515, pairs=800),
        history=(Moment(1, 10, 1000, 0.66, None), Moment(2, 20, 2000, 0.62, 0.23)),
        summary=Summary(SearchSettings(seed=7), table.names, len(table), 20, 2000, 9.3, 60, 2, 0.1, True),
    )


class _Tree(HTMLParser):
    """Enough of a browser's parser for the report, whose table cells and rows have no end tags."""

    def __init__(self):
        super().__init__()
        self.open = [ET.Element("document")]

    def handle_starttag(self, tag, attributes):
        ended = {"td": ("td", "th"), "th": ("td", "th"), "tr": ("td", "th", "tr")}.get(tag, ())
        while self.open[-1].tag in ended:
            self.open.pop()
        element = ET.SubElement(self.open[-1], tag, {name: value or "" for name, value in attributes})
        if tag not in ("meta", "br"):
            self.open.append(element)

    def handle_endtag(self, tag):
        while self.open.pop().tag != tag:
            pass

    def handle_data(self, data):
        ET.SubElement(self.open[-1], "data").text = data


def parsed(html):
    tree = _Tree()
    tree.feed(html)
    return tree.open[0]


def page_of(outcome, train, test=(), pairs=None, name="results/first"):
    tests = [test] if isinstance(test, Table) else test
    return parsed(render_report(outcome, train, tests, pairs, name).html)


def part(page, element_id):
    return page.find(f".//*[@id='{element_id}']")


def words(element):
    return " ".join(" ".join(element.itertext()).split())
