"""The model's finished readings on disk, so that none is computed twice and a killed job goes on."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path

import numpy as np

from gpsearch.features.nli.model import Model
from gpsearch.features.nli.windows import ModelInput
from gpsearch.features.ragged import Floats

FOLDER_VARIABLE = "GPSEARCH_CACHE"
_FILE = "nli-1.sqlite"
_LOCK_SECONDS = 60


class Cache:
    """Keyed by a hash of the model and of the very strings that it read, so no entry can go stale.

    It holds no text. A cache that cannot be used costs time and one warning, never the result.
    """

    def __init__(self, model: Model, precision: str) -> None:
        from platformdirs import user_cache_dir

        self._path = Path(os.environ.get(FOLDER_VARIABLE) or user_cache_dir("gpsearch")) / _FILE
        self._prefix = f"{model.sha256} {precision}"
        self._is_usable = True

    def find(self, readings: Iterable[ModelInput]) -> dict[ModelInput, Floats]:
        found = {}
        with self._database() as database:
            for reading in readings:
                query = database.execute("SELECT log_odds FROM readings WHERE key = ?", [self._key(reading)])
                if row := query.fetchone():
                    found[reading] = np.frombuffer(row[0], "<f8")
        return found

    def add(self, finished: Mapping[ModelInput, Floats]) -> None:
        rows = [(self._key(reading), values.astype("<f8").tobytes()) for reading, values in finished.items()]
        with self._database() as database:
            database.executemany("INSERT OR IGNORE INTO readings VALUES (?, ?)", rows)

    def _key(self, reading: ModelInput) -> bytes:
        content = f"{self._prefix} {len(reading.passage)} {reading.passage}{reading.claim}"
        return blake2b(content.encode(errors="surrogatepass"), digest_size=16).digest()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction: on the file, or once that has failed, in memory."""
        try:
            database = self._open()
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            database = self._open()
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error as error:
            self._give_up(error)

    def _open(self) -> sqlite3.Connection:
        if self._is_usable:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._path if self._is_usable else ":memory:", timeout=_LOCK_SECONDS)
        database.execute(
            "CREATE TABLE IF NOT EXISTS readings (key BLOB PRIMARY KEY, log_odds BLOB) WITHOUT ROWID"
        )
        return database

    def _give_up(self, error: Exception) -> None:
        self._is_usable = False
        logging.getLogger("gpsearch").warning(
            f"The model's results cannot be kept in {self._path} ({error}). "
            f"Delete that file, or set {FOLDER_VARIABLE} to another folder."
        )
