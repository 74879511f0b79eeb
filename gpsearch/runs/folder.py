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
from gpsearch.rules.rule import Rule
from gpsearch.rules.storage import load_rule, rule_from_json, rule_to_json, save_rule
from gpsearch.runs.stored import FORMAT, own_fields, reading, require_known_format, settings_from
from gpsearch.search.outcome import Estimate, FrontRule, Moment, Outcome, Summary
from gpsearch.table import Table

_TRAIN, _SOURCES, TARGET_FILE = "train.csv", "sources.json", "target.json"
_FRONT, _SUMMARY, _LOCK = "front.json", "summary.json", ".lock"
_CHECKPOINT, _START = "checkpoint.npz", "start.npz"
_TABLES = (_TRAIN, "test.csv", "test-[0-9]*.csv")
_INPUTS = (
    *_TABLES,
    *(f"{table}.settings.json" for table in _TABLES),
    _SOURCES,
    TARGET_FILE,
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
        if not path.is_dir() or (any(path.iterdir()) and not _has_only_inputs(path)):
            raise InputError(
                f"{path} already exists, and a run never overwrites. Choose another `output`, or go on with "
                f"`gpsearch resume {shlex.quote(str(path))}`."
            )

    @classmethod
    @contextmanager
    def created(
        cls,
        path: Path,
        train: Table,
        tests: Sequence[Table],
        sources: Sequence[Path],
        test_sources: Sequence[Path | None],
        target: Rule | None = None,
    ) -> Iterator[Self]:
        """A new folder, locked for the block. A failure that leaves nothing to resume removes it again.

        `test_sources` has the file of each test table, or None where it came from no file. `target` is the
        start that the search shrinks towards.
        """
        cls.require_free(path)
        is_new, is_abandoned, folder = not path.exists(), False, cls(path)
        path.mkdir(parents=True, exist_ok=True)
        try:
            with locked(path):
                cls.require_free(path)  # another run may have come and gone meanwhile
                _remove(path, *_INPUTS)
                try:
                    folder._write_inputs(train, tests, sources, test_sources)
                    if target:
                        save_rule(target, path / TARGET_FILE)
                    yield folder
                except BaseException as error:
                    is_refused = isinstance(error, InputError) and not folder.rule_path.exists()
                    if is_abandoned := is_refused or not folder.checkpoint_path.exists():
                        _remove(path, *_INPUTS, _START)
                    raise
        finally:
            if is_abandoned:  # Windows cannot delete a lock file while it is held.
                with suppress(OSError):
                    _remove(path, _LOCK)
                    if is_new:
                        path.rmdir()

    def _write_inputs(
        self,
        train: Table,
        tests: Sequence[Table],
        sources: Sequence[Path],
        test_sources: Sequence[Path | None],
    ) -> None:
        from gpsearch.sources.tables import write_table

        write_table(train, self.path / _TRAIN)
        for place, test in enumerate(tests):
            write_table(test, self.path / _test_file(place))
        named = [
            {"name": test.source, **(_describe(source) if source else {})}
            for test, source in zip(tests, test_sources, strict=True)
        ]
        _write_json(self.path / _SOURCES, {"train": [*map(_describe, sources)], "test": named})

    @property
    def rule_path(self) -> Path:
        return self.path / "rule.json"

    @property
    def checkpoint_path(self) -> Path:
        """`start.npz` until the first rule is saved, so that `checkpoint.npz` always has a rule beside it."""
        is_early = (self.path / _START).exists() or not (
            (self.path / _CHECKPOINT).exists() or self.rule_path.exists()
        )
        return self.path / (_START if is_early else _CHECKPOINT)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Locks an existing run for the block."""
        if not any((self.path / name).is_file() for name in (_LOCK, _SOURCES, _CHECKPOINT)):
            raise InputError(
                f"{self.path} is not a run folder. Give the folder that `gpsearch evolve` wrote."
            )
        with locked(self.path):
            if _has_only_inputs(self.path):
                raise InputError(
                    f"The run in {self.path} ended before it had saved anything. "
                    "Give the same `gpsearch evolve` command again: it may use this folder."
                )
            _remove(self.path, f".*{PARTIAL_SUFFIX}")
            yield

    def target(self) -> Rule | None:
        return load_rule(path) if (path := self.path / TARGET_FILE).exists() else None

    def train_table(self) -> Table:
        from gpsearch.sources.tables import read_table

        return read_table(self.path / _TRAIN)

    def test_tables(self) -> list[Table]:
        """The test tables in the order given, each with the `source` that it had then."""
        from gpsearch.sources.tables import read_table

        return [
            replace(read_table(self.path / _test_file(place)), source=test["name"])
            for place, test in enumerate(self._tests())
        ]

    def unchanged_sources(self) -> list[Path]:
        """The training files, if all are still as they were; otherwise none."""
        sources = self._sources("train")
        return [Path(source["path"]) for source in sources] if all(map(_is_unchanged, sources)) else []

    def unchanged_test_sources(self) -> list[Path | None]:
        """The file of each test table, or None where it had none, or that has gone or changed."""
        return [Path(test["path"]) if _is_unchanged(test) else None for test in self._tests()]

    def require_unchanged_sources(self) -> None:
        """A training file may have gone, since the folder has its table, but it may not have changed."""
        for source in self._sources("train"):
            if Path(source["path"]).exists() and not _is_unchanged(source):
                raise InputError(
                    f"The training data {source['path']} has changed since the run in {self.path} began. "
                    "Restore it, or start a new run."
                )

    def save(self, outcome: Outcome) -> None:
        """The rule comes last, so that whoever finds it finds the rest."""
        front = [_formula_record(entry.rule) | _without(vars(entry), "rule") for entry in outcome.front]
        chosen = _formula_record(outcome.rule)
        _write_json(
            self.path / _FRONT,
            {
                "chosen": chosen["formula"],
                "calibration": chosen["calibration"],
                "reason": outcome.reason,
                "rules": front,
            },
        )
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
            estimate = record["estimate"] and Estimate(**own_fields(Estimate, record["estimate"]))
            history = tuple(Moment(**moment) for moment in record["history"])
        shared = rule_to_json(replace(load_rule(self.rule_path), provisional=not summary.finished))

        def rule_of(formula: str, calibration: Any) -> Rule:
            own = {"formula": formula, "calibration": calibration}
            return rule_from_json(shared | own, str(self.path / _FRONT))

        # A live run may save between two reads, so the rule and the front come from one file.
        with self._record(_FRONT) as record:
            front = (
                FrontRule(rule_of(entry.pop("formula"), entry.pop("calibration", None)), **entry)
                for entry in record["rules"]
            )
            chosen = rule_of(record["chosen"], record.get("calibration"))
            return Outcome(chosen, tuple(front), estimate, history, summary, record.get("reason", ""))

    def _sources(self, kind: str) -> list[dict[str, str]]:
        with self._record(_SOURCES) as record:
            return [dict(source) for source in record[kind]]

    def _tests(self) -> list[dict[str, str]]:
        """The first release recorded no name, and no entry at all for a test table that came from no file."""
        first = self.path / _test_file(0)
        tests = self._sources("test") or ([{}] if first.exists() else [])
        return [{"name": test.get("path", str(first)), **test} for test in tests]

    @contextmanager
    def _record(self, name: str) -> Iterator[dict[str, Any]]:
        with reading(path := self.path / name):
            record = json.loads(path.read_bytes())
            require_known_format(record, path)
            yield record


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes out of a folder. The lock is dropped when its process ends, however it ends."""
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


def _has_only_inputs(path: Path) -> bool:
    """Whether the folder holds a run's lock file, and nothing but copies of its input."""
    own = (_LOCK, *_INPUTS)
    return (path / _LOCK).exists() and all(any(map(entry.match, own)) for entry in path.iterdir())


def _remove(path: Path, *patterns: str) -> None:
    for pattern in patterns:
        for entry in path.glob(pattern):
            entry.unlink(missing_ok=True)


def _describe(source: Path) -> dict[str, str]:
    return {"path": str(source.resolve()), "sha256": source_digest(source)}


def _is_unchanged(source: dict[str, str]) -> bool:
    path = source.get("path")
    return path is not None and os.access(path, os.R_OK) and source_digest(Path(path)) == source.get("sha256")


def _test_file(place: int) -> str:
    return f"test-{place + 1}.csv" if place else "test.csv"


def _formula_record(rule: Rule) -> dict[str, Any]:
    """What differs between the rules of one front. They share the rest with `rule.json`."""
    stored = rule_to_json(rule)
    return {"formula": stored["formula"], "calibration": stored.get("calibration")}


def source_digest(source: Path) -> str:
    """The SHA-256 of a file, or of the XML files in an RTE-6 folder."""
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
