"""Keeping computed features on disk, so that each is computed once for the same pairs and settings."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings
from gpsearch.files import replacing
from gpsearch.pairs import Pairs

Floats = NDArray[np.float64]
Compute = Callable[[Sequence[str]], Floats]
"""Gives the features of those names, with a row for each pair."""


class Store(Protocol):
    def __call__(
        self, pairs: Pairs, names: Sequence[str], settings: FeatureSettings, compute: Compute, /
    ) -> Floats: ...


current_store: ContextVar[Store | None] = ContextVar("current_store", default=None)


@contextmanager
def features_from(store: Store) -> Iterator[None]:
    """In this block, built-in features are asked of `store`, which computes only what it lacks."""
    token = current_store.set(store)
    try:
        yield
    finally:
        current_store.reset(token)


@dataclass(frozen=True)
class FolderStore:
    """One `.npz` of columns for each set of sentences and settings, named by their hash."""

    folder: Path

    def __call__(
        self, pairs: Pairs, names: Sequence[str], settings: FeatureSettings, compute: Compute
    ) -> Floats:
        # A model changes no other feature, so a search with one shares those with a search without.
        columns = self._columns(
            pairs, [it for it in names if it not in settings.model_features], without_model(settings), compute
        )
        columns |= self._columns(
            pairs, [it for it in names if it in settings.model_features], settings, compute
        )
        return np.column_stack([columns[name] for name in names])

    def _columns(
        self, pairs: Pairs, names: Sequence[str], settings: FeatureSettings, compute: Compute
    ) -> dict[str, Floats]:
        if not names:
            return {}
        key = json.dumps([settings.to_json(), list(pairs.texts), list(pairs.hypotheses)], sort_keys=True)
        path = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.npz"
        columns = _read_columns(path)
        if missing := [name for name in names if name not in columns]:
            columns |= dict(zip(missing, compute(missing).T, strict=True))
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as stream:
                np.savez(stream, names=list(columns), values=np.stack(list(columns.values())))
        return columns


def without_model(settings: FeatureSettings) -> FeatureSettings:
    return replace(settings, model=None, model_precision=DEFAULT_SETTINGS.model_precision)


def _read_columns(path: Path) -> dict[str, Floats]:
    """A file that is missing or damaged holds none, and is written again."""
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            return dict(zip(archive["names"].tolist(), archive["values"], strict=True))
    except FileNotFoundError, BadZipFile, KeyError, ValueError:
        return {}
