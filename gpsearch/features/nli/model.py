"""Which NLI model is meant, and where its files are: on the Hugging Face Hub, or in a folder."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import find_spec
from math import inf
from pathlib import Path
from typing import Any, Self

from gpsearch.errors import InputError
from gpsearch.features.info import AGAINST, FOR, FeatureInfo

NLI_ENTAILMENT, NLI_CONTRADICTION = "nli_entailment", "nli_contradiction"
MODEL_FEATURES = {
    NLI_ENTAILMENT: FeatureInfo(
        "The NLI model's log-odds that T entails H, for the weakest sentence of H", FOR, -inf, inf
    ),
    NLI_CONTRADICTION: FeatureInfo(
        "The NLI model's log-odds that T contradicts H, for the most contradicted sentence of H",
        AGAINST,
        -inf,
        inf,
    ),
}
PRECISIONS = ("float32", "bfloat16", "float16")
SUGGESTED = "cross-encoder/nli-deberta-v3-xsmall"

_LABEL_NAMES = {
    NLI_ENTAILMENT: ("entailment", "entailed", "entails", "entail", "supports", "supported"),
    NLI_CONTRADICTION: ("contradiction", "contradicted", "contradicts", "contradict", "refutes", "refuted"),
}
_CONFIG = "config.json"
_WEIGHTS = ("model.safetensors", "model-*.safetensors")
_TOKENIZER = "tokenizer.json"
_VOCABULARIES = ("vocab.txt", "vocab.json", "merges.txt", "*.model")
_DOWNLOADED = (
    *(*_WEIGHTS, "model.safetensors.index.json", _TOKENIZER, *_VOCABULARIES),
    *("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
)


@dataclass(frozen=True)
class Model:
    """A model known by its content. The name and revision only say where to look for it."""

    name: str
    """A name on the Hub, or the absolute path of a folder."""
    revision: str | None
    """The commit on the Hub; None for a folder."""
    sha256: str
    """Of its config, weights and vocabulary."""
    features: tuple[str, ...]
    """A model without a label for contradiction gives one column."""

    @classmethod
    def at(cls, source: str | Path) -> Self:
        """From a folder, `NAME` or `NAME@REVISION`. A model on the Hub is downloaded now."""
        require_libraries()
        if (path := Path(source).expanduser()).is_dir() and source != "":
            name, revision, folder = str(path.resolve()), None, path
        elif not isinstance(source, str) or path.exists() or source.startswith((".", "/", "~")):
            raise InputError(f"The model {source} is not a folder. Give the one that holds its {_CONFIG}.")
        else:
            name, _, wanted = source.partition("@")
            folder = _download(name, wanted or None, ())
            label_positions(folder, name)  # Refuses an unfit model before its weights are fetched.
            revision = folder.name
            folder = _download(name, revision, _DOWNLOADED)
        features = tuple(label_positions(folder, name))
        if not _matching(folder, _WEIGHTS):
            raise InputError(
                f"The model {name} has no model.safetensors. Weights in other formats can run code when "
                "they are loaded, so they are not read. Convert them, or choose another model."
            )
        if not _matching(folder, (_TOKENIZER, *_VOCABULARIES)):
            raise InputError(f"The model {name} has no tokenizer. Save that in the same folder.")
        return cls(name, revision, _digest(folder), features)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        revision = None if data["revision"] is None else str(data["revision"])
        features = tuple(name for name in MODEL_FEATURES if name in data["features"])
        return cls(str(data["name"]), revision, str(data["sha256"]), features)

    def verified_folder(self) -> Path:
        """The folder with exactly the recorded model. The Hub is asked only if there is no copy."""
        require_libraries()
        if self.revision is None:
            folder = Path(self.name)
        elif (cached := _cached(self.name, self.revision)) and _digest(cached) == self.sha256:
            return cached
        else:
            folder = _download(self.name, self.revision, _DOWNLOADED)
        if _digest(folder) != self.sha256:
            fault = "has changed since it was recorded" if folder.is_dir() else "is no longer there"
            raise InputError(
                f"The model {self.name} {fault}. Restore it, or name the folder of a copy with `model`."
            )
        return folder


def require_libraries() -> None:
    if not all(map(find_spec, ("torch", "transformers", "platformdirs"))):
        raise InputError(
            "An NLI model needs transformers and PyTorch. Install them with: pip install 'gpsearch[models]'"
        )


def label_positions(folder: Path, name: str) -> dict[str, int]:
    """Which of the model's outputs each feature reads, by the labels in its config."""
    try:
        config = json.loads((folder / _CONFIG).read_bytes())
        labels = {int(place): str(label) for place, label in config.get("id2label", {}).items()}
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"The model {name} has no readable {_CONFIG}.") from error
    if "auto_map" in config:
        raise InputError(f"The model {name} comes with code of its own, which gpsearch never runs.")
    found = {
        feature: [place for place, label in labels.items() if label.casefold() in spellings]
        for feature, spellings in _LABEL_NAMES.items()
    }
    if len(labels) < 2 or len(found[NLI_ENTAILMENT]) != 1 or len(found[NLI_CONTRADICTION]) > 1:
        raise InputError(
            f"The labels of the model {name} do not say which output is entailment: "
            f"{', '.join(labels.values()) or 'it names none':.200}. Use an NLI classifier such as "
            f"{SUGGESTED}, or name the labels under id2label in a copy's {_CONFIG}."
        )
    return {feature: places[0] for feature, places in found.items() if places}


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, _CONFIG, revision=revision)
    except ValueError:  # No model can have that name.
        return None
    return Path(config).parent if isinstance(config, str) else None


def _download(name: str, revision: str | None, patterns: Sequence[str]) -> Path:
    """The folder in the Hub's cache, with the config and the files that match."""
    from huggingface_hub import hf_hub_download, list_repo_files

    try:
        folder = Path(hf_hub_download(name, _CONFIG, revision=revision)).parent
        for file in list_repo_files(name, revision=folder.name) if patterns else ():
            if "/" not in file and any(fnmatch(file, pattern) for pattern in patterns):
                hf_hub_download(name, file, revision=folder.name)
        return folder
    except Exception as error:  # The Hub's client raises its HTTP library's errors too.
        if (cached := _cached(name, revision)) and _matching(cached, _WEIGHTS):
            return cached
        raise InputError(
            f"The model {name} is not on this machine, and could not be fetched from the Hugging Face Hub. "
            "Check its name and the network. Or, where there is a network, run "
            f"'hf download {name}{f' --revision {revision}' if revision else ''} --local-dir FOLDER', "
            "copy that folder here, and name it with `model`."
        ) from error


def _matching(folder: Path, patterns: Sequence[str]) -> list[Path]:
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


def _digest(folder: Path) -> str:
    vocabulary = _matching(folder, [_TOKENIZER]) or _matching(folder, _VOCABULARIES)
    digest = hashlib.sha256()
    for path in [*_matching(folder, (_CONFIG, *_WEIGHTS)), *vocabulary]:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
