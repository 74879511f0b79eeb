"""The RTE sets that NLTK distributes, by name."""

import io
import logging

from gpsearch.errors import InputError
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS
from gpsearch.sources.markup import read_rte_xml
from gpsearch.sources.pairs import pairs_of_sheet

CORPUS_NAMES = tuple(f"rte{challenge}-{part}" for challenge in (1, 2, 3) for part in ("dev", "test"))


def read_corpus(name: str) -> Pairs:
    text = _corpus_file(name).decode("utf-8-sig")
    pairs = pairs_of_sheet(read_rte_xml(iter([text]), name, DEFAULT_OPTIONS), DEFAULT_OPTIONS)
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

    with nltk.data.find(resource).open() as stream:
        return stream.read()
