"""The entry point: finds the command, runs it, and turns failures into one message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from gpsearch.cli import feature_commands, rule_commands, run_commands, score_commands, study_command
from gpsearch.cli.console import logging_to_stderr, say
from gpsearch.cli.parsing import Parser
from gpsearch.errors import InputError

FAILED, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141
_BAD_PATHS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)

_EXAMPLES = """examples:
  gpsearch demo
  gpsearch evolve train.csv --test test.csv --time 10m -o results/first
  gpsearch explain general "A terrier chased the postman." "A dog chased someone."

'gpsearch COMMAND --help' describes a command."""


def build_parser() -> Parser:
    parser = Parser(
        prog="gpsearch",
        description="Finds short, readable inequalities that decide whether a text entails a hypothesis.",
        epilog=_EXAMPLES,
    )
    parser.add_version()
    for module in (run_commands, study_command, score_commands, rule_commands, feature_commands):
        module.add_commands(parser)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # A stream that the shell has closed is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    try:
        with logging_to_stderr(parser.with_flags):
            parsed = parser.parse_command(sys.argv[1:] if arguments is None else arguments)
            parsed.command(parsed)
        sys.stdout.flush()
    except InputError as error:
        return _fail(f"error: {parser.with_flags(str(error))}", BAD_INPUT)
    except KeyboardInterrupt as interrupt:
        return _fail(str(interrupt) or "interrupted", INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else error.strerror or error
        return _fail(
            f"error: {parser.with_flags(str(cause))}", BAD_INPUT if isinstance(error, _BAD_PATHS) else FAILED
        )
    except MemoryError:
        return _fail("error: out of memory. Try fewer --jobs or fewer --features.", FAILED)
    if arguments is None:
        gc.freeze()  # The process ends here, and a last collection would walk all the data for nothing.
    return 0


def _fail(message: str, code: int) -> int:
    say(f"gpsearch: {message}")
    return code
