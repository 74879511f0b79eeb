import inspect

import numpy as np
import pytest

import gpsearch
from gpsearch import InputError
from tests.api.toy import planted_columns

TABLE = planted_columns(1, rows=20)
CALLS = {
    "ablate": {"pairs": [("A dog.", "A dog.", "entailment")]},
    "bundled_table": {},
    "compile_wordnet": {"source": "absent", "output": "out.npz"},
    "compute_features": {"pairs": [("A dog.", "A dog.")]},
    "evolve": {"train": TABLE, "generations": 1},
    "explain": {"rule": "a > 1"},
    "export": {"rule": "a > 1"},
    "format_scores": {"scores": gpsearch.score(TABLE, "a > b")},
    "load_rule": {"rule": "a > 1"},
    "load_run": {},
    "predict": {"rule": "a > 1", "data": TABLE},
    "read": {"source": TABLE},
    "resume": {"run": "absent"},
    "retune": {"rule": "a > 1", "train": TABLE},
    "score": {"data": TABLE, "rules": "a > 1"},
    "write_report": {"run": "absent"},
    "FeatureSettings": {},
    "ReadOptions": {},
}


@pytest.mark.parametrize("name", CALLS)
def test_each_argument_of_the_wrong_type_is_refused_by_name(name):
    function = getattr(gpsearch, name)
    for parameter in inspect.signature(function).parameters:
        with pytest.raises(InputError, match="object"):
            function(**CALLS[name] | {parameter: object()})


def test_the_message_says_what_is_wanted():
    with pytest.raises(InputError, match=r"^`generations` must be a whole number or None, not '20'\.$"):
        gpsearch.evolve(TABLE, generations="20")
    with pytest.raises(InputError, match="`n_jobs` must be a whole number"):
        gpsearch.PairFeatures(n_jobs="all").transform([("A dog.", "A dog.")])


@pytest.mark.parametrize("names", [iter(["a"]), {"a"}, np.array(["a"])])
def test_any_collection_serves_as_a_list(names):
    run = gpsearch.evolve(TABLE, features=names, generations=1e0, islands=1)
    assert run.outcome.summary.features == ("a",)


def test_a_run_serves_as_a_rule_and_as_its_folder(tmp_path):
    saved, unsaved = (gpsearch.evolve(TABLE, to, generations=1, islands=1) for to in (tmp_path / "run", None))
    assert gpsearch.load_rule(unsaved) == unsaved.rule
    assert gpsearch.write_report(saved) == tmp_path / "run/report.html"
    with pytest.raises(InputError, match="was not saved"):
        gpsearch.write_report(unsaved)
