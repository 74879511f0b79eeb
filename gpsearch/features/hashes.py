"""Short hashes that tell, from a table alone, which rows share a text or a whole pair."""

import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

_LOWER_CASE = bytes(range(256)).lower()
_IGNORED = b" \t\n\r\v\f\"'`"
_EMPTY_DIGEST = blake2b(digest_size=8)
_CURLY_QUOTES = "‘’“”"


def hash_pairs(texts: Sequence[str], hypotheses: Sequence[str]) -> tuple[list[str], list[str]]:
    """16 hex digits for each text and each pair. Case, spaces and quotation marks make no difference."""
    text_hashes, pair_hashes = [], []
    for text, hypothesis in zip(texts, hypotheses, strict=True):
        digest = _EMPTY_DIGEST.copy()
        digest.update(_essence(text))
        text_hashes.append(digest.hexdigest())
        digest.update(b" " + _essence(hypothesis))
        pair_hashes.append(digest.hexdigest())
    return text_hashes, pair_hashes


def _essence(text: str) -> bytes:
    if not text.isascii():
        text = "".join(unicodedata.normalize("NFKC", text).casefold().split())
        for quote in _CURLY_QUOTES:
            text = text.replace(quote, "")
    return text.encode("utf-8", "surrogatepass").translate(_LOWER_CASE, _IGNORED)
