"""One call of `predict` for each pair, as a service makes them."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import psutil

import gpsearch
from benchmarks.inputs import RTE3_DEV
from benchmarks.section import Check, at_most, markdown_table

THREADS = 4

Figures = dict[str, Any]


class OnePair:
    TITLE = "One pair at a time"

    def measure(self, quick: bool) -> Figures:
        rule, pairs = gpsearch.load_rule("general"), _pairs()[: 50 if quick else None]
        gpsearch.predict(rule, ("The service has started.", "The service is warm."))
        new, seen = ([_milliseconds(gpsearch.predict, rule, pair) for pair in pairs] for _ in range(2))
        with ThreadPoolExecutor(THREADS) as pool:
            threaded = _milliseconds(lambda: list(pool.map(lambda it: gpsearch.predict(rule, it), pairs)))
        return {
            "new_ms": np.quantile(new, [0.5, 0.99]).tolist(),
            "seen_ms": np.quantile(seen, [0.5, 0.99]).tolist(),
            "threaded_ms": threaded / len(pairs),
            "batch_ms": _milliseconds(gpsearch.predict, rule, pairs) / len(pairs),
        }

    def checks(self, figures: Figures) -> Iterator[Check]:
        yield at_most("`predict`, one new pair", figures["new_ms"][0], 1, " ms")

    def describe(self, figures: Figures) -> str:
        passes = {"Each pair for the first time": "new_ms", "Again, with its words cached": "seen_ms"}
        rows = [[title, *(f"{it:.2f}" for it in figures[key])] for title, key in passes.items()]
        return f"""With the rule `general` loaded and one call made, `predict` judges raw RTE-3 pairs.

{markdown_table(["Milliseconds", "Median", "99th percentile"], rows)}

A cached pair takes {figures["threaded_ms"]:.2f} ms from {THREADS} threads,
and {figures["batch_ms"]:.2f} ms in a list of them all."""


class ManyCalls:
    TITLE = "A long-lived service"

    def measure(self, quick: bool) -> Figures:
        rule, pairs, done, sizes = gpsearch.load_rule("general"), _pairs(), 0, []
        for calls in (100, 1000) if quick else (10_000, 100_000, 1_000_000):
            for number in range(done, calls):
                text, hypothesis = pairs[number % len(pairs)]
                gpsearch.predict(rule, (f"{text} Zq{number:x}.", hypothesis))
            sizes.append([done := calls, psutil.Process().memory_info().rss / 1e6])
        return {"megabytes": sizes}

    def checks(self, figures: Figures) -> Iterator[Check]:
        (early, before), (late, after) = figures["megabytes"][-2:]
        yield at_most(
            f"`predict`, calls {early:,} to {late:,}: memory growth", 100 * (after / before - 1), 1, "%"
        )

    def describe(self, figures: Figures) -> str:
        rows = [[f"{calls:,}", f"{size:.0f} MB"] for calls, size in figures["megabytes"]]
        return f"""Every call has a word that the process has never seen, so the caches of words fill up.

{markdown_table(["Calls of `predict`", "Memory"], rows)}"""


def _pairs() -> list[tuple[str, str]]:
    pairs = gpsearch.read(RTE3_DEV)
    return list(zip(pairs.texts, pairs.hypotheses, strict=True))


def _milliseconds(function: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - began)


SECTIONS = {"service": OnePair(), "calls": ManyCalls()}
