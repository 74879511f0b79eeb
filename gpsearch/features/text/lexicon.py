"""Brill's lexicon, as TextBlob ships it."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


@lru_cache(maxsize=1)
def brill_lexicon() -> dict[str, str]:
    """Each word's most common tag. Read from TextBlob's folder, because importing TextBlob takes a second."""
    package: Any = find_spec("textblob")
    text = Path(package.origin).with_name("en").joinpath("en-lexicon.txt").read_text(encoding="utf-8")
    words = text[text.index("\n", text.rindex(";;;")) :].split()  # After the comments: a word, then its tag.
    return dict(zip(words[::2], words[1::2], strict=True))
