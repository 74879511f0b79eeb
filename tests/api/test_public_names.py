import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gpsearch


@pytest.mark.parametrize("name", gpsearch.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(gpsearch, name).__name__ == name
    assert re.search(
        rf"[`=]{name}\b", (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    )


def test_type_checkers_see_the_same_names_as_users():
    tree = ast.parse(Path(gpsearch.__file__).read_text())
    imported = [node for node in ast.walk(tree) if isinstance(node, ast.alias) and node.asname]
    assert sorted(alias.name for alias in imported) == gpsearch.__all__


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import gpsearch.cli; gpsearch.cli.app.build_parser()", "numpy"),
        ("gpsearch.score(gpsearch.bundled_table('rte3-dev')); gpsearch.export('dirrel-2', 'sql')", "numba"),
        ("gpsearch.explain('dirrel-4', 'A dog barks.', 'An animal barks.')", "nltk textblob sklearn pandas"),
    ],
)
def test_common_paths_leave_slow_imports_alone(code, unwanted):
    script = f"import sys, gpsearch; {code}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not set(loaded.split()) & set(unwanted.split())
