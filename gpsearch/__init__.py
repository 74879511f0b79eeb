"""Short, readable inequalities that decide whether a text entails a hypothesis.

Each public name is imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gpsearch.code_cache import ensure_code_cache

ensure_code_cache()

_MODULES = {
    "api.data": ("read",),
    "api.demo": ("bundled_table",),
    "api.evolving": ("evolve", "resume"),
    "api.explaining": ("Explanation", "explain"),
    "api.features": ("compute_features", "list_features"),
    "api.folders": ("load_run", "write_report"),
    "api.predicting": ("Predictions", "predict"),
    "api.rules": ("export", "load_rule", "retune", "to_sympy"),
    "api.runs": ("Run",),
    "api.scoring": ("ablate", "format_scores", "score"),
    "errors": ("InputError",),
    "estimator": ("ConditionClassifier", "PairFeatures"),
    "evaluation.ablation": ("Ablation",),
    "evaluation.results": ("Scores",),
    "features.functions": ("FeatureFunction",),
    "features.settings": ("FeatureSettings", "WordWeights"),
    "features.wordnet.compiler": ("compile_wordnet",),
    "pairs": ("Pairs",),
    "pairs.options": ("ReadOptions",),
    "rules.rule": ("Rule",),
    "search.outcome": ("Progress",),
    "search.stock": ("deap_operator",),
    "search.toolbox": ("default_toolbox",),
    "studies.results": ("Study",),
    "studies.running": ("study",),
    "table": ("Table",),
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}

if TYPE_CHECKING:
    from gpsearch.api.data import read as read
    from gpsearch.api.demo import bundled_table as bundled_table
    from gpsearch.api.evolving import evolve as evolve
    from gpsearch.api.evolving import resume as resume
    from gpsearch.api.explaining import Explanation as Explanation
    from gpsearch.api.explaining import explain as explain
    from gpsearch.api.features import compute_features as compute_features
    from gpsearch.api.features import list_features as list_features
    from gpsearch.api.folders import load_run as load_run
    from gpsearch.api.folders import write_report as write_report
    from gpsearch.api.predicting import Predictions as Predictions
    from gpsearch.api.predicting import predict as predict
    from gpsearch.api.rules import export as export
    from gpsearch.api.rules import load_rule as load_rule
    from gpsearch.api.rules import retune as retune
    from gpsearch.api.rules import to_sympy as to_sympy
    from gpsearch.api.runs import Run as Run
    from gpsearch.api.scoring import ablate as ablate
    from gpsearch.api.scoring import format_scores as format_scores
    from gpsearch.api.scoring import score as score
    from gpsearch.errors import InputError as InputError
    from gpsearch.estimator import ConditionClassifier as ConditionClassifier
    from gpsearch.estimator import PairFeatures as PairFeatures
    from gpsearch.evaluation.ablation import Ablation as Ablation
    from gpsearch.evaluation.results import Scores as Scores
    from gpsearch.features.functions import FeatureFunction as FeatureFunction
    from gpsearch.features.settings import FeatureSettings as FeatureSettings
    from gpsearch.features.settings import WordWeights as WordWeights
    from gpsearch.features.wordnet.compiler import compile_wordnet as compile_wordnet
    from gpsearch.pairs import Pairs as Pairs
    from gpsearch.pairs.options import ReadOptions as ReadOptions
    from gpsearch.rules.rule import Rule as Rule
    from gpsearch.search.outcome import Progress as Progress
    from gpsearch.search.stock import deap_operator as deap_operator
    from gpsearch.search.toolbox import default_toolbox as default_toolbox
    from gpsearch.studies.results import Study as Study
    from gpsearch.studies.running import study as study
    from gpsearch.table import Table as Table
else:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'gpsearch' has no attribute '{name}'")
        globals()[name] = getattr(import_module(f"gpsearch.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
