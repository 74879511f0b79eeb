"""An NLI model's columns, beside a plain transformers loop."""

import os
import sys
import tempfile
import time
from unittest import mock

import numpy as np

import gpsearch
from benchmarks.accuracy.corpora import read_pairs
from benchmarks.section import at_least, at_most, markdown_table
from gpsearch.features.nli.model import NLI_ENTAILMENT, SUGGESTED
from gpsearch.features.nli.windows import readings_of

TITLE = "An NLI model"
CORPORA = {"rte1": "RTE-1", "rte2": "RTE-2", "rte3": "RTE-3", "sick": "SICK"}
BATCH = 32


def _plain_loop(settings):
    """What the model's card would have a user write: pairs in, log-odds of entailment out."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    folder = settings.model.verified_folder()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)

    @torch.inference_mode()
    def log_odds(pairs):
        batches = (zip(*pairs[start : start + BATCH], strict=True) for start in range(0, len(pairs), BATCH))
        inputs = (
            tokenizer(*map(list, it), padding=True, truncation=True, return_tensors="pt") for it in batches
        )
        logits = torch.cat([network(**batch).logits for batch in inputs])
        return logits.double().softmax(1)[:, network.config.label2id["entailment"]].logit().numpy()

    return log_odds


def _ours(settings):
    def log_odds(pairs):
        with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, GPSEARCH_CACHE=empty):
            return gpsearch.compute_features(pairs, features=NLI_ENTAILMENT, settings=settings).values[:, 0]

    return log_odds


def _timed(log_odds, pairs):
    log_odds(pairs[:2])
    began = time.process_time()
    values = log_odds(pairs)
    return values, time.process_time() - began


def _is_read_as_typed(pair):
    return [[it[:2] for it in claim] for claim in readings_of(*pair, len, sys.maxsize)] == [[pair]]


def measure(quick):
    settings = gpsearch.FeatureSettings(model=SUGGESTED)
    plain_loop, figures = _plain_loop(settings), {}
    for name in CORPORA:
        train = read_pairs(name, "train")
        rows = np.random.default_rng(0).permutation(len(train))[: 2 * BATCH if quick else 16 * BATCH]
        pairs = [(train.texts[row], train.hypotheses[row]) for row in rows]
        (plain, plain_seconds), (ours, our_seconds) = (
            _timed(plain_loop, pairs),
            _timed(_ours(settings), pairs),
        )
        as_typed = np.array(list(map(_is_read_as_typed, pairs)))
        figures[name] = {
            "pairs": len(pairs),
            "plain": plain_seconds,
            "ours": our_seconds,
            "changed": int(((plain > 0) != (ours > 0)).sum()),
            "as_typed": int(as_typed.sum()),
            "largest_move": float(abs(plain - ours)[as_typed].max()),
        }
    return figures


def _total(figures, key):
    return sum(corpus[key] for corpus in figures.values())


def checks(figures):
    pairs = _total(figures, "pairs")
    speed = _total(figures, "plain") / _total(figures, "ours")
    yield at_least(f"An NLI model's columns, {pairs:,} pairs", speed, 2.5, "x a plain loop")
    yield at_most("The model's verdicts that change", 100 * _total(figures, "changed") / pairs, 1, "%")


def describe(figures):
    header = ["Pairs from", "Plain loop, pairs/s", "gpsearch, pairs/s", "Ratio", "Verdicts changed"]
    rows = [
        [
            CORPORA[name],
            f"{it['pairs'] / it['plain']:.1f}",
            f"{it['pairs'] / it['ours']:.1f}",
            f"{it['plain'] / it['ours']:.2f}",
            f"{it['changed']} of {it['pairs']}",
        ]
        for name, it in figures.items()
    ]
    as_typed, largest_move = _total(figures, "as_typed"), max(it["largest_move"] for it in figures.values())
    return f"""{markdown_table(header, rows)}

- The model is `{SUGGESTED}`, in float32 on one core, on random training pairs.
  Times are CPU time once the model is loaded, and gpsearch starts with an empty cache.
- The plain loop pads batches of {BATCH} pairs, in the order given. A verdict is whether entailment has
  more than half of the probability.
- gpsearch cleans the text and reads a hypothesis by sentences. On the {as_typed:,} pairs where that
  changes nothing, the log-odds differ by at most {largest_move:.5f}."""
