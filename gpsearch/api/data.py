"""Whatever users give as data, and its features under the settings that each rule asks for."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from gpsearch.api.compiling import announce_compilation
from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.features.catalogue import FEATURES, feature_info
from gpsearch.features.hashes import hash_pairs
from gpsearch.features.info import FeatureInfo
from gpsearch.features.nli.model import MODEL_FEATURES, Model
from gpsearch.features.selection import Selection as Selection
from gpsearch.features.selection import functions_in, known_names, require_known, resolve_names
from gpsearch.features.settings import (
    DEFAULT_SETTINGS,
    FeatureSettings,
    note_changed_definitions,
    require_same_settings,
    same_settings,
    without_model,
)
from gpsearch.features.store import current_store
from gpsearch.labels import fold_to_two_way, is_entailment_task, ways_of
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.parallel.workers import Workers
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of
from gpsearch.rules.training import labelled_rows
from gpsearch.sources import from_columns, read_data
from gpsearch.sources.leaks import with_row_hashes
from gpsearch.sources.tables import concatenate, numeric_column
from gpsearch.table import PAIR_HASH, TEXT_HASH, Table

_PAIRS_WORTH_MENTIONING = 20_000

log = logging.getLogger("gpsearch")


class Frame(Protocol):
    """A dataframe, or a mapping of names to columns."""

    def __getitem__(self, name: Any, /) -> Any: ...


Source = str | Path | Pairs | Table | Frame | Iterator[Any]


@checked
def read(source: Source, options: ReadOptions = DEFAULT_OPTIONS) -> Pairs | Table:
    """The pairs or the table in a file, an RTE-6/7 folder, a corpus such as `rte3-dev`, a frame or tuples."""
    if isinstance(source, Pairs | Table):
        return source
    return read_data(source, options) if isinstance(source, str | Path) else from_columns(source, options)


class Dataset:
    """Pairs or a table behind one interface.

    `settings` are those that the user asked for, if any. They serve the rules that record none.
    `features` supplies the user's functions; the names in it are ignored.
    """

    def __init__(
        self,
        source: Source,
        options: ReadOptions = DEFAULT_OPTIONS,
        settings: FeatureSettings | None = None,
        jobs: int = 1,
        features: Selection = (),
    ) -> None:
        Workers(jobs)  # Refuses a bad number now, however small the data.
        self.functions = functions_in(features)
        data = read(source, options)
        self.data: Pairs | Table = with_row_hashes(data) if isinstance(data, Table) else data
        self.settings = settings
        self.jobs = jobs
        if settings is not None and isinstance(self.data, Table):
            self._require_settings(self.data, settings.to_json(), "the options given")
            if settings.model_features and not set(settings.model_features) & set(self.data.names):
                raise InputError(
                    f"{self.data.source} is a feature table, and `model` needs the pairs themselves."
                )

    def pairs(self, purpose: str) -> Pairs:
        if isinstance(self.data, Table):
            raise InputError(
                f"{self.data.source} is a feature table, and {purpose} needs the pairs themselves."
            )
        return self.data

    def offers(self, names: Sequence[str]) -> bool:
        """Pairs offer a model's features too: a rule that uses them names the model."""
        neural = MODEL_FEATURES if isinstance(self.data, Pairs) else ()
        return set(names) <= {*known_names(self.data, self.settings, self.functions), *neural}

    def select(self, selection: Selection) -> tuple[str, ...]:
        """The names that a selection means for this data."""
        names = resolve_names(selection, self.data, self.settings)
        if (added := self.settings.model_features if self.settings else ()) and set(added).isdisjoint(names):
            log.warning(f"The model is not used: add {','.join(added)} to `features`.")
        return names

    def info(self, names: Sequence[str]) -> dict[str, FeatureInfo]:
        """What each of these features declares. A user's own columns declare nothing, and are left out."""
        if isinstance(self.data, Table):
            known = feature_info(names, self.data.settings)
        else:
            computed = self.settings.model_features if self.settings else ()
            known = FEATURES | {
                name: info
                for name, info in MODEL_FEATURES.items()
                if name in computed or name not in self.data.columns
            }
        known |= {name: feature.info for name, feature in self.functions.items()}
        return {name: known[name] for name in names if name in known}

    def table(
        self, names: Sequence[str], recorded: Mapping[str, Any] | None = None, owner: str = ""
    ) -> Table:
        """These features alone, under the settings that `owner` has `recorded`, if any."""
        settings = self._checked_settings(names, recorded, owner)
        if isinstance(self.data, Pairs):
            return self._compute(self.data, names, settings)
        return self.data if self.data.names == names else self.data.with_features(names)

    def tables_for(self, rules: Sequence[Rule], by: str | None = None) -> list[Table]:
        """A table for each rule. Rules with equal settings share one, of just the features that they use.

        Where a breakdown is `by` one of our features, the first table has that too.
        """
        used = list(map(features_of, rules))
        chosen = [
            self._checked_settings(names, rule.settings, f"the rule {rule.name}")
            for rule, names in zip(rules, used, strict=True)
        ]
        if isinstance(self.data, Table):
            return [self.data] * len(rules)
        needed: dict[FeatureSettings, dict[str, None]] = {settings: {} for settings in chosen}
        for names, settings in zip(used, chosen, strict=True):
            needed[settings] |= dict.fromkeys(names)
        if (
            by
            and by in (*FEATURES, *chosen[0].model_features, *self.functions)
            and by not in self.data.columns
        ):
            needed[chosen[0]][by] = None
        tables = {
            settings: self._compute(self.data, list(names), settings) for settings, names in needed.items()
        }
        return [tables[settings] for settings in chosen]

    def require(self, rule: Rule) -> None:
        """Refuses a rule that cannot run on this data. It computes nothing."""
        self._checked_settings(features_of(rule), rule.settings, f"the rule {rule.name}")

    def take(self, rows: NDArray[np.intp]) -> Self:
        """The rows at these positions."""
        part, data = copy(self), self.data
        if isinstance(data, Table):
            part.data = data.take(rows)
            return part

        def taken(cells: list[str]) -> list[str]:
            return [cells[row] for row in rows.tolist()]

        ids, texts, hypotheses, labels = map(taken, (data.ids, data.texts, data.hypotheses, data.labels))
        columns = {name: taken(cells) for name, cells in data.columns.items()}
        part.data = Pairs(ids, texts, hypotheses, labels, columns, data.source)
        return part

    def settings_for(self, recorded: Mapping[str, Any] | None, owner: str) -> FeatureSettings:
        """The settings under which to compute features for `owner`, a rule or a table."""
        if recorded is None:
            return self.settings or DEFAULT_SETTINGS
        settings, current = _settings_of(json.dumps(dict(recorded)))
        if self.settings is not None:
            settings = settings.located_by(self.settings)
            if not same_settings(recorded, self.settings.to_json()):
                log.warning("The feature settings given do not apply to %s, which has its own.", owner)
        note_changed_definitions(recorded, owner, current, self.data.source)
        return settings

    def _checked_settings(
        self, names: Sequence[str], recorded: Mapping[str, Any] | None, owner: str
    ) -> FeatureSettings:
        """Refuses features that this data cannot give, and returns the settings to compute them with."""
        if isinstance(self.data, Pairs):
            settings = self.settings_for(recorded, owner)
            require_known(names, known_names(self.data, settings, self.functions), self.data)
            return settings
        require_known(names, self.data.known_names(), self.data)
        if recorded is not None:
            uses_model = not MODEL_FEATURES.keys().isdisjoint(names)
            self._require_settings(self.data, recorded if uses_model else without_model(recorded), owner)
            if self.data.settings is not None:
                note_changed_definitions(recorded, owner, self.data.settings, self.data.source)
        return DEFAULT_SETTINGS

    @staticmethod
    def _require_settings(table: Table, wanted: Mapping[str, Any], owner: str) -> None:
        if table.settings is None:
            log.warning("%s has no settings file, so it cannot be checked against %s.", table.source, owner)
        else:
            require_same_settings(table.settings, wanted, table.source, owner)

    def _compute(self, pairs: Pairs, names: Sequence[str], settings: FeatureSettings) -> Table:
        """The user's own features come first, so that a fault in one shows before any long work."""
        ours = [name for name in names if name in FEATURES or name in settings.model_features]
        if hidden := [name for name in names if name in pairs.columns and name in (*ours, *self.functions)]:
            log.warning(
                f"{pairs.source} has a column named as a feature, so that is computed instead: "
                f"{', '.join(hidden)}. Rename the column to use your own numbers."
            )
        own = {name: self._own_column(pairs, name) for name in names if name not in ours}
        table = self._stored_or_computed(pairs, ours, settings) if ours else _without_features(pairs)
        return _with_columns(table, own, names)

    def _own_column(self, pairs: Pairs, name: str) -> NDArray[np.float64]:
        if name in self.functions:
            return self.functions[name].values(pairs)
        return numeric_column(pairs.columns[name], name, pairs.source)

    def _stored_or_computed(self, pairs: Pairs, names: Sequence[str], settings: FeatureSettings) -> Table:
        if (store := current_store.get()) is None:
            return self._compute_ours(pairs, names, settings)
        values = store(pairs, names, settings, lambda some: self._compute_ours(pairs, some, settings).values)
        return replace(
            _without_features(pairs), names=tuple(names), values=values, settings=settings.to_json()
        )

    def _compute_ours(self, pairs: Pairs, names: Sequence[str], settings: FeatureSettings) -> Table:
        from gpsearch.features.compute import compute_table

        announce_compilation()
        if len(pairs) >= _PAIRS_WORTH_MENTIONING:
            log.info(f"Computing {len(names)} features of {len(pairs):,} pairs.")
        if built_in := [name for name in names if name in FEATURES]:
            table = compute_table(pairs, built_in, settings, self.jobs)
        else:
            table = replace(_without_features(pairs), settings=settings.to_json())
        if len(built_in) == len(names) or not isinstance(settings.model, Model):
            return table
        from gpsearch.features.nli.columns import model_columns

        return _with_columns(
            table, model_columns(pairs, settings.model, settings.model_precision, self.jobs), names
        )


