"""The run folder. It holds all that a run needs, so it can be moved, and read while the run goes on."""

import hashlib
import json
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from gpsearch.errors import InputError
from gpsearch.files import PARTIAL_SUFFIX, write_text
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.storage import load_rule, save_rule
from gpsearch.runs.stored import FORMAT, own_fields, reading, require_known_format, settings_from
from gpsearch.search.outcome import Estimate, FrontRule, Moment, Outcome, Summary
from gpsearch.table import Table

_TRAIN, _TEST, _SOURCES = "train.csv", "test.csv", "sources.json"
_FRONT, _SUMMARY, _LOCK = "front.json", "summary.json", ".lock"
_CHECKPOINT, _START = "checkpoint.npz", "start.npz"
_INPUTS = (
    _TRAIN,
    _TEST,
    f"{_TRAIN}.settings.json",
    f"{_TEST}.settings.json",
    _SOURCES,
    f".*{PARTIAL_SUFFIX}",
)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @staticmethod
    def require_free(path: Path) -> None:
        """A new or empty folder is free, and so is what a run left that died before it saved its settings."""
        if not path.exists():
            return
        if not path.is_dir() or (any(path.iterdir()) and not _is_stillborn(path)):
            raise InputError(
                f"{path} already exists, and a run never overwrites. Choose another -o, or go on with "
                f"`gpsearch resume {shlex.quote(str(path))}`."
            )

    @classmethod
    @contextmanager
    def created(
        cls, path: Path, train: Table, test: Table | None, sources: Sequence[Path], test_source: Path | None
    ) -> Iterator[Self]:
        """A new folder, held for the block. A failure that leaves nothing to resume removes it again."""
        from gpsearch.sources.tables import write_table

        cls.require_free(path)
        is_new, folder = not path.exists(), cls(path)
        path.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            cls.require_free(path)  # another run may have come and gone meanwhile
            _remove(path, *_INPUTS)
            try:
                write_table(train, path / _TRAIN)
                if test is not None:
                    write_table(test, path / _TEST)
                tests = [_describe(test_source)] if test_source else []
                _write_json(path / _SOURCES, {"train": [*map(_describe, sources)], "test": tests})
                yield folder
            except BaseException as error:
                is_refused = isinstance(error, InputError) and not folder.rule_path.exists()
                if is_refused or not folder.checkpoint_path.exists():
                    _remove(path, *_INPUTS, _START, _LOCK)
                    if is_new:
                        with suppress(OSError):
                            path.rmdir()
                raise

    @property
    def rule_path(self) -> Path:
        return self.path / "rule.json"

    @property
    def checkpoint_path(self) -> Path:
        """It takes its proper name once there is a rule, so that a checkpoint always has one beside it."""
        is_early = (self.path / _START).exists() or not (
            (self.path / _CHECKPOINT).exists() or self.rule_path.exists()
        )
        return self.path / (_START if is_early else _CHECKPOINT)

    @contextmanager
    def held(self) -> Iterator[None]:
        if not any((self.path / name).is_file() for name in (_LOCK, _SOURCES, _CHECKPOINT)):
            raise InputError(
                f"{self.path} is not a run folder. Give the folder that `gpsearch evolve` wrote."
            )
        with _locked(self.path):
            if _is_stillborn(self.path):
                raise InputError(
                    f"The run in {self.path} ended before it had saved anything. "
                    "Give the same `gpsearch evolve` command again: it may use this folder."
                )
            _remove(self.path, f".*{PARTIAL_SUFFIX}")
            yield

    def train_table(self) -> Table:
        from gpsearch.sources.tables import read_table

        return read_table(self.path / _TRAIN)

    def test_table(self) -> Table | None:
        from gpsearch.sources.tables import read_table

        return read_table(self.path / _TEST) if (self.path / _TEST).exists() else None

    def unchanged_sources(self) -> list[Path]:
        """The training files, if all are still as they were; otherwise none."""
        sources = self._sources("train")
        return list(sources) if all(sources.values()) else []

    def unchanged_test_source(self) -> Path | None:
        return next((path for path, unchanged in self._sources("test").items() if unchanged), None)

    def require_unchanged_sources(self) -> None:
        """A training file may have gone, since the folder has its table, but it may not have changed."""
        for path, unchanged in self._sources("train").items():
            if path.exists() and not unchanged:
                raise InputError(
                    f"The training data {path} has changed since the run in {self.path} began. "
                    "Restore it, or start a new run."
                )

    def save(self, outcome: Outcome) -> None:
        """The rule comes last, so that whoever finds it finds the rest."""
        front = [
            {"formula": rule_text(entry.rule), **_without(vars(entry), "rule")} for entry in outcome.front
        ]
        _write_json(self.path / _FRONT, {"chosen": rule_text(outcome.rule), "rules": front})
        estimate = outcome.estimate and asdict(outcome.estimate)
        history = [asdict(moment) for moment in outcome.history]
        _write_json(
            self.path / _SUMMARY, {**asdict(outcome.summary), "estimate": estimate, "history": history}
        )
        save_rule(outcome.rule, self.rule_path)
        if (self.path / _START).exists():
            (self.path / _START).replace(self.path / _CHECKPOINT)

    def mark_unfinished(self) -> None:
        with suppress(InputError):  # results that are missing or damaged are written anew at the next save
            outcome = self.outcome()
            rule, summary = replace(outcome.rule, provisional=True), replace(outcome.summary, finished=False)
            self.save(replace(outcome, rule=rule, summary=summary))

    def outcome(self) -> Outcome:
        with self._record(_SUMMARY) as record:
            summary = Summary(
                **own_fields(Summary, {**record, "settings": settings_from(record["settings"])})
            )
            estimate = record["estimate"] and Estimate(**record["estimate"])
            history = tuple(Moment(**moment) for moment in record["history"])
        saved = replace(load_rule(self.rule_path), provisional=not summary.finished)

        def rule_of(formula: str) -> Rule:
            parsed = parse_rule(formula)
            return replace(saved, clauses=parsed.clauses, otherwise=parsed.otherwise)

        # A live run may save between two reads, so the rule and the front come from one file.
        with self._record(_FRONT) as record:
            front = (
                FrontRule(rule_of(entry["formula"]), **_without(entry, "formula"))
                for entry in record["rules"]
            )
            return Outcome(rule_of(record["chosen"]), tuple(front), estimate, history, summary)

    def _sources(self, kind: str) -> dict[Path, bool]:
        """Each file, and whether it is still there unchanged."""
        with self._record(_SOURCES) as record:
            digests = {Path(source["path"]): source["sha256"] for source in record[kind]}
        return {
            path: os.access(path, os.R_OK) and _digest(path) == digest for path, digest in digests.items()
        }

    @contextmanager
    def _record(self, name: str) -> Iterator[dict[str, Any]]:
        with reading(path := self.path / name):
            record = json.loads(path.read_bytes())
            require_known_format(record, path)
            yield record


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The operating system drops this lock when its process ends, however it ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(path / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is running in {path}. Stop it, or wait for it.") from None
    try:
        yield
    finally:
        lock.release()


def _is_stillborn(path: Path) -> bool:
    """Whether the folder holds a run's lock file, and nothing but copies of its input."""
    own = (_LOCK, *_INPUTS)
    return (path / _LOCK).exists() and all(any(map(entry.match, own)) for entry in path.iterdir())


def _remove(path: Path, *patterns: str) -> None:
    for pattern in patterns:
        for entry in path.glob(pattern):
            entry.unlink(missing_ok=True)


def _describe(source: Path) -> dict[str, str]:
    return {"path": str(source.resolve()), "sha256": _digest(source)}


def _digest(source: Path) -> str:
    """Of a file, or of the XML files in an RTE-6 folder."""
    digest = hashlib.sha256()
    for path in sorted(source.rglob("*.[xX][mM][lL]")) if source.is_dir() else [source]:
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as stream:
                hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


def _without(record: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name != key}


def _write_json(path: Path, record: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **record}, indent=1, ensure_ascii=False) + "\n")
