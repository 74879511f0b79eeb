"""What a run folder's files have in common: a format version, and one message where they are damaged."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from gpsearch.errors import InputError, refuse_newer_format
from gpsearch.search.settings import SearchSettings

FORMAT = 3
"""Format 2 is read as it is: it only lacks `Priors.target`."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(
            f"{path} is missing. Is {path.parent} a run folder that has saved a checkpoint?"
        ) from None
    except PermissionError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OSError,
        EOFError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore it from a copy, or start a new run."
        ) from None


def require_known_format(record: Mapping[str, Any], path: Path) -> None:
    refuse_newer_format(path, record["format"], FORMAT)


def own_fields(kind: Any, record: Mapping[str, Any]) -> dict[str, Any]:
    """The entries of a JSON record that a dataclass has fields for, with lists as tuples."""
    values = {field.name: record[field.name] for field in fields(kind) if field.name in record}
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}


def settings_from(record: Mapping[str, Any]) -> SearchSettings:
    """Format 1 had no directions."""
    return SearchSettings(**own_fields(SearchSettings, {"directions": False, **record}))
