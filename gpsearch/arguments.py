"""Checking the arguments of a public function against its annotations."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, wraps
from pathlib import Path
from types import NoneType
from typing import Any, Literal, Protocol, Union, get_args, get_origin, get_type_hints

from gpsearch.errors import InputError

_IN_WORDS: dict[Any, str] = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    Path: "a path",
    Callable: "a function",
    Mapping: "a dict",
    Sequence: "a list of those",
}
_LONGEST_VALUE = 40


def checked[**Parameters, Result](function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Refuses an argument of the wrong type with an `InputError`, and makes NumPy's scalars plain."""
    names = list(inspect.signature(function).parameters)

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        hints = _hints(function)
        given = [_checked(name, value, hints) for name, value in zip(names, arguments, strict=False)]
        keywords = {name: _checked(name, value, hints) for name, value in keywords.items()}
        return function(*given, *arguments[len(given) :], **keywords)

    return call


def check_fields(instance: Any) -> None:
    """The same check for the attributes of a dataclass or an estimator, which its `__init__` annotates."""
    hints = _hints(type(instance).__init__)
    for name, value in vars(instance).items():
        _checked(name, value, hints)


def checked_argument(owner: Any, name: str, value: Any) -> Any:
    """The same check for one argument of a function, or one field of a dataclass."""
    return _checked(name, value, _hints(owner))


@cache
def _hints(owner: Any) -> dict[str, tuple[Any, ...]]:
    """The types that each parameter or field may have, but for those that take anything."""
    hints = {name: _alternatives(hint) for name, hint in get_type_hints(owner).items()}
    return {name: kinds for name, kinds in hints.items() if not any(map(_takes_anything, kinds))}


def _takes_anything(kind: Any) -> bool:
    """A protocol is left to the code that uses the value, which can say more about a wrong one."""
    return kind is Any or Protocol in getattr(kind, "__bases__", ())


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) is Union else (hint,)


def _checked(name: str, value: Any, hints: dict[str, tuple[Any, ...]]) -> Any:
    kinds = hints.get(name)
    if kinds is None or type(value) in kinds:
        return value
    value = _plain(value, kinds)
    if not any(_is_a(value, kind) for kind in kinds):
        *others, last = dict.fromkeys(map(_in_words, kinds))
        wanted = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"`{name}` must be {wanted}, not {_described(value)}.")
    return value


def _plain(value: Any, kinds: tuple[Any, ...]) -> Any:
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()
    if isinstance(value, float) and value.is_integer() and int in kinds:
        return int(value)
    is_listed = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | tuple)
    if is_listed and any(get_origin(kind) is Sequence for kind in kinds):
        return list(value)
    return Path(value) if isinstance(value, os.PathLike) else value


def _is_a(value: Any, kind: Any) -> bool:
    base = get_origin(kind) or kind
    if base is Literal:
        return isinstance(value, str) and value in get_args(kind)
    if _takes_anything(base) or not isinstance(base, type):
        return True
    if base is Sequence:
        kinds = _alternatives(get_args(kind)[0])
        return isinstance(value, list | tuple) and all(any(_is_a(it, each) for each in kinds) for it in value)
    if base in (int, float):
        return isinstance(value, base | int) and not isinstance(value, bool)
    return isinstance(value, base)


def _in_words(kind: Any) -> str:
    base = get_origin(kind) or kind
    if base is Literal:
        return f"one of {', '.join(get_args(kind))}"
    return _IN_WORDS.get(base) or f"a {base.__name__}"


def _described(value: Any) -> str:
    if isinstance(value, str | float | int | list | tuple | None) and len(repr(value)) <= _LONGEST_VALUE:
        return repr(value)
    return f"a value of type {type(value).__name__}"
