from dataclasses import replace

import numpy as np

from gpsearch.features.nli.model import Model
from gpsearch.features.settings import FeatureSettings
from gpsearch.features.store import FolderStore
from gpsearch.pairs import Pairs


def test_a_column_is_computed_again_only_for_other_sentences_or_settings_or_after_damage(tmp_path):
    def computed(names, pairs, settings):
        def compute(missing):
            asked.extend(missing)
            return np.array([[float(len(name)) for name in missing]])

        asked = []
        assert FolderStore(tmp_path)(pairs, names, settings, compute).tolist() == [[*map(len, names)]]
        return asked

    pairs, plain = Pairs(["1"], ["A dog barks."], ["It barks."], [""]), FeatureSettings()
    with_model = replace(plain, model=Model("small", None, "0" * 64, ("nli_entailment",)))
    assert computed(["rel_t"], pairs, plain) == ["rel_t"]
    assert computed(["cos_word", "rel_t"], pairs, plain) == ["cos_word"]
    assert computed(["nli_entailment", "rel_t"], pairs, with_model) == ["nli_entailment"]
    assert computed(["nli_entailment"], pairs, with_model) == []
    assert computed(["rel_t"], pairs, replace(plain, wordnet="none")) == ["rel_t"]
    assert computed(["rel_t"], Pairs(["1"], ["A dog barks."], ["It Barks."], [""]), plain) == ["rel_t"]
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert computed(["rel_t"], pairs, plain) == ["rel_t"]
