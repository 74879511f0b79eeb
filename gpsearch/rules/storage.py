"""`rule.json`: a versioned, readable file whose formula text is the model."""

import base64
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpsearch.errors import InputError, refuse_newer_format
from gpsearch.files import write_text
from gpsearch.rules.calibration import LARGEST_SCALE, MOST_LOG_ODDS
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Calibration, Curve, Rule
from gpsearch.rules.structure import features_of, labels_of, size

FORMAT = 1
HASH_BYTES = 8


def rule_to_json(rule: Rule) -> dict[str, Any]:
    """`size` and `features` are for people and other programs; reading takes them from the formula."""
    return {
        "format": FORMAT,
        "name": rule.name,
        "formula": rule_text(rule),
        "size": size(rule),
        "features": list(features_of(rule)),
        "provisional": rule.provisional,
        "settings": None if rule.settings is None else dict(rule.settings),
        "calibration": calibration_to_json(rule.calibration),
        "training_pairs": base64.b64encode(rule.training_pairs).decode(),
    }


def rule_from_json(data: Any, source: str = "the rule") -> Rule:
    """`source` is what messages call the data."""
    if not isinstance(data, dict) or type(data.get("format")) is not int or data["format"] < 1:
        raise InputError(f"{source} is not a gpsearch rule: it has no 'format' number.")
    refuse_newer_format(source, data["format"], FORMAT)

    def field(key: str, kind: Any, default: Any) -> Any:
        if not isinstance(value := data.get(key, default), kind):
            raise _damaged(source, f"'{key}' is missing or of the wrong type")
        return value

    formula = field("formula", str, None)
    try:
        rule = parse_rule(formula)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return replace(
        rule,
        name=field("name", str, rule.name),
        settings=field("settings", dict | None, None),
        provisional=field("provisional", bool, False),
        training_pairs=_decode_hashes(field("training_pairs", str, ""), source),
        calibration=calibration_from_json(data.get("calibration"), rule, source),
    )


def calibration_to_json(calibration: Calibration | None) -> dict[str, Any] | None:
    if calibration is None:
        return None
    return {"labels": list(calibration.labels), "curves": [curve._asdict() for curve in calibration.curves]}


def calibration_from_json(data: Any, rule: Rule, source: str) -> Calibration | None:
    """The calibration that was stored beside this rule's formula, if any."""
    if data is None:
        return None
    try:
        labels = tuple(data["labels"])
        curves = tuple(Curve._make(float(curve[name]) for name in Curve._fields) for curve in data["curves"])
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise _damaged(source, "'calibration' lacks its labels or curves") from error
    is_named = all(isinstance(label, str) for label in labels) and set(labels_of(rule)) <= set(labels)
    if not (is_named and len(set(labels)) == len(labels) == len(curves) + 1 > 1):
        raise _damaged(source, "'calibration' is not for the formula's labels")
    for intercept, below, above, scale in curves:
        are_bounded = all(0 <= term <= MOST_LOG_ODDS for term in (abs(intercept), below, above))
        if not (are_bounded and 0 < scale <= LARGEST_SCALE):
            raise _damaged(source, "a number in 'calibration' is out of range")
    return Calibration(labels, curves)


def rule_json_text(rule: Rule) -> str:
    return json.dumps(rule_to_json(rule), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def save_rule(rule: Rule, path: str | Path) -> None:
    write_text(Path(path), rule_json_text(rule))


def load_rule(path: str | Path) -> Rule:
    try:
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the rule {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise _damaged(str(path), f"it is not JSON ({error})") from error
    return rule_from_json(data, str(path))


def _decode_hashes(text: str, source: str) -> bytes:
    try:
        hashes = base64.b64decode(text, validate=True)
    except ValueError as error:
        raise _damaged(source, "'training_pairs' is not base64") from error
    if len(hashes) % HASH_BYTES:
        raise _damaged(source, "'training_pairs' is cut short")
    return hashes


def _damaged(source: str, cause: str) -> InputError:
    return InputError(f"{source} is damaged: {cause}. Restore it, or save the rule again.")
