"""All that a pair's features depend on, besides the pair."""

import hashlib
import logging
from collections import deque
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from gpsearch.arguments import check_fields
from gpsearch.errors import InputError, suggestion
from gpsearch.features.digests import data_digests
from gpsearch.features.nli.model import PRECISIONS, Model

FEATURE_VERSION = 2
"""Raised whenever an existing feature would give another value for some pair."""

NONE = "none"
LEXICON = "lexicon"
PERCEPTRON = "perceptron"
TAGGERS = (LEXICON, PERCEPTRON, NONE)
PACKAGED = "packaged"
WORDFREQ = "wordfreq"

_PROVENANCE = ("version", "data")
"""The recorded entries that nobody chooses: they follow from what is installed."""
_MODEL_OPTIONS = ("model", "model_precision")
_noted: deque[tuple[Mapping[str, Any], str]] = deque(maxlen=64)
"""The last settings that got a note, so that a loaded rule gets it once however often it is used."""
_BUILT_IN_SOURCES = {"wordnet": (PACKAGED, NONE), "frequencies": (WORDFREQ,)}


@dataclass(frozen=True)
class WordWeights:
    """How related two words are, by their WordNet relation. The paper prints none: these are ours."""

    lemma: float = 1.0
    synonym: float = 0.9
    hypernym: float = 0.85
    """A direct hypernym or hyponym."""
    other: float = 0.7
    """Meronym, holonym, entailment, cause, similar-to, also-see, verb group or attribute."""

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if not isinstance(weight, int | float) or not 0 <= weight <= 1:
                raise InputError(f"The word weight '{name}' must be a number from 0 to 1, not {weight!r}.")
            object.__setattr__(self, name, float(weight))

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `synonym=0.8,other=0.5`. Weights that are not named keep their defaults."""
        known = [weight.name for weight in fields(cls)]
        weights = {}
        for item in text.split(","):
            name, _, value = map(str.strip, item.partition("="))
            if name not in known:
                raise InputError(
                    f"'{name}' is not a word weight ({', '.join(known)}).{suggestion(name, known)}"
                )
            try:
                weights[name] = float(value)
            except ValueError:
                raise InputError(f"The word weight '{name}' needs a number, as in {name}=0.8.") from None
        return cls(**weights)


@dataclass(frozen=True)
class UserFile:
    """A file known by its content. The path only says where to look for it."""

    path: str
    sha256: str

    @classmethod
    def at(cls, path: str | Path) -> Self:
        try:
            with Path(path).open("rb") as stream:
                return cls(str(Path(path).resolve()), hashlib.file_digest(stream, "sha256").hexdigest())
        except OSError as error:
            raise InputError(
                f"The feature settings name the file {path}, which cannot be read: {error.strerror}."
            ) from error

    def verified_path(self) -> Path:
        if self.at(self.path).sha256 != self.sha256:
            raise InputError(
                f"{self.path} has changed since these feature settings were recorded. "
                "Restore it, or give the path of an unchanged copy in the feature settings."
            )
        return Path(self.path)


@dataclass(frozen=True)
class FeatureSettings:
    tagger: str = LEXICON
    """`lexicon`, `perceptron` or `none`."""
    wordnet: str | Path | UserFile = PACKAGED
    """`packaged`, `none`, or the path of a compiled WordNet."""
    weights: WordWeights = field(default_factory=WordWeights)
    frequencies: str | Path | UserFile = WORDFREQ
    """`wordfreq`, or the path of a corpus in plain UTF-8 text."""
    model: str | Path | Model | None = None
    """An NLI classifier: a folder, or `NAME` or `NAME@REVISION` on the Hugging Face Hub."""
    model_precision: str = PRECISIONS[0]
    """`float32`, `bfloat16` or `float16`."""

    def __post_init__(self) -> None:
        check_fields(self)
        if self.tagger not in TAGGERS:
            hint = suggestion(str(self.tagger), TAGGERS)
            raise InputError(f"'{self.tagger}' is not a tagger ({', '.join(TAGGERS)}).{hint}")
        for name, built_in in _BUILT_IN_SOURCES.items():
            source = getattr(self, name)
            if source not in built_in and not isinstance(source, UserFile):
                object.__setattr__(self, name, UserFile.at(source))
        if self.model_precision not in PRECISIONS:
            raise InputError(
                f"`model_precision` must be one of {', '.join(PRECISIONS)}, not {self.model_precision!r}."
            )
        if self.model is None and self.model_precision != PRECISIONS[0]:
            raise InputError("`model_precision` needs `model`.")
        if self.model is not None and not isinstance(self.model, Model):
            object.__setattr__(self, "model", Model.at(self.model))

    @property
    def model_features(self) -> tuple[str, ...]:
        return self.model.features if isinstance(self.model, Model) else ()

    def located_by(self, given: FeatureSettings) -> Self:
        """These settings, with each file or model taken from where `given` has the same content."""
        moved: dict[str, Any] = {
            name: theirs
            for name in (*_BUILT_IN_SOURCES, "model")
            if isinstance(theirs := getattr(given, name), UserFile | Model)
            and theirs.sha256 == getattr(getattr(self, name), "sha256", None)
        }
        return replace(self, **moved)

    def verify_files(self) -> None:
        for source in (self.wordnet, self.frequencies):
            if isinstance(source, UserFile):
                source.verified_path()

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"version": FEATURE_VERSION, "tagger": self.tagger}
        for name in ("wordnet", "weights", "frequencies"):
            value = getattr(self, name)
            data[name] = value if isinstance(value, str) else dict(vars(value))
        if isinstance(self.model, Model):
            data["model"] = {**vars(self.model), "features": list(self.model.features)}
            data["model_precision"] = self.model_precision
        return data | {"data": dict(data_digests())}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Opens no file: a user's files and model are checked when features are computed."""
        try:
            _refuse_newer_version(data["version"])
            sources: dict[str, Any] = {
                name: _source_from_json(name, data[name]) for name in _BUILT_IN_SOURCES
            }
            if "model" in data:
                sources |= {
                    "model": Model.from_json(data["model"]),
                    "model_precision": data["model_precision"],
                }
            return cls(tagger=data["tagger"], weights=WordWeights(**data["weights"]), **sources)
        except (KeyError, TypeError) as error:
            raise InputError(
                f"The recorded feature settings are damaged ({error}). Restore the file from a copy."
            ) from error


