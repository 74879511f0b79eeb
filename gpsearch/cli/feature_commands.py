"""The commands about features: features and compile-wordnet."""

from argparse import Namespace

import gpsearch
from gpsearch.cli import options
from gpsearch.cli.console import say
from gpsearch.cli.parsing import Parser
from gpsearch.errors import InputError
from gpsearch.features.catalogue import ALL, FEATURES
from gpsearch.features.info import DIRECTIONS
from gpsearch.features.nli.model import MODEL_FEATURES
from gpsearch.features.rich.descriptions import SUMMARIES


def add_commands(parser: Parser) -> None:
    command = parser.add_command(
        "features", features, "train.jsonl -o train.csv", "rte3-dev --features paper -o paper.csv", "--list"
    )
    command.add_argument("pairs", nargs="?", metavar="PAIRS", help=options.PAIRS)
    command.add_argument("-o", "--output", metavar="TABLE.csv", help="its settings are written beside it")
    command.add_argument("--list", action="store_true", help="describe every feature, and exit")
    options.add_features(command, ALL)
    options.add_scheduler(command)
    options.add_data_options(command)

    command = parser.add_command("compile-wordnet", compile_wordnet, "WordNet-2.1/dict -o wordnet-2.1.npz")
    command.add_argument(
        "source", nargs="?", metavar="WORDNET", help="a folder or zip file (default: NLTK's)"
    )
    command.add_argument("-o", "--output", required=True, metavar="FILE.npz", help="the file for --wordnet")


def features(arguments: Namespace) -> None:
    """Compute a table of features from pairs, or list the features."""
    if arguments.list:
        print(_feature_list())
        return
    if not (arguments.pairs and arguments.output):
        raise InputError("features needs PAIRS and -o TABLE.csv, or --list. See 'gpsearch features --help'.")
    table = gpsearch.compute_features(
        arguments.pairs,
        arguments.output,
        features=arguments.features,
        scheduler=arguments.scheduler,
        **options.data_keywords(arguments),
    )
    features, pairs = len(table.names), len(table)
    counts = f"{features} feature{'s' * (features != 1)} of {pairs:,} pair{'s' * (pairs != 1)}"
    say(f"Wrote {arguments.output}: {counts}.")


def _feature_list() -> str:
    from gpsearch.evaluation.layout import table_text

    words = {direction: word for word, direction in DIRECTIONS.items()}
    rows = [
        [name + "*" * (name in SUMMARIES), words[info.direction], info.description]
        for name, info in (FEATURES | MODEL_FEATURES).items()
    ]
    return (
        f"{table_text(['Feature', 'Direction', 'Meaning'], rows, 3)}\n\n"
        "Direction: whether more of it speaks for entailment, against it, or neither.\n"
        "* A summary of several kinds of evidence, which 'all' includes and 'plain' leaves out.\n"
        "The features that start with nli_ need --model."
    )


def compile_wordnet(arguments: Namespace) -> None:
    """Compile another version of WordNet, for --wordnet."""
    from gpsearch.api.outputs import prepare_output

    gpsearch.compile_wordnet(arguments.source, prepare_output(arguments.output, arguments.source))
    say(f"Wrote {arguments.output}.")
