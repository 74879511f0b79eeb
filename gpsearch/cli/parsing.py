"""An argument parser whose mistakes are one message, with a suggestion."""

import argparse
import inspect
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from gpsearch.errors import InputError, suggestion

Command = Callable[[argparse.Namespace], None]


class Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **keywords)
        self.commands: dict[str, Parser] = {}
        self._chooser: Any = None

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")

    def add_version(self) -> None:
        self.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")

    def add_command(self, name: str, command: Command, *examples: str) -> "Parser":
        """The command's docstring is its help, and the first line of that its summary."""
        self._chooser = self._chooser or self.add_subparsers(
            title="commands", metavar="COMMAND", required=True
        )
        description = inspect.getdoc(command) or ""
        self.commands[name] = self._chooser.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog="\n  ".join(
                ["examples:", *(f"gpsearch {name} {example}".rstrip() for example in examples)]
            ),
        )
        self.commands[name].set_defaults(command=command)
        return self.commands[name]

    def parse_command(self, arguments: Sequence[str]) -> argparse.Namespace:
        name, *rest = arguments or ["--help"]
        if name in self._option_string_actions:
            return self.parse_args([name])
        if name not in self.commands:
            hint = suggestion(name, [*self.commands, *self._option_string_actions])
            raise InputError(f"There is no command '{name}'.{hint} See '{self.prog} --help'.")
        parser = self.commands[name]
        parsed, extra = parser.parse_known_intermixed_args(rest)
        if extra:
            option = extra[0].partition("=")[0]
            hint = suggestion(option, parser._option_string_actions) if option.startswith("-") else ""
            raise InputError(f"{name} does not take '{extra[0]}'.{hint} See '{parser.prog} --help'.")
        return parsed


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"gpsearch {version('gpsearch')}")
        parser.exit()
