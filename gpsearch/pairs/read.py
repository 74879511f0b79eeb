"""Reading pairs from wherever users keep them."""

from pathlib import Path

from gpsearch.errors import InputError, suggestion
from gpsearch.pairs.corpus import CORPUS_NAMES, read_corpus
from gpsearch.pairs.model import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.pairs.sheets import pairs_of_sheet
from gpsearch.reading.formats import open_sheet


def read_pairs(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Pairs:
    """The pairs of a file, of an RTE-6 or RTE-7 folder, or of a name such as `rte3-dev`."""
    if (pairs := read_folder_or_name(source, options)) is not None:
        return pairs
    with open_sheet(Path(source), options) as sheet:
        return pairs_of_sheet(sheet, options)


def read_folder_or_name(source: str | Path, options: ReadOptions) -> Pairs | None:
    """None where `source` is neither, and so must be a file."""
    name = str(source).casefold()
    if name in CORPUS_NAMES and not Path(source).exists():
        return read_corpus(name)
    if (
        name.startswith("rte")
        and name.replace("-", "").replace("_", "").isalnum()
        and not Path(source).exists()
    ):
        raise InputError(
            f"{source} is neither a file nor the name of a corpus.{suggestion(name, CORPUS_NAMES)}"
            f" The names are {', '.join(CORPUS_NAMES)}."
        )
    return None
