"""The RTE sets that NLTK distributes, by name."""

import io
import logging
import re

from gpsearch.errors import InputError, suggestion
from gpsearch.nltk_data import explaining_nltk_refusals
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS
from gpsearch.sources.pairs import pairs_of_sheet
from gpsearch.sources.roles import find_roles
from gpsearch.sources.rte_xml import read_rte_xml

CORPUS_NAMES = tuple(f"rte{challenge}-{part}" for challenge in (1, 2, 3) for part in ("dev", "test"))


def is_corpus_name(source: str) -> bool:
    """True for a misspelt one too."""
    return re.fullmatch(r"rte[\w-]*", source, re.IGNORECASE) is not None


def read_corpus(source: str) -> Pairs:
    name = source.casefold()
    if name not in CORPUS_NAMES:
        raise InputError(
            f"{source}: no such file, folder or corpus.{suggestion(name, CORPUS_NAMES)}"
            f" The corpora are {', '.join(CORPUS_NAMES)}."
        )
    sheet = read_rte_xml(iter([_corpus_file(name).decode("utf-8-sig")]), name, DEFAULT_OPTIONS)
    pairs = pairs_of_sheet(sheet, find_roles(sheet.names, DEFAULT_OPTIONS, name), DEFAULT_OPTIONS)
    if name == "rte2-dev":
        logging.getLogger("gpsearch").warning(
            "NLTK's rte2-dev holds %d of the set's 800 pairs. To compare with published figures,"
            " give the full file.",
            len(pairs),
        )
    return pairs


def _corpus_file(name: str) -> bytes:
    import nltk

    resource = f"corpora/rte/{name.replace('-', '_')}.xml"
    try:
        return _installed(resource)
    except LookupError:
        logging.getLogger("gpsearch").warning("Fetching NLTK's RTE corpus for %s.", name)
    try:
        nltk.download("rte", quiet=True, raise_on_error=True, print_error_to=io.StringIO())
        return _installed(resource)
    except (LookupError, OSError, ValueError) as error:
        reason = "it is still not found" if isinstance(error, LookupError) else str(error)
        raise InputError(
            f"{name} needs NLTK's RTE corpus, which is not installed and could not be fetched ({reason})."
            " Run 'python -m nltk.downloader rte' with a network, set NLTK_DATA to a folder that holds"
            " corpora/rte, or give the path of an RTE XML file."
        ) from None


def _installed(resource: str) -> bytes:
    import nltk

    with explaining_nltk_refusals("rte"), nltk.data.find(resource).open() as stream:
        return stream.read()
