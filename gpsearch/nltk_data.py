"""A remedy for data that NLTK has found but will not open."""

from collections.abc import Iterator
from contextlib import contextmanager

from gpsearch.errors import InputError


@contextmanager
def explaining_nltk_refusals(package: str) -> Iterator[None]:
    """Wraps the loading of `package`, as NLTK's downloader names it. A LookupError passes."""
    try:
        yield
    except (OSError, ValueError) as error:
        reason = str(error).lower()
        if "hardlink" in reason or "hard link" in reason:
            cause = "its files are hard links, as conda, `cp -l` and some caches make them"
        elif "security violation" in reason or isinstance(error, PermissionError):
            cause = "its files are symbolic links, or their owner or permissions are not what NLTK requires"
        else:
            raise
        raise InputError(
            f"NLTK will not open its '{package}' data, because {cause}. Copy the data to a folder of your own"
            " (cp -rL) and set NLTK_DATA to that, or delete it and run"
            f" 'python -m nltk.downloader {package}'."
        ) from error
