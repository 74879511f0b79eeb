"""The commands about one rule: explain, export and retune."""

from argparse import Namespace

import gpsearch
from gpsearch.cli import options
from gpsearch.cli.console import say, show
from gpsearch.cli.parsing import Parser
from gpsearch.errors import InputError


def add_commands(parser: Parser) -> None:
    command = parser.add_command(
        "explain",
        explain,
        'general "A terrier chased the postman down the street." "A dog chased the postman."',
        "results/tumours --value radius=14.2 --value texture=20.1",
    )
    command.add_argument("rule", metavar="RULE", help=options.RULE)
    command.add_argument("text", nargs="?", metavar="TEXT", help="the passage")
    command.add_argument("hypothesis", nargs="?", metavar="HYPOTHESIS", help="the claim to check against it")
    command.add_argument(
        "--value",
        dest="values",
        action="append",
        default=[],
        metavar="NAME=NUMBER",
        help="the value of a column of your own that the rule uses; repeatable",
    )
    options.add_json(command)
    options.add_training(command)

    command = parser.add_command(
        "export", export, "results/first --to python -o rule.py", "cosine --train train.csv --to sql"
    )
    command.add_argument("rule", metavar="RULE", help=options.RULE)
    command.add_argument(
        "--to",
        metavar="text|json|python|sql|sql-probability|latex",
        help="default: by the ending of FILE, or else text",
    )
    command.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    options.add_training(command)

    command = parser.add_command(
        "retune", retune, "dirrel-2 rte3_dev.xml -o rule.json", "cosine SICK_train.txt -o cosine.json"
    )
    command.add_argument("rule", metavar="RULE", help=options.RULE)
    command.add_argument("train", metavar="TRAIN", help=options.DATA)
    command.add_argument("-o", "--output", metavar="RULE.json", help="save the fitted rule here")
    command.add_argument("--metric", default="accuracy", metavar="accuracy|f1", help="default: %(default)s")
    options.add_ways(command)
    options.add_data_options(command)


def explain(arguments: Namespace) -> None:
    """Show why a rule gives its verdict on one pair."""
    settings = options.data_keywords(arguments)["settings"]
    rule, values = options.rule_of(arguments), _values(arguments.values)
    found = gpsearch.explain(rule, arguments.text, arguments.hypothesis, values=values, settings=settings)
    show(found, arguments.json)


def _values(items: list[str]) -> dict[str, float]:
    values: dict[str, float] = {}
    for item in items:
        name, _, written = map(str.strip, item.rpartition("="))
        if name in values:
            raise InputError(f"--value gives '{name}' twice.")
        try:
            values[name] = float(written if name else "")
        except ValueError:
            raise InputError(f"--value takes NAME=NUMBER, such as score=0.7, not '{item}'.") from None
    return values


def export(arguments: Namespace) -> None:
    """Write a rule as text, JSON, Python, SQL or LaTeX."""
    text = gpsearch.export(options.rule_of(arguments, arguments.output), arguments.to, arguments.output)
    if arguments.output is None:
        print(text)
    else:
        say(f"Wrote {arguments.output}.")


def retune(arguments: Namespace) -> None:
    """Fit a rule's constants and probabilities on labelled data, keeping its shape."""
    rule = gpsearch.retune(
        arguments.rule,
        arguments.train,
        arguments.output,
        metric=arguments.metric,
        ways=arguments.ways,
        **options.data_keywords(arguments),
    )
    print(rule, flush=True)
    say(
        f"Wrote {arguments.output}."
        if arguments.output
        else "Add -o RULE.json to save it with its probabilities."
    )
