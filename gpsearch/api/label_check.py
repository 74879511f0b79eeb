"""Noticing labels that were read the wrong way round, as where "yes" marks a hallucination."""

import logging
import math

import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.catalogue import FEATURES
from gpsearch.labels import ENTAILMENT, NO_LABEL, is_entailment_task
from gpsearch.pairs.options import ReadOptions
from gpsearch.table import Table

_CLEAR_AUC = 0.4
_CLEAR_DEVIATIONS = 3.0
_SAMPLE_ROWS = 20_000


def check_label_direction(table: Table, part: range, source: str, options: ReadOptions) -> None:
    """Stops where, in this part of the table, the pairs labelled entailment clearly have less support.

    Support is the sum of the built-in features, each standardised and turned to speak for entailment.
    Labels whose meaning the user has given draw only a warning, since some corpora are built to mislead.
    """
    names = [name for name in table.names if name in FEATURES and FEATURES[name].direction]
    if table.settings is None or not names or not is_entailment_task(table.labels):
        return
    rows = part.start + np.flatnonzero(table.labels[part.start : part.stop] != NO_LABEL)
    rows = np.random.default_rng(0).permutation(rows)[:_SAMPLE_ROWS]
    entails, support = table.labels[rows] == ENTAILMENT, np.zeros(len(rows))
    if entails.all() or not entails.any():
        return
    for name in names:
        column = table.column(name)[rows]
        support += FEATURES[name].direction * column / (column.std() or 1.0)
    # The Mann-Whitney test: how often an entailing pair has more support than another pair.
    positives, negatives = support[entails], np.sort(support[~entails])
    wins = sum(np.searchsorted(negatives, positives, side).sum() for side in ("left", "right")) / 2
    comparisons = len(positives) * len(negatives)
    auc, deviation = wins / comparisons, math.sqrt((len(rows) + 1) / (12 * comparisons))
    if auc > min(_CLEAR_AUC, 0.5 - _CLEAR_DEVIATIONS * deviation):
        return
    finding = (
        f"The labels of {source} run against the evidence: a pair labelled entailment has less support"
        f" than another pair {1 - auc:.0%} of the time."
    )
    if not options.labels:
        raise InputError(
            f"{finding} Say what they mean with `labels`; where yes marks a hallucination, that is"
            ' `labels="yes=not_entailment,no=entailment"`. Meanings that you give are always accepted.'
        )
    logging.getLogger("gpsearch").warning(f"{finding} Check that `labels` is the right way round.")
