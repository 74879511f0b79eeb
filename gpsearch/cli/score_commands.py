"""The commands that run rules on data: score, predict and ablate."""

from argparse import Namespace
from collections import Counter

import gpsearch
from gpsearch.cli import options
from gpsearch.cli.console import say, show
from gpsearch.cli.parsing import Parser
from gpsearch.errors import InputError


def add_commands(parser: Parser) -> None:
    command = parser.add_command(
        "score",
        score,
        "rte3_test.xml --rule results/first --rule dirrel-4 --by task",
        "test.csv --rule cosine --train train.csv --json",
    )
    command.add_argument("data", metavar="DATA", help=options.DATA)
    command.add_argument("--rule", action="append", default=[], help=f"{options.RULE}; repeatable")
    command.add_argument("--by", metavar="COLUMN", help="break the scores down by this column, such as task")
    options.add_json(command)
    options.add_training(command)

    command = parser.add_command(
        "predict",
        predict,
        "results/first new.csv -o labels.csv",
        "dirrel-3 RTE6_TESTSET --submission run1.xml",
    )
    command.add_argument("rule", metavar="RULE", help=options.RULE)
    command.add_argument("data", metavar="DATA", help=options.DATA)
    command.add_argument("-o", "--output", metavar="OUT.csv", help="gets id,prediction,margin")
    command.add_argument("--submission", metavar="FILE", help="the answer file for an RTE-6 or RTE-7 folder")
    options.add_training(command)

    command = parser.add_command("ablate", ablate, "rte3_test.xml --rule results/first")
    command.add_argument("data", metavar="PAIRS", help=options.PAIRS)
    command.add_argument("--rule", help=f"{options.RULE} (default: dirrel-4, as in its paper)")
    options.add_json(command)
    options.add_training(command)


def score(arguments: Namespace) -> None:
    """Score rules side by side on labelled data.

    With no --rule it scores the three dirrel conditions, and with --train cosine too.
    """
    scores = gpsearch.score(
        arguments.data,
        arguments.rule,
        train=arguments.train,
        ways=arguments.ways,
        by=arguments.by,
        **options.data_keywords(arguments),
    )
    show(scores, arguments.json)


def predict(arguments: Namespace) -> None:
    """Label every pair of a file, keeping ids and order."""
    outputs = list(filter(None, (arguments.output, arguments.submission)))
    if not outputs:
        raise InputError(
            "Name the file to write with -o OUT.csv, or with --submission FILE for RTE-6 or RTE-7."
        )
    found = gpsearch.predict(
        options.rule_of(arguments, *outputs),
        arguments.data,
        arguments.output,
        submission=arguments.submission,
        ways=arguments.ways,
        **options.data_keywords(arguments),
    )
    counts = ", ".join(f"{count:,} {label}" for label, count in Counter(found.labels).most_common())
    say(f"Wrote {' and '.join(outputs)}: {counts}.")


def ablate(arguments: Namespace) -> None:
    """Score a rule without WordNet, then without the tagger too."""
    rule = options.rule_of(arguments)
    ablation = gpsearch.ablate(arguments.data, rule, ways=arguments.ways, **options.data_keywords(arguments))
    show(ablation, arguments.json)
