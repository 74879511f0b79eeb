"""Digests of the data that other packages supply, so that a change in one of them is noticed."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_FILES = {
    "word frequencies": ("wordfreq", "data/large_en.msgpack.gz"),
    "tagger's lexicon": ("textblob", "en/en-lexicon.txt"),
}
_DIGITS = 12


@cache
def data_digests() -> dict[str, str]:
    """By what messages call the data. None of the three packages is imported."""
    from gpsearch.features.rich.vector_data import vector_digest  # Keeps NumPy out of `--help`.

    return {name: _digest(*place) for name, place in _FILES.items()} | {"word vectors": vector_digest()}


def _digest(package: str, file: str) -> str:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named '{package}'", name=package)
    return hashlib.sha256((Path(spec.origin).parent / file).read_bytes()).hexdigest()[:_DIGITS]
