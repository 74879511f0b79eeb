"""Which features a selection such as `plain,-length_t` means."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from gpsearch.errors import InputError, suggestion
from gpsearch.features.catalogue import ALL, FEATURES, GROUPS, PLAIN
from gpsearch.features.functions import FeatureFunction, PairFunction
from gpsearch.features.nli.model import MODEL_FEATURES
from gpsearch.features.rich.descriptions import SUMMARIES
from gpsearch.features.settings import FeatureSettings
from gpsearch.pairs import Pairs
from gpsearch.table import Table

Selection = str | PairFunction | Sequence[str | PairFunction]
"""Groups such as `plain`, names, `-name` to leave out, and functions; in a list, or separated by commas."""


def resolve_names(
    selection: Selection,
    data: Pairs | Table | None = None,
    settings: FeatureSettings | None = None,
) -> tuple[str, ...]:
    """The features meant, in order and each once.

    Of pairs, the groups hold the built-in features and those of the model in `settings`; a file's own columns
    must be named. Of a table, `all` is every column.
    """
    groups = _groups_of(data, settings)
    known = known_names(data, settings, functions_in(selection))
    chosen: dict[str, None] = {}
    for item in _items(selection):
        name = item.name if isinstance(item, FeatureFunction) else item
        is_removal = name.startswith("-") and name not in known
        name = name[1:].strip() if is_removal else name
        if is_removal and not chosen:
            raise InputError(f"Say what to leave '{name}' out of, as in '{PLAIN},-{name}'.")
        members = groups.get(name, [name])
        if not (is_removal and name in groups):
            require_known(members, known, data)
        if is_removal:
            chosen = {kept: None for kept in chosen if kept not in members}
        else:
            chosen |= dict.fromkeys(members)
    if not chosen:
        raise InputError(
            "No feature is selected. Give 'plain', 'all', 'paper' or names such as 'rel_t,rel_h'."
        )
    return tuple(chosen)


def functions_in(selection: Selection) -> dict[str, FeatureFunction]:
    """The user's functions in a selection, by name."""
    functions: dict[str, FeatureFunction] = {}
    for feature in (item for item in _items(selection) if isinstance(item, FeatureFunction)):
        is_taken = functions.setdefault(feature.name, feature).function != feature.function
        if is_taken or any(feature.name in taken for taken in (FEATURES, MODEL_FEATURES, GROUPS)):
            raise InputError(
                f"There is already a feature or group called '{feature.name}'. Give the function another "
                "name, as in FeatureFunction(function, name='my_feature')."
            )
    return functions


def known_names(
    data: Pairs | Table | None, settings: FeatureSettings | None, functions: Iterable[str]
) -> Sequence[str]:
    if isinstance(data, Table):
        return data.known_names()
    return [
        *FEATURES,
        *(settings.model_features if settings else ()),
        *functions,
        *(data.columns if data is not None else ()),
    ]


def require_known(names: Iterable[str], known: Collection[str], data: Pairs | Table | None) -> None:
    for name in (name for name in names if name not in known):
        hint = suggestion(name, [*known, *GROUPS])
        if isinstance(data, Table):
            if name in FEATURES or name in MODEL_FEATURES or not hint:
                hint = " Give the pairs instead, or make the table with that feature."
            raise InputError(f"{data.source} has no feature '{name}'.{hint}")
        if name in MODEL_FEATURES:
            raise InputError(f"'{name}' needs an NLI model that has that label. Name one with `model`.")
        fault = (
            f"There is no feature '{name}'."
            if data is None
            else f"'{name}' is neither a feature nor a column of {data.source}."
        )
        raise InputError(
            f"{fault}{hint} 'gpsearch features --list' shows the features. If it is a function of yours, "
            f"pass it in Python: features=[{name}]."
        )


def _items(selection: Selection) -> list[str | FeatureFunction]:
    if isinstance(selection, str):
        return [name for name in map(str.strip, selection.split(",")) if name]
    items = selection if isinstance(selection, Iterable) and not callable(selection) else [selection]
    return [item if isinstance(item, str | FeatureFunction) else FeatureFunction(item) for item in items]


def _groups_of(data: Pairs | Table | None, settings: FeatureSettings | None) -> Mapping[str, Sequence[str]]:
    if isinstance(data, Table):
        # Only in a table that gpsearch made are these names the summaries.
        plain = [name for name in data.names if data.settings is None or name not in SUMMARIES]
        return {**GROUPS, ALL: data.names, PLAIN: plain or data.names}
    added = settings.model_features if settings else ()
    return GROUPS | {group: GROUPS[group] + added for group in (ALL, PLAIN)}
