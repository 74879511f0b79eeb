"""The command that runs a grid of searches."""

import shlex
from argparse import Namespace

import gpsearch
from gpsearch.cli import options
from gpsearch.cli.console import say, show
from gpsearch.cli.parsing import Parser


def add_commands(parser: Parser) -> None:
    command = parser.add_command("study", study, "study.toml -o results/study")
    add = command.add_argument
    add("file", metavar="STUDY.toml", help="the data sets, searches and seeds")
    add("-o", "--output", metavar="FOLDER", required=True, help="a new folder, or the one to go on in")
    add("--jobs", type=int, metavar="N", help="cells to run at a time (default: one on each core)")
    options.add_scheduler(command)
    options.add_json(command)


def study(arguments: Namespace) -> None:
    """Run each search on each data set with each seed, and write a paper's tables.

    Any option of evolve may stand at the top of the file, in a data table or in a search table. Paths are
    relative to the file. After any stop, or a change to the file, give the same command again.

        seeds = [0, 1, 2]
        generations = 400

        [data.rte3]
        train = "rte3_dev.xml"
        test = ["rte3_test.xml", "rte2_test.xml"]

        [search.two]
        features = "rel_t,rel_h"

        [search.default]
    """
    found = gpsearch.study(
        arguments.file, arguments.output, jobs=arguments.jobs, scheduler=arguments.scheduler
    )
    show(found, arguments.json)
    if found.unfinished:
        raise KeyboardInterrupt("stopped. To carry on, give the same command again.")
    say(f"\nSaved in {shlex.quote(arguments.output)}: results.csv, table.md, table.tex and report.html.")
    if found.failures:
        count = f"{len(found.failures)} of {len(found.cells)}"
        raise ChildProcessError(f"{count} cells failed. The same command tries them again.")
