import subprocess
import sys


def test_the_catalogue_and_settings_import_nothing_heavy():
    code = "import sys, gpsearch.features.selection, gpsearch.features.settings; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "nltk", "wordfreq", "regex"} & set(modules)
