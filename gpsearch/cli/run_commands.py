"""The commands that make and read runs: demo, evolve, resume, front and report."""

import shlex
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import gpsearch
from gpsearch.cli import options
from gpsearch.cli.console import ProgressLine, say, show_json
from gpsearch.cli.parsing import Parser
from gpsearch.parallel.clusters import WorkersLostError
from gpsearch.parallel.signals import stop_signals_handled
from gpsearch.search.settings import (
    DEFAULT_MAX_SIZE,
    DEFAULT_OPERATORS,
    DEFAULT_SECONDS,
    EVOLVED_OPERATORS,
    METRICS,
    SearchSettings,
    operators_text,
)

_RUN = "a run folder"
_DETAILS = "also print the best rule of each size, the confusion matrices and every test"


def add_commands(parser: Parser) -> None:
    command = parser.add_command("demo", demo, "", "--time 5s")
    command.add_argument("-o", "--output", metavar="RUN", help="a new folder (default: a temporary one)")
    _add_budget(command)
    options.add_jobs(command)
    options.add_details(command, _DETAILS)
    command.set_defaults(json=False, scheduler=None)

    _add_evolve(parser)

    command = parser.add_command("resume", resume, "results/first", "results/first --time 2h")
    command.add_argument("run", metavar="RUN", help=_RUN)
    _add_budget(command, "search this much longer (default: what is left of the budget)")
    options.add_jobs(command)
    options.add_scheduler(command)
    options.add_details(command, _DETAILS)
    options.add_json(command)
    options.add_reading_options(command)

    command = parser.add_command("front", front, "results/first")
    command.add_argument("run", metavar="RUN", help=_RUN)
    options.add_json(command)

    command = parser.add_command("report", report, "results/first")
    command.add_argument("run", metavar="RUN", help=_RUN)
    options.add_reading_options(command)


def _add_evolve(parser: Parser) -> None:
    command = parser.add_command(
        "evolve",
        evolve,
        "rte3_dev.xml --test rte3_test.xml -o results/first",
        "train.csv more.jsonl --time 8h --metric f1 --max-size 15",
        "rte3-dev --features rel_t,rel_h --start dirrel-4",
    )
    add = command.add_argument
    add("train", nargs="+", metavar="TRAIN", help=options.DATA)
    add("-o", "--output", metavar="RUN", help="a new folder for the run (default: one under results/)")
    tested = "scored at the end, with no say in the search; repeatable"
    add("--test", action="append", default=[], metavar="DATA", help=tested)
    _add_budget(command)
    add("--seed", type=int, default=SearchSettings.seed, metavar="S", help="default: %(default)s")
    options.add_features(command)
    options.add_ways(command)
    metrics = f"{', '.join(METRICS)}, or recall@P for the best recall at precision P (default: %(default)s)"
    add("--metric", default=SearchSettings.metric, metavar="M", help=metrics)
    sizes = f"the most nodes (default: {DEFAULT_MAX_SIZE[2]} two-way, {DEFAULT_MAX_SIZE[3]} three-way)"
    add("--max-size", type=int, metavar="N", help=sizes)
    operators = f"for terms, from {operators_text(EVOLVED_OPERATORS)} (default: %(default)s)"
    add("--operators", default=operators_text(DEFAULT_OPERATORS), metavar="LIST", help=operators)
    directions = "off lets a rule go against the features' declared directions (default: %(default)s)"
    add("--directions", choices=("on", "off"), default="on", help=directions)
    islands = "populations; raise it for a cluster (default: %(default)s)"
    add("--islands", type=int, default=SearchSettings.islands, metavar="N", help=islands)
    add(
        "--start",
        action="append",
        default=[],
        metavar="RULE",
        help="a rule to start from, such as general on few labels; repeatable",
    )
    options.add_scheduler(command)
    options.add_details(command, _DETAILS)
    options.add_json(command)
    options.add_data_options(command)


def _add_budget(
    command: Parser, time: str = f"such as 30s, 10m or 8h (default: {DEFAULT_SECONDS:g}s)"
) -> None:
    command.add_argument("--time", metavar="TIME", help=time)
    command.add_argument(
        "--generations", type=int, metavar="N", help="stop after this many, if that is sooner"
    )
    command.add_argument(
        "--patience", type=int, metavar="N", help="stop after N generations without a better rule"
    )


def demo(arguments: Namespace) -> None:
    """Evolve a rule on the bundled RTE-3 tables, then judge a few sentences.

    It needs no network and no data of yours.
    """
    train, test = gpsearch.bundled_table("rte3-dev"), gpsearch.bundled_table("rte3-test")
    say(f"Evolving a rule on the {len(train)} pairs of RTE-3 dev.")
    output = arguments.output or mkdtemp(prefix="gpsearch-demo-")
    with _searching(output, arguments) as progress:
        run = gpsearch.evolve(
            train,
            output,
            test=test,
            time=arguments.time,
            generations=arguments.generations,
            patience=arguments.patience,
            jobs=arguments.jobs,
            on_progress=progress,
        )
    _conclude(run, output, arguments, _sample_verdicts)


