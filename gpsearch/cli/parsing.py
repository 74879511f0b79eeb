"""An argument parser whose mistakes are one message, and which drops no repeated option."""

import argparse
import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from gpsearch.errors import InputError, suggestion

Command = Callable[[argparse.Namespace], None]

_KEYWORD = re.compile(r"`(\w+)(?:=([^`]+))?`")


class Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        self.options: dict[str, argparse.Action] = {}
        """By each of their spellings, such as `-o` and `--output`."""
        self.commands: dict[str, Parser] = {}
        self._chooser: Any = None
        self._required: list[str] = []
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **keywords)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")

    def add_argument(self, *names: str, **keywords: Any) -> argparse.Action:
        return self._add(super().add_argument, *names, **keywords)

    def add_section(self, title: str) -> Callable[..., argparse.Action]:
        """An `add_argument` for options that the help lists under their own title."""
        return partial(self._add, self.add_argument_group(title).add_argument)

    def _add(self, add: Callable[..., argparse.Action], *names: str, **keywords: Any) -> argparse.Action:
        if names[0].startswith("-"):
            keywords.setdefault("action", _StoreOnce)
        action = add(*names, **keywords)
        self.options |= dict.fromkeys(action.option_strings, action)
        if not action.option_strings or action.required:
            self._required.append(_in_usage(action))
            self.usage = " ".join(["%(prog)s", *self._required, "[options]"])
        return action

    def add_version(self) -> None:
        self.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")

    def add_command(self, name: str, command: Command, *examples: str) -> Parser:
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
        if name in self.options:
            return self.parse_args([name])
        if name not in self.commands:
            hint = suggestion(name, [*self.commands, *self.options])
            raise InputError(f"There is no command '{name}'.{hint} See '{self.prog} --help'.")
        parser = self.commands[name]
        parsed, extra = parser.parse_known_intermixed_args(rest, argparse.Namespace(given=set()))
        if extra:
            option = extra[0].partition("=")[0]
            hint = suggestion(option, parser.options) if option.startswith("-") else ""
            raise InputError(f"{name} does not take '{extra[0]}'.{hint} See '{parser.prog} --help'.")
        return parsed

    def with_flags(self, message: str) -> str:
        """The message, with Python's keywords as options: `max_size` is --max-size, `ways=2` is --ways 2."""
        flags = {it.dest: flag for command in self.commands.values() for flag, it in command.options.items()}

        def spelled(keyword: re.Match[str]) -> str:
            name, value = keyword.groups("")
            return " ".join([flags[name], value.strip("\"'")]).rstrip() if name in flags else keyword[0]

        return _KEYWORD.sub(spelled, message)


def _in_usage(action: argparse.Action) -> str:
    words = " ".join([*action.option_strings[:1], str(action.metavar)])
    return {"?": f"[{words}]", "+": f"{words}..."}.get(str(action.nargs), words)


class _StoreOnce(argparse.Action):
    """Refuses a second value, where argparse would keep the last."""

    def __call__(self, _: object, parsed: argparse.Namespace, value: object, flag: str | None = None) -> None:
        if self.dest in parsed.given and (earlier := getattr(parsed, self.dest)) != value:
            raise InputError(f"{flag} takes one value, and was given both '{earlier}' and '{value}'.")
        parsed.given.add(self.dest)
        setattr(parsed, self.dest, value)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"gpsearch {version('gpsearch')}")
        parser.exit()
