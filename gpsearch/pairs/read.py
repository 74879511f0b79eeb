"""Reading pairs from wherever users keep them."""

import re
from pathlib import Path

from gpsearch.errors import InputError, suggestion
from gpsearch.pairs.corpus import CORPUS_NAMES, read_corpus
from gpsearch.pairs.model import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.pairs.rte6 import read_topics
from gpsearch.pairs.sheets import pairs_of_sheet
from gpsearch.reading.formats import open_sheet

_LIKE_A_CORPUS_NAME = re.compile(r"rte[\w-]*")


def read_pairs(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Pairs:
    """The pairs of a file, of an RTE-6 or RTE-7 folder, or of a name such as `rte3-dev`."""
    if (pairs := read_folder_or_name(source, options)) is not None:
        return pairs
    with open_sheet(Path(source), options) as sheet:
        return pairs_of_sheet(sheet, options)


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
