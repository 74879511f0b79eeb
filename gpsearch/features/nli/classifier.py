"""A loaded NLI model: passages and claims in, log-odds out."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers

from gpsearch.errors import InputError
from gpsearch.features.nli.deberta import LeanDeberta, is_deberta_v3
from gpsearch.features.nli.model import Model, label_positions
from gpsearch.features.nli.windows import ModelInput, runs_within
from gpsearch.features.ragged import Floats
from gpsearch.parallel.workers import ALL_CORES

BATCH_TOKENS_PER_CORE = 512
"""A batch of this many stays in a core's cache; larger ones were no faster."""
_USUAL_WINDOW = 512
_RESERVED_POSITIONS = 2  # RoBERTa's kind counts positions from 2.
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}

_loading = threading.Lock()


class Classifier:
    """The weights are loaded on first use, so cached pairs and a cluster's coordinator need none."""

    def __init__(self, model: Model, precision: str) -> None:
        self._name, self._precision = model.name, precision
        self._folder = model.verified_folder()
        self._outputs = list(label_positions(self._folder, model.name).values())
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self._network: Any = None
        with self._loading_errors():
            config = transformers.AutoConfig.from_pretrained(self._folder, **_SAFELY)
            # A "[SEP]" or "</s>" in a user's text is only text.
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
                self._folder, split_special_tokens=True, **_SAFELY
            )
        window = self._tokenizer.model_max_length
        positions = getattr(config, "max_position_embeddings", None) or _USUAL_WINDOW
        if window > positions:
            window = positions - _RESERVED_POSITIONS
        self.room: int = window - self._tokenizer.num_special_tokens_to_add(pair=True)
        """How many tokens a passage and a claim may have together."""
        self.count("")  # The first call resets the tokenizer, which threads must not do at once.

    def count(self, text: str) -> int:
        return len(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def log_odds(self, readings: Sequence[ModelInput], jobs: int) -> Floats:
        """A row for each reading, and a column for each of the model's features. Give the longest first."""
        with _loading:
            self._network = self._network or self._load()
        with _threads(jobs), torch.inference_mode():
            is_cpu = self._device.type == "cpu"
            budget = BATCH_TOKENS_PER_CORE * torch.get_num_threads() if is_cpu else np.inf
            logits = np.concatenate([self._logits(batch) for batch in runs_within(readings, budget)])
        if not np.isfinite(logits).all():
            raise InputError(
                f"The model {self._name} gives values that are not numbers in {self._precision}."
            )
        others = [np.logaddexp.reduce(np.delete(logits, output, axis=1), axis=1) for output in self._outputs]
        return logits[:, self._outputs] - np.column_stack(others)

    def _logits(self, batch: Sequence[ModelInput]) -> Floats:
        encoded = self._tokenizer([it.passage for it in batch], [it.claim for it in batch])
        inputs = self._tokenizer.pad(encoded, padding_side="right", return_tensors="pt", verbose=False)
        return self._network(**inputs.to(self._device)).cpu().double().numpy()

    def _load(self) -> Any:
        with self._loading_errors():
            network, report = transformers.AutoModelForSequenceClassification.from_pretrained(
                self._folder,
                use_safetensors=True,
                dtype=getattr(torch, self._precision),
                attn_implementation="eager",  # A config may name a kernel to download and run.
                output_loading_info=True,
                **_SAFELY,
            )
        if missing := sorted(report["missing_keys"]):
            raise InputError(f"The model {self._name} is not a trained classifier: it lacks {missing[0]}.")
        network = network.to(self._device).eval()
        return LeanDeberta(network) if is_deberta_v3(network) else lambda **inputs: network(**inputs).logits

    @contextmanager
    def _loading_errors(self) -> Iterator[None]:
        """One message in place of transformers' progress bars, reports and many kinds of exception."""
        logs: Any = transformers.logging
        verbosity, had_bars = logs.get_verbosity(), logs.is_progress_bar_enabled()
        logs.set_verbosity_error()
        logs.disable_progress_bar()
        try:
            yield
        except Exception as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"The model {self._name} cannot be loaded: {reason}") from error
        finally:
            logs.set_verbosity(verbosity)
            if had_bars:
                logs.enable_progress_bar()


_classifier = lru_cache(maxsize=2)(Classifier)


def load_classifier(model: Model, precision: str) -> Classifier:
    with _loading:
        return _classifier(model, precision)


def log_odds(model: Model, precision: str, jobs: int, readings: Sequence[ModelInput]) -> Floats:
    """The task that a worker runs. Each process loads the model once."""
    return load_classifier(model, precision).log_odds(readings, jobs)


@contextmanager
def _threads(jobs: int) -> Iterator[None]:
    """For all cores, PyTorch's own choice stands."""
    before = torch.get_num_threads()
    torch.set_num_threads(before if jobs == ALL_CORES else jobs)
    try:
        yield
    finally:
        torch.set_num_threads(before)
