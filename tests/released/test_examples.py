import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

EXAMPLES = sorted(Path(__file__).parent.glob("format-*/examples/*.txt"))


@pytest.mark.parametrize("examples", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_of_a_released_manual_still_run(examples, tmp_path):
    done = subprocess.run([sys.executable, examples], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_names_in_a_released_manual_still_live_where_it_says():
    for path in Path(__file__).parent.glob("format-*/names.txt"):
        for name in path.read_text().split():
            assert resolve_name(f"gpsearch.{name}").__module__ == f"gpsearch.{name.rpartition('.')[0]}"
