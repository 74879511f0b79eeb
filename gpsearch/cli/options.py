"""Options that several commands share."""

from argparse import Namespace
from dataclasses import asdict, fields
from typing import Any, TypedDict

import gpsearch
from gpsearch.cli.parsing import Parser
from gpsearch.features.catalogue import PLAIN
from gpsearch.features.nli.model import PRECISIONS, SUGGESTED
from gpsearch.features.settings import DEFAULT_SETTINGS, TAGGERS, FeatureSettings, WordWeights
from gpsearch.pairs.options import ReadOptions, parse_labels
from gpsearch.parallel.workers import ALL_CORES

DATA = "a pair file, a feature table, an RTE-6/7 folder, or a corpus name such as rte3-dev"
PAIRS = "a pair file, an RTE-6/7 folder, or a corpus name such as rte3-dev"
RULE = (
    "general, general-nli, a run folder, RUN@SIZE from its front, a rule.json, dirrel-2, dirrel-3, "
    "dirrel-4, cosine, cosine-log, or a formula"
)


class DataKeywords(TypedDict):
    """What every function of the API that reads data takes."""

    settings: FeatureSettings | None
    options: ReadOptions
    jobs: int


def add_data_options(parser: Parser) -> None:
    add_jobs(parser)
    add_reading_options(parser)
    add = parser.add_section("feature settings (a rule that records its own keeps them)")
    weights = ",".join(f"{name}={weight:g}" for name, weight in asdict(DEFAULT_SETTINGS.weights).items())
    add("--tagger", help=f"{', '.join(TAGGERS)} (default: {DEFAULT_SETTINGS.tagger})")
    add("--wordnet", metavar="FILE", help="from compile-wordnet, or none (default: WordNet 3.0)")
    add("--word-weights", dest="weights", metavar="NAME=W,...", help=f"default: {weights}")
    add("--frequencies", metavar="FILE", help="a plain-text corpus (default: wordfreq's counts)")
    add("--model", metavar="NAME_OR_FOLDER", help=f"such as {SUGGESTED}: adds an NLI model's columns")
    add(
        "--model-precision",
        metavar="TYPE",
        help=f"{', '.join(PRECISIONS)} (default: {DEFAULT_SETTINGS.model_precision})",
    )


def add_reading_options(parser: Parser) -> None:
    add = parser.add_section("reading files")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: utf-8)")
    add("--labels", metavar="MAP", help="what labels mean, as in 1=entailment,0=not_entailment")
    for role in ("text", "hypothesis", "label", "id"):
        add(f"--{role}-column", metavar="NAME", help=f"the name or number of the column of each {role}")
    add("--no-header", action="store_true", help="the first row is data; give columns by number, from 1")
    add("--multiline", action="store_true", help="trust quoted cells whose lines look like whole rows")


def add_jobs(parser: Parser) -> None:
    parser.add_argument(
        "--jobs", type=int, default=ALL_CORES, metavar="N", help="cores to use (default: all)"
    )


def add_scheduler(parser: Parser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, with figures as fractions")


def add_details(parser: Parser, meaning: str) -> None:
    parser.add_argument("--details", action="store_true", help=meaning)


def add_ways(parser: Parser) -> None:
    parser.add_argument(
        "--ways", type=int, choices=(2, 3), help="2 folds contradiction and unknown into not_entailment"
    )


def add_features(parser: Parser, default: str = PLAIN) -> None:
    parser.add_argument(
        "--features",
        default=default,
        metavar="plain|all|paper|NAME,-NAME",
        help=f"as in plain,-length_t,my_column; see 'gpsearch features --list' (default: {default})",
    )


def add_training(parser: Parser, use: str = "fit cosine and cosine-log on") -> None:
    """For the commands that take a rule, which may be a cosine that has yet to be fitted."""
    parser.add_argument("--train", metavar="DATA", help=f"labelled data to {use}")
    add_ways(parser)
    add_data_options(parser)


def read_options(arguments: Namespace) -> ReadOptions:
    given = {it.name: getattr(arguments, it.name) for it in fields(ReadOptions) if it.name in arguments}
    given["labels"] = parse_labels(arguments.labels) if arguments.labels else None
    return ReadOptions(**given)


def data_keywords(arguments: Namespace) -> DataKeywords:
    given = {it.name: value for it in fields(FeatureSettings) if (value := getattr(arguments, it.name))}
    if "weights" in given:
        given["weights"] = WordWeights.parse(given["weights"])
    settings = FeatureSettings(**given) if given else None
    return {"settings": settings, "options": read_options(arguments), "jobs": arguments.jobs}


def rule_of(arguments: Namespace, *outputs: str | None) -> Any:
    [rule] = rules_of(arguments, [arguments.rule], *outputs)
    return rule


def rules_of(arguments: Namespace, sources: list[Any], *outputs: str | None) -> list[Any]:
    """The rules as the API takes them: a cosine is fitted here on --train, which no output may replace."""
    if arguments.train is None:
        return sources
    from gpsearch.api.outputs import prepare_output
    from gpsearch.api.rules import is_cosine, warn_of_idle_training

    for output in filter(None, outputs):
        prepare_output(output, arguments.train)
    warn_of_idle_training(sources, arguments.train)
    keywords = {"train": arguments.train, "ways": arguments.ways, **data_keywords(arguments)}
    return [gpsearch.load_rule(source, **keywords) if is_cosine(source) else source for source in sources]
