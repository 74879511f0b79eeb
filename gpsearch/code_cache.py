"""Making sure that Numba has somewhere to keep compiled code."""

import atexit
import os
from pathlib import Path


def ensure_code_cache() -> None:
    """Numba tries the package's folder, then the user's cache folder, and fails where it can write neither.

    That is usual in containers. This process and its workers then share a temporary folder.
    """
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    if os.environ.get("NUMBA_CACHE_DIR") or any(map(_can_write, (Path(__file__).parent, user_cache))):
        return
    import shutil
    import tempfile

    os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="gpsearch-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _can_write(folder: Path) -> bool:
    """Or can make it."""
    nearest = next((path for path in (folder, *folder.parents) if os.access(path, os.F_OK)), folder)
    return os.access(nearest, os.W_OK)