@lru_cache(maxsize=16)
def _settings_of(recorded: str) -> tuple[FeatureSettings, Mapping[str, Any]]:
    """The settings in a JSON text, and today's record of them. A service asks for the same in every call."""
    settings = FeatureSettings.from_json(json.loads(recorded))
    return settings, settings.to_json()


def joined_table(parts: Sequence[Dataset], selection: Selection) -> Table:
    """The selected features of all the parts' rows. Pairs beside a table get its features and settings."""
    leader = next((part for part in parts if isinstance(part.data, Table)), parts[0])
    recorded = leader.data.settings if isinstance(leader.data, Table) else None
    names = leader.select(selection)
    tables = [part.table(names, recorded, leader.data.source) for part in parts]
    if recorded is not None:  # The options have been found equal, and any other difference has been noted.
        tables = [replace(table, settings=table.settings and recorded) for table in tables]
    return concatenate(tables)


def labelled(table: Table, ways: int | None = None) -> Table:
    """The rows that have a gold label, folded to `ways`. The others are counted aloud."""
    kept = labelled_rows(table)
    if len(kept) < len(table):
        log.warning(f"Rows of {table.source} left out for want of a gold label: {len(table) - len(kept):,}.")
    if ways not in (None, 2, 3):
        raise InputError(f"`ways` must be 2 or 3, not {ways}.")
    if ways not in (None, ways_of(kept.labels)) and not is_entailment_task(kept.labels):
        raise InputError(
            f"{table.source} has {ways_of(kept.labels)} classes of its own, so leave out `ways`."
        )
    if ways == 3 and ways_of(kept.labels) == 2:
        raise InputError(f"`ways=3` needs three-way labels, and those of {table.source} are two-way.")
    return replace(kept, labels=fold_to_two_way(kept.labels)) if ways == 2 else kept


def _with_columns(table: Table, columns: Mapping[str, NDArray[np.float64]], order: Sequence[str]) -> Table:
    if not columns:
        return table
    values = np.column_stack([table.values, *columns.values()])
    return replace(table, names=(*table.names, *columns), values=values).with_features(order)


def _without_features(pairs: Pairs) -> Table:
    text_hashes, pair_hashes = hash_pairs(pairs.texts, pairs.hypotheses)
    meta = {**pairs.columns, TEXT_HASH: text_hashes, PAIR_HASH: pair_hashes}
    return Table(
        ids=np.array(pairs.ids, object),
        labels=np.array(pairs.labels, object),
        names=(),
        values=np.empty((len(pairs), 0)),
        meta={name: np.array(column, object) for name, column in meta.items()},
        source=pairs.source,
    )
