"""The layers of docs/architecture.md hold, counting imports inside functions too."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
TABLE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("\n\n")[2].splitlines()[2:]
LAYERS = {
    name: layer for layer, row in enumerate(TABLE) for name in re.findall(r"`(\w+)`", row.split("|")[1])
}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "gpsearch").rglob("*.py")
    if path.parent.name != "gpsearch" or not path.name.startswith("__")
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            modules = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (module if module in FILES else node.module for module in modules)


IMPORTS = {module: set(imported_by(path)) & FILES.keys() for module, path in FILES.items()}


def package_of(module):
    return "sources" if module == "gpsearch.pairs.rte6" else module.split(".")[1]


def test_a_package_imports_only_from_the_layers_above_it():
    edges = {(package_of(module), package_of(other)) for module in IMPORTS for other in IMPORTS[module]}
    assert set(map(package_of, FILES)) == LAYERS.keys()
    assert [(one, other) for one, other in edges if one != other and LAYERS[other] >= LAYERS[one]] == []
    assert not edges & {("search", "features"), ("runs", "features"), ("evaluation", "features")}


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(FILES)
