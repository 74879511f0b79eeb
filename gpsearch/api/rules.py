"""Finding, fitting and exporting rules."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from gpsearch.api.data import Dataset, Selection, Source, labelled
from gpsearch.api.outputs import existing_path, prepare_output
from gpsearch.arguments import checked
from gpsearch.errors import InputError, suggestion
from gpsearch.features.settings import DEFAULT_SETTINGS, FeatureSettings, same_settings
from gpsearch.files import write_text
from gpsearch.labels import is_entailment_task
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.rules import storage, tuning
from gpsearch.rules.export import targets
from gpsearch.rules.papers import BUILT_IN, cosine_features, fit_cosine
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of, labels_of


class HasRule(Protocol):
    """A `Run`, or an entry of its front."""

    @property
    def rule(self) -> Rule: ...


RuleSource = Rule | str | Path | HasRule
"""A rule, a run or its folder, `RUN@SIZE`, a `rule.json`, a text export, a built-in name or a formula."""

SHIPPED = ("general", "general-nli")
"""The evolved rules in the folder `shipped`."""

COSINES = {"cosine": False, "cosine-log": True}
"""Whether each takes the logarithmic weights."""

_NAMES = (*SHIPPED, *BUILT_IN, *COSINES)
_RULE_FILE = "rule.json"
_ON_THE_FRONT = re.compile(r"(.+)@(\d{1,9})")
_ONLY_IN_FORMULAS = re.compile(r"[<>=≤≥⩽⩾*+^(]")


@checked
def load_rule(
    rule: RuleSource,
    *,
    train: Source | None = None,
    ways: int | None = None,
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> Rule:
    """The rule that a name, path or formula stands for. `cosine` and `cosine-log` are fitted on `train`."""
    [loaded] = load_rules([rule], None if train is None else Dataset(train, options, settings, jobs), ways)
    warn_of_idle_training([rule], train)
    return loaded


def listed_rules(rules: RuleSource | Iterable[RuleSource]) -> list[RuleSource]:
    return list(rules) if isinstance(rules, Iterable) and not isinstance(rules, str) else [rules]


def warn_of_idle_training(sources: Iterable[RuleSource], train: Source | None) -> None:
    if train is not None and not any(map(is_cosine, sources)):
        logging.getLogger("gpsearch").warning(
            "`train` is not used: it serves the papers' rules. To fit another rule's constants, use retune."
        )


def load_rules(sources: Iterable[RuleSource], train: Dataset | None, ways: int | None) -> list[Rule]:
    rules = [_fit(str(source), train, ways) if is_cosine(source) else _load(source) for source in sources]
    for rule in rules:
        if rule.provisional:
            logging.getLogger("gpsearch").warning(f"{rule.name} is provisional: its run has not finished.")
    return rules


def with_model_of(sources: Iterable[RuleSource], settings: FeatureSettings | None) -> FeatureSettings | None:
    """The settings with the NLI model that one of the rules uses, unless they name a model already."""
    if settings is not None and settings.model is not None:
        return settings
    for rule in (_load(source) for source in sources if not is_cosine(source)):
        own = FeatureSettings.from_json(rule.settings) if rule.settings else DEFAULT_SETTINGS
        if set(own.model_features) & set(features_of(rule)):
            return replace(settings or DEFAULT_SETTINGS, model=own.model, model_precision=own.model_precision)
    return settings


def is_cosine(source: RuleSource) -> bool:
    return isinstance(source, str) and source in COSINES


def rule_file(source: RuleSource) -> Path | None:
    """The file that holds the rule, if any."""
    path = None if isinstance(source, str) and source in _NAMES else existing_path(source)
    return path / _RULE_FILE if path and path.is_dir() else path


@checked
def retune(
    rule: RuleSource,
    train: Source,
    output: str | Path | None = None,
    *,
    metric: str = "accuracy",
    ways: int | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> Rule:
    """The rule with its constants and probabilities fitted on `train`; saved as JSON to `output`."""
    path = None if output is None else prepare_output(output, train, rule_file(rule), settings)
    source = rule if is_cosine(rule) else _load(rule)
    classes = labels_of(source) if isinstance(source, Rule) else ()
    dataset = Dataset(train, options.expecting(classes), settings, jobs, features)
    [start] = load_rules([source], dataset, ways)
    tuned = start
    if not is_cosine(rule) or metric != "accuracy":
        tuned = tuning.retune(start, labelled(dataset.tables_for([start])[0], ways), metric)
        # Its shape was chosen on the earlier pairs, so those stay training data.
        tuned = replace(tuned, training_pairs=merged_pairs(start, tuned))
    if path is not None:
        storage.save_rule(tuned, path)
    return tuned


def merged_pairs(*rules: Rule) -> bytes:
    """The training pairs of all the rules, each once."""
    joined = b"".join(rule.training_pairs for rule in rules)
    step = storage.HASH_BYTES
    return b"".join(sorted({joined[start : start + step] for start in range(0, len(joined), step)}))


@checked
def export(rule: RuleSource, to: str | None = None, output: str | Path | None = None) -> str:
    """The rule as `text`, `json`, `python`, `sql`, `sql-probability` or `latex`; also written to `output`.

    Without `to`, the ending of `output` decides, or else it is text.
    """
    loaded = load_rule(rule)
    to = to or targets.SUFFIXES.get(Path(output or "").suffix.lower(), "text")
    text = targets.export(loaded, to)
    if to == "text" and loaded.settings and not same_settings(loaded.settings, DEFAULT_SETTINGS.to_json()):
        logging.getLogger("gpsearch").warning(
            f"{loaded.name} has its own feature settings, which text does not record. JSON keeps them."
        )
    if output is not None:
        write_text(prepare_output(output, rule_file(rule)), text + "\n")
    return text


def to_sympy(rule: RuleSource) -> Any:
    """The condition of a two-way rule, or a `Piecewise` whose values are symbols named after the labels."""
    from gpsearch.rules.export import symbolic

    return symbolic.to_sympy(load_rule(rule))


def _fit(name: str, train: Dataset | None, ways: int | None) -> Rule:
    if train is None:
        raise InputError(f"'{name}' learns its thresholds from labelled data. Name that with `train`.")
    table = labelled(train.table(cosine_features(COSINES[name])))
    if not is_entailment_task(table.labels):
        raise InputError(
            f"'{name}' decides entailment, and {table.source} has classes of its own. Say what each means "
            "with `labels`."
        )
    return tuning.cross_calibrated(lambda rows: fit_cosine(rows, ways, COSINES[name]), table)


def _load(source: RuleSource) -> Rule:
    if isinstance(source, Rule):
        return source
    if not isinstance(source, str | Path):
        if isinstance(rule := getattr(source, "rule", None), Rule):
            return rule
        raise InputError(
            f"A value of type {type(source).__name__} is no rule. Give a name, a path, a formula, a Run, or "
            "a Rule such as a classifier's rule_."
        )
    if isinstance(source, str) and source in SHIPPED:
        return _shipped(source)
    if isinstance(source, str) and source in BUILT_IN:
        return BUILT_IN[source]
    name = str(source)
    if path := existing_path(source):
        return replace(_stored(path), name=name)
    if (on_the_front := _ON_THE_FRONT.fullmatch(name)) and (run := existing_path(on_the_front[1])):
        return replace(_from_front(run, int(on_the_front[2])), name=name)
    if isinstance(source, str) and _ONLY_IN_FORMULAS.search(name):
        return parse_rule(name, " ".join(name.split()))
    raise _no_such_rule(name)


@cache
def _shipped(name: str) -> Rule:
    return replace(storage.load_rule(Path(__file__).with_name("shipped") / f"{name}.json"), name=name)


def _stored(path: Path) -> Rule:
    if path.is_dir():
        if not (path / _RULE_FILE).exists():
            raise InputError(
                f"{path} has no {_RULE_FILE}: it is no run folder, or its run has saved nothing yet."
            )
        return storage.load_rule(path / _RULE_FILE)
    # Either export may be saved under any name, and no formula starts with a brace.
    if path.suffix == ".json" or (content := path.read_bytes()).lstrip().startswith(b"{"):
        return storage.load_rule(path)
    try:
        return parse_rule(content.decode("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} holds no rule, as JSON or as a formula. {error}") from error


def _from_front(run: Path, size: int) -> Rule:
    from gpsearch.api.folders import open_run

    front = {entry.size: entry.rule for entry in open_run(run).outcome().front}
    if size not in front:
        raise InputError(
            f"The front of {run} has no rule of size {size}, only of {', '.join(map(str, front))}."
        )
    return front[size]


def _no_such_rule(name: str) -> InputError:
    folder = existing_path(Path(name).parent)
    beside = [str(path.parent) for path in folder.glob(f"*/{_RULE_FILE}")] if folder else []
    return InputError(
        f"There is no rule '{name}'.{suggestion(name, [*_NAMES, *beside])} Give a run folder, a {_RULE_FILE},"
        f' one of {", ".join(_NAMES)}, or a formula such as "rel_h > rel_t + 0.6".'
    )