def _sample_verdicts(rule: gpsearch.Rule) -> str:
    from gpsearch.api.demo import SAMPLE_HYPOTHESES, SAMPLE_TEXT
    from gpsearch.evaluation.layout import table_text

    found = gpsearch.predict(rule, [(SAMPLE_TEXT, hypothesis) for hypothesis in SAMPLE_HYPOTHESES])
    first, *rest = (
        [f"H: {hypothesis}", f"-> {label}", "(right)" if label == right else "(wrong)"]
        for (hypothesis, right), label in zip(SAMPLE_HYPOTHESES.items(), found.labels, strict=True)
    )
    return f"T: {SAMPLE_TEXT}\n{table_text(first, rest, 3)}"


def evolve(arguments: Namespace) -> None:
    """Search labelled data for a rule.

    The run is saved as it goes. Ctrl-C stops it, and 'gpsearch resume' carries on.
    """
    from gpsearch.api.outputs import fresh_run_folder

    output = arguments.output or fresh_run_folder(Path(arguments.train[0]).stem or "run")
    with _searching(output, arguments) as progress:
        run = gpsearch.evolve(
            arguments.train,
            output,
            test=arguments.test,
            time=arguments.time,
            generations=arguments.generations,
            patience=arguments.patience,
            features=arguments.features,
            ways=arguments.ways,
            metric=arguments.metric,
            max_size=arguments.max_size,
            operators=arguments.operators,
            directions=arguments.directions,
            islands=arguments.islands,
            seed=arguments.seed,
            start=arguments.start,
            scheduler=arguments.scheduler,
            on_progress=progress,
            **options.data_keywords(arguments),
        )
    _conclude(run, output, arguments)


def resume(arguments: Namespace) -> None:
    """Finish a run that was stopped, or extend one."""
    with _searching(arguments.run, arguments) as progress:
        run = gpsearch.resume(
            arguments.run,
            time=arguments.time,
            generations=arguments.generations,
            patience=arguments.patience,
            options=options.read_options(arguments),
            jobs=arguments.jobs,
            scheduler=arguments.scheduler,
            on_progress=progress,
        )
    _conclude(run, arguments.run, arguments)


def front(arguments: Namespace) -> None:
    """List a run's best rule of each size.

    Any command that takes a rule takes one of these as RUN@SIZE.
    """
    run = gpsearch.load_run(arguments.run)
    if not run.finished:
        say("warning: these rules are provisional: the run has not finished.")
    if arguments.json:
        show_json(run.to_json()["front"])
    else:
        print(run.front_text())


def report(arguments: Namespace) -> None:
    """Write a run's report.html again, and print its path."""
    print(gpsearch.write_report(arguments.run, options=options.read_options(arguments)))


@contextmanager
def _searching(folder: str | Path, arguments: Namespace) -> Iterator[ProgressLine]:
    """Shows progress, and gives an interrupt the command that carries on, if anything has been saved."""
    from gpsearch.runs.folder import RunFolder

    try:
        with stop_signals_handled(), ProgressLine() as progress:
            yield progress
    except KeyboardInterrupt:
        if not RunFolder(Path(folder)).checkpoint_path.exists():
            raise
        raise _stopped(folder, arguments) from None
    except WorkersLostError as error:
        if not RunFolder(Path(folder)).checkpoint_path.exists():
            raise
        command = shlex.join(["gpsearch", "resume", str(folder)])
        raise WorkersLostError(f"{error} The run is saved. To carry on: {command}") from None


def _conclude(
    run: gpsearch.Run,
    folder: str | Path,
    arguments: Namespace,
    samples: Callable[[gpsearch.Rule], str] | None = None,
) -> None:
    from gpsearch.report.page import REPORT_FILE

    if arguments.json:
        show_json(run.to_json())
    else:
        print(run.text(arguments.details), flush=True)
    if not run.finished:
        raise _stopped(folder, arguments)
    report = f"Report: {Path(folder, REPORT_FILE)}"
    if arguments.json:
        say(report)
    else:
        print(f"{report}\n\n{samples(run.rule)}" if samples else report)


def _stopped(folder: str | Path, arguments: Namespace) -> KeyboardInterrupt:
    words = ["gpsearch", "resume", str(folder)]
    if arguments.scheduler:
        words += ["--scheduler", arguments.scheduler]
    return KeyboardInterrupt(f"stopped and saved. To carry on: {shlex.join(words)}")
