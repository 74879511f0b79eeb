"""Pairs that are not one file: an RTE-6 or RTE-7 folder, or a name such as `rte3-dev`."""

import re
from pathlib import Path

from gpsearch.errors import InputError, suggestion
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.corpus import CORPUS_NAMES, read_corpus
from gpsearch.sources.rte6 import read_topics

_LIKE_A_CORPUS_NAME = re.compile(r"rte[\w-]*")


def read_folder_or_name(source: str | Path, options: ReadOptions) -> Pairs | None:
    """None where `source` is neither, and so must be a file."""
    if Path(source).is_dir():
        return read_topics(source, options)
    name = str(source).casefold()
    if Path(source).exists() or not _LIKE_A_CORPUS_NAME.fullmatch(name):
        return None
    if name not in CORPUS_NAMES:
        raise InputError(
            f"{source}: no such file, folder or corpus.{suggestion(name, CORPUS_NAMES)}"
            f" The corpora are {', '.join(CORPUS_NAMES)}."
        )
    return read_corpus(name)
