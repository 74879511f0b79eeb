import subprocess
import sys

import pytest

from gpsearch.errors import InputError
from gpsearch.features.catalogue import DESCRIPTIONS, FAMILIES, resolve_names


def test_names_and_groups_resolve_in_order_without_repeats():
    assert resolve_names("all") == tuple(name for family in FAMILIES for name in family.features)
    assert resolve_names(" rel_h, paper") == ("rel_h", "rel_t", "cos_word", "cos_syn", "cos_ant")
    assert resolve_names(list(DESCRIPTIONS)) == resolve_names("all")


@pytest.mark.parametrize(
    ("selection", "message"), [("rel_t,cos_wrod", "mean 'cos_word'"), (" ,", "No feature")]
)
def test_a_bad_selection_is_refused(selection, message):
    with pytest.raises(InputError, match=message):
        resolve_names(selection)


def test_the_catalogue_and_settings_import_nothing_heavy():
    code = "import sys, gpsearch.features.catalogue, gpsearch.features.settings; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "nltk", "wordfreq", "regex"} & set(modules)
