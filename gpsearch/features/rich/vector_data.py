"""WordLlama's vectors of word pieces, read from its package's folder.

Importing the package would be slow, and its loader may reach for the network.
"""

from functools import lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

PIECES, DIMENSIONS = 32_000, 256
MATRIX = "weights/l2_supercat_256.safetensors"
TOKENIZER = "tokenizers/l2_supercat_tokenizer_config.json"
_HEADER_SIZE_BYTES = 8
_SAMPLED_ROWS = 128


def data_path(name: str) -> Path:
    package: Any = find_spec("wordllama")
    return Path(package.origin).parent / name


@lru_cache(maxsize=1)
def piece_vectors() -> NDArray[np.uint16]:
    """A row of half-precision floats for each piece, as their bits, mapped from the safetensors file."""
    data = np.asarray(np.memmap(data_path(MATRIX), np.uint8, "r"))
    start = _HEADER_SIZE_BYTES + int.from_bytes(data[:_HEADER_SIZE_BYTES], "little")
    return data[start:].view("<u2").reshape(PIECES, DIMENSIONS)


def pieces_of(words: str) -> list[int]:
    """The rows of `piece_vectors` that spell these words."""
    tokenizer, spelling = _tokenizer(), "▁" + words.replace(" ", "▁")
    whole = tokenizer.token_to_id(spelling)  # Merging letters would reach the same piece, slowly.
    return tokenizer.encode(spelling).ids if whole is None else [whole]


@lru_cache(maxsize=1)
def _tokenizer() -> Any:
    """The bare model, which is quicker, and takes `<s>` for text like any other."""
    from tokenizers import Tokenizer

    bare: Any = Tokenizer(Tokenizer.from_file(str(data_path(TOKENIZER))).model)
    # Version 1 encodes only once it is compiled. The extra `models` brings an older one, for transformers.
    return bare.compile() if hasattr(bare, "compile") else bare


@lru_cache(maxsize=1)
def vector_digest() -> str:
    """Tells one release of the data from another. It reads evenly spaced rows, since training moves all."""
    digest = sha256(piece_vectors()[:: PIECES // _SAMPLED_ROWS].tobytes())
    digest.update(data_path(TOKENIZER).read_bytes())
    return digest.hexdigest()[:16]
