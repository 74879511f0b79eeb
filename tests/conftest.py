import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(os.environ.get("GPSEARCH_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    """The folder of outside corpora, which the repository may not hold."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the outside corpora: set GPSEARCH_SHARED to their folder")
    return SHARED
