"""The tables that ship with gpsearch, and the pairs that the demo judges."""

from dataclasses import replace
from pathlib import Path

from gpsearch.arguments import checked
from gpsearch.errors import InputError, suggestion
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT
from gpsearch.sources.tables import read_table
from gpsearch.table import Table

BUNDLED = ("rte3-dev", "rte3-test")

SAMPLE_TEXT = "After months of talks, Norvik bought the Lisbon shipyard from Aldmar on Friday."
SAMPLE_HYPOTHESES = {
    "Norvik purchased a shipyard.": ENTAILMENT,
    "Mayor Okafor resigned over a tax scandal.": NOT_ENTAILMENT,
    # A hard one: every word is in the text, and only the roles differ.
    "Aldmar bought the shipyard from Norvik.": NOT_ENTAILMENT,
}
"""Each with its right answer."""


@checked
def bundled_table(name: str) -> Table:
    """All features of `rte3-dev` or `rte3-test` under the default settings. It holds no sentences."""
    if name not in BUNDLED:
        raise InputError(f"The bundled tables are {' and '.join(BUNDLED)}.{suggestion(name, BUNDLED)}")
    package = Path(__file__).parents[1]
    # A wheel has the tables inside the package; a checkout has them beside it.
    folder = package / "bundled" if (package / "bundled").is_dir() else package.parent / "features"
    return replace(read_table(folder / f"{name.replace('-', '_')}.csv"), source=name)