DEFAULT_SETTINGS = FeatureSettings()


def require_same_settings(
    first: Mapping[str, Any], second: Mapping[str, Any], first_name: str, second_name: str
) -> None:
    """Refuse two JSON forms that were given different options."""
    if difference := _first_difference(first, second):
        raise InputError(
            f"{first_name} and {second_name} have different feature settings: {difference}. "
            "Compute the features again with the same settings, or give the pairs instead of a table."
        )


def same_settings(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """Whether two JSON forms were given the same options, whatever version of gpsearch wrote each."""
    return _first_difference(first, second) is None


def note_changed_definitions(
    recorded: Mapping[str, Any], owner: str, used: Mapping[str, Any], source: str
) -> None:
    """Say in one line if the features `used` for `source` are not quite those that `owner` was made with."""
    then, now = recorded.get("version"), used.get("version")
    if then != now:
        for version in (then, now):
            _refuse_newer_version(version)
        note = (
            f"The features are version {then} in {owner} and version {now} for {source}, "
            "so some values differ."
        )
    elif changed := _changed_data(recorded.get("data"), used.get("data")):
        note = (
            f"Another release of the {' and '.join(changed)} was used for {owner} than for {source}, "
            "so some values may differ."
        )
    else:
        return
    if not any(settings is recorded and earlier == note for settings, earlier in tuple(_noted)):
        _noted.append((recorded, note))
        logging.getLogger("gpsearch").warning(note)


def _changed_data(then: Any, now: Any) -> list[str]:
    if not (isinstance(then, Mapping) and isinstance(now, Mapping)):
        return []
    return [name for name in now if then.get(name, now[name]) != now[name]]


def without_model(recorded: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in recorded.items() if name not in _MODEL_OPTIONS}


def _first_difference(first: Mapping[str, Any], second: Mapping[str, Any]) -> str | None:
    ours, theirs = _identities(first), _identities(second)
    if ("model" in ours) != ("model" in theirs):  # A model adds columns, and changes none.
        ours, theirs = without_model(ours), without_model(theirs)
    for setting in ours | theirs:
        if ours.get(setting) != theirs.get(setting):
            return f"{setting} is {ours.get(setting)} in the first and {theirs.get(setting)} in the second"
    return None


def _identities(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each option as one comparable value. Where a user's file lies does not matter."""
    identities = {}
    for name, value in settings.items():
        if name in _PROVENANCE:
            continue
        if not isinstance(value, Mapping):
            identities[name] = value
        elif "sha256" in value:
            identities[name] = f"the {'one' if name == 'model' else 'file'} with SHA-256 {value['sha256']}"
        else:
            identities |= {f"{name}.{part}": number for part, number in value.items()}
    return identities


def _source_from_json(name: str, value: Any) -> str | UserFile:
    return value if value in _BUILT_IN_SOURCES[name] else UserFile(str(value["path"]), str(value["sha256"]))


def _refuse_newer_version(version: Any) -> None:
    if not isinstance(version, int) or version < 1:
        raise InputError(f"The recorded feature settings are damaged: their version is {version!r}.")
    if version > FEATURE_VERSION:
        raise InputError(
            f"These features follow version {version} of the definitions, "
            f"and this gpsearch computes version {FEATURE_VERSION}. Upgrade gpsearch."
        )
