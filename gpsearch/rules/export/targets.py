"""The export targets."""

from collections.abc import Callable

from gpsearch.errors import InputError, suggestion
from gpsearch.rules.export.latex import to_latex
from gpsearch.rules.export.python import to_python
from gpsearch.rules.export.sql import to_sql, to_sql_probability
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.storage import rule_json_text

TARGETS: dict[str, Callable[[Rule], str]] = {
    "text": rule_text,
    "json": rule_json_text,
    "python": to_python,
    "sql": to_sql,
    "sql-probability": to_sql_probability,
    "latex": to_latex,
}
SUFFIXES = {".json": "json", ".py": "python", ".sql": "sql", ".tex": "latex"}


def export(rule: Rule, target: str) -> str:
    """The rule in the language of `target`, without a final newline."""
    if target not in TARGETS:
        raise InputError(
            f"Cannot export to '{target}'; choose from {', '.join(TARGETS)}.{suggestion(target, TARGETS)}"
        )
    return TARGETS[target](rule).removesuffix("\n")
