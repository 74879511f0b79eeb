"""The commands that run rules on data: score, predict and ablate."""

from argparse import Namespace
from collections import Counter

import gpsearch
from gpsearch.cli import options
from gpsearch.cli.console import say, show, show_json
from gpsearch.cli.parsing import Parser
from gpsearch.errors import InputError


def add_commands(parser: Parser) -> None:
    command = parser.add_command(
        "score",
        score,
        "rte3_test.xml --rule results/first --rule dirrel-4 --by task",
        "a.csv b.csv --rule general --rule results/first --to latex",
        "test.csv --train train.csv --json",
    )
    command.add_argument("data", nargs="+", metavar="DATA", help=options.DATA)
    command.add_argument("--rule", action="append", default=[], help=f"{options.RULE}; repeatable")
    command.add_argument("--by", metavar="COLUMN", help="break the scores down by this column, such as task")
    command.add_argument(
        "--to", choices=("text", "markdown", "latex", "csv"), default="text", help="the table's format"
    )
    options.add_details(command, "also print the confusion matrices and every test")
    options.add_json(command)
    options.add_training(command, "retune the dirrel conditions on, and to fit the cosines on")

    command = parser.add_command(
        "predict",
        predict,
        "results/first new.csv -o labels.csv",
        "general new.csv -o labels.csv --unsure 0.8 --fallback general-nli",
        "dirrel-3 RTE6_TESTSET --submission run1.xml",
    )
    command.add_argument("rule", metavar="RULE", help=options.RULE)
    command.add_argument("data", metavar="DATA", help=options.DATA)
    command.add_argument("-o", "--output", metavar="OUT.csv", help="gets id,prediction,margin,probability")
    command.add_argument(
        "--unsure", type=float, metavar="P", help="answer 'unsure' where the label's chance is below P"
    )
    command.add_argument("--fallback", metavar="RULE", help="let this rule decide the unsure rows")
    command.add_argument("--submission", metavar="FILE", help="the answer file for an RTE-6 or RTE-7 folder")
    options.add_training(command)

    command = parser.add_command("ablate", ablate, "rte3_test.xml --rule results/first")
    command.add_argument("data", metavar="PAIRS", help=options.PAIRS)
    command.add_argument("--rule", help=f"{options.RULE} (default: dirrel-4, as in its paper)")
    options.add_json(command)
    options.add_training(command)


def score(arguments: Namespace) -> None:
    """Score rules side by side on labelled data.

    With no --rule it scores the three dirrel conditions. --train adds each of those retuned, and cosine.
    """
    if arguments.json and arguments.to != "text":
        raise InputError("Choose either --json or --to.")
    scores = gpsearch.score(
        [*map(str, arguments.data)],
        arguments.rule,
        train=arguments.train,
        ways=arguments.ways,
        by=arguments.by,
        **options.data_keywords(arguments),
    )
    if not arguments.json:
        print(gpsearch.format_scores(scores, arguments.to, details=arguments.details))
    elif len(scores) == 1:
        show_json(scores[0].to_json())
    else:
        show_json([{"data": each.source, **each.to_json()} for each in scores])


def predict(arguments: Namespace) -> None:
    """Label every row of a file, keeping ids and order.

    The margin says how far a row is from the rule's threshold, and the probability is its chance of
    entailment. A typed rule has no probability until it is retuned.
    """
    from gpsearch.labels import ENTAILMENT

    outputs = list(filter(None, (arguments.output, arguments.submission)))
    if not outputs:
        raise InputError(
            "Name the file to write with -o OUT.csv, or with --submission FILE for RTE-6 or RTE-7."
        )
    rule, fallback = options.rules_of(arguments, [arguments.rule, arguments.fallback], *outputs)
    found = gpsearch.predict(
        rule,
        arguments.data,
        arguments.output,
        unsure=arguments.unsure,
        fallback=fallback,
        submission=arguments.submission,
        ways=arguments.ways,
        **options.data_keywords(arguments),
    )
    counts = ", ".join(
        f"{count:,} {label if label.isidentifier() else repr(label)}"
        for label, count in Counter(found.labels).most_common()
    )
    say(f"Wrote {' and '.join(outputs)}: {counts}.")
    if fallback is not None:
        say(f"The fallback decided {found.unsure.sum():,} of the {len(found.ids):,} rows.")
    if found.positive_label != ENTAILMENT:
        say(f"The margin and the probability are those of '{found.positive_label}'.")


def ablate(arguments: Namespace) -> None:
    """Score a rule without WordNet, then without the tagger too."""
    rule = options.rule_of(arguments)
    ablation = gpsearch.ablate(arguments.data, rule, ways=arguments.ways, **options.data_keywords(arguments))
    show(ablation, arguments.json)
