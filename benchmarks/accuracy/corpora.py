"""The ten corpora, whose files and reading options stand in `study.toml`."""

import tomllib
from pathlib import Path

import gpsearch
from benchmarks.features import SHARED
from gpsearch import Pairs, ReadOptions

STUDY = tomllib.loads(Path(__file__).with_name("study.toml").read_text(encoding="utf-8"))
PARTS = ("train", "test")
CORPORA = {
    name: (data["train"], data["test"], {key: data[key] for key in data if key not in PARTS})
    for name, data in STUDY["data"].items()
}
HELD_OUT = ("scitail", "mnli")
"""No feature, default or constant was chosen on these two."""
DESIGN = tuple(name for name in CORPORA if name not in HELD_OUT)

TITLES = {
    "rte1": "RTE-1",
    "rte2": "RTE-2",
    "rte3": "RTE-3",
    "sick": "SICK",
    "scitail": "SciTail",
    "csnli": "Counterfactual SNLI",
    "mnli": "MultiNLI",
    "begin": "BEGIN",
    "fever": "FEVER-Symmetric",
    "wice": "WiCE",
}
FIRST_RELEASE = {
    "rte1": 0.590,
    "rte2": 0.655,
    "rte3": 0.700,
    "sick": 0.867,
    "scitail": 0.798,
    "csnli": 0.595,
    "mnli": 0.603,
    "begin": 0.860,
    "fever": 0.692,
    "wice": 0.777,
}
"""The test accuracy of commit 798cf80 with default settings."""


def path_of(name: str, part: str) -> Path:
    return SHARED.resolve() / "data" / STUDY["data"][name][part]


def read_pairs(name: str, part: str) -> Pairs:
    """`part` is `train` or `test`."""
    return gpsearch.read(path_of(name, part), ReadOptions(**CORPORA[name][2]))
