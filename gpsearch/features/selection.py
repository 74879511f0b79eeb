"""Which features a selection such as `plain,-length_t` means."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from gpsearch.errors import InputError, suggestion
from gpsearch.features.catalogue import ALL, FEATURES, GROUPS, PLAIN
from gpsearch.features.functions import Feature, PairFunction
from gpsearch.features.rich.descriptions import SUMMARIES
from gpsearch.table import Table

Selection = str | PairFunction | Sequence[str | PairFunction]
"""Groups such as `plain`, names, `-name` to leave out, and functions; in a list, or separated by commas."""


def resolve_names(
    selection: Selection, table: Table | None = None, *, columns: Collection[str] = (), source: str = ""
) -> tuple[str, ...]:
    """The features meant, in order and each once: those of a `table`, or else those of pairs.

    Of pairs, the groups hold only built-in features, but a file's own `columns` may be named.
    """
    groups = GROUPS if table is None else _groups_of(table)
    known = [*FEATURES, *columns, *functions_in(selection)] if table is None else table.names
    chosen: dict[str, None] = {}
    for item in _items(selection):
        name = item.name if isinstance(item, Feature) else item
        is_removal = name.startswith("-") and name not in known
        name = name[1:].strip() if is_removal else name
        if is_removal and not chosen:
            raise InputError(f"Say what to leave '{name}' out of, as in '{PLAIN},-{name}'.")
        members = groups.get(name, [name])
        if not (is_removal and name in groups):
            require_known(members, known, source, table is not None)
        if is_removal:
            chosen = {kept: None for kept in chosen if kept not in members}
        else:
            chosen |= dict.fromkeys(members)
    if not chosen:
        raise InputError(
            "No feature is selected. Give 'plain', 'all', 'paper' or names such as 'rel_t,rel_h'."
        )
    return tuple(chosen)


def functions_in(selection: Selection) -> dict[str, Feature]:
    """The user's functions in a selection, by name."""
    functions: dict[str, Feature] = {}
    for feature in (item for item in _items(selection) if isinstance(item, Feature)):
        is_taken = functions.setdefault(feature.name, feature).function != feature.function
        if is_taken or feature.name in FEATURES or feature.name in GROUPS:
            raise InputError(
                f"There is already a feature or group called '{feature.name}'. Give the function another "
                "name, as in Feature(function, name='my_feature')."
            )
    return functions


def require_known(names: Iterable[str], known: Collection[str], source: str, is_table: bool) -> None:
    for name in (name for name in names if name not in known):
        hint = suggestion(name, [*known, *GROUPS])
        if is_table:
            if name in FEATURES:
                hint = " Give the pairs instead, or make the table with that feature."
            raise InputError(f"{source or 'The table'} has no feature '{name}'.{hint}")
        fault = (
            f"'{name}' is neither a feature nor a column of {source}."
            if source
            else f"There is no feature '{name}'."
        )
        raise InputError(
            f"{fault}{hint} 'gpsearch features --list' shows the features. If it is a Python function, pass "
            f"it in Python as features=[{name}]."
        )


def _items(selection: Selection) -> list[str | Feature]:
    if isinstance(selection, str):
        return [name for name in map(str.strip, selection.split(",")) if name]
    items = selection if isinstance(selection, Iterable) and not callable(selection) else [selection]
    return [item if isinstance(item, str | Feature) else Feature(item) for item in items]


def _groups_of(table: Table) -> Mapping[str, Sequence[str]]:
    """`plain` drops the summaries only from a table that gpsearch made, and that has something else."""
    plain = [name for name in table.names if table.settings is None or name not in SUMMARIES]
    return {**GROUPS, ALL: table.names, PLAIN: plain or table.names}
