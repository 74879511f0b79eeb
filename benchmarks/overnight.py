"""Overnight runs, as whole processes: python -m benchmarks.overnight kills|soak|stop|dask

Each command is also a function, which prints its figures as JSON and returns them.
"""

import argparse
import json
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import psutil

from gpsearch.parallel import clusters
from gpsearch.runs import coordinator
from gpsearch.runs.run import search
from gpsearch.search.islands.rounds import round_length
from gpsearch.search.outcome import Progress
from gpsearch.search.settings import Budget, SearchSettings, parse_duration
from gpsearch.sources.tables import read_table
from tests.runs.processes import ROOT, Process, dask_cluster, finish, result, start, summary, write_table

Figures = dict[str, Any]

TABLE = ROOT / "features" / "rte3_dev.csv"
WARM_UP_SECONDS = 120


def kills(count: int = 50, seed: int = 0) -> Figures:
    """`kill -9` at a moment drawn evenly from a whole process's life, then resume, `count` times over."""
    chance, stages, identical = random.Random(seed), Counter[str](), 0
    with _scratch() as scratch:
        evolve = ("evolve", write_table(scratch / "table.csv", 800), "--generations", 200, "--islands", 8)
        lifetime = _timed(finish, *evolve, "-o", scratch / "unbroken")
        while stages.total() < count:
            with TemporaryDirectory(dir=scratch) as parent:
                run = Path(parent) / "run"
                with start(*evolve, "--jobs", chance.choice([1, 2]), "-o", run) as process:
                    time.sleep(chance.uniform(0, lifetime))
                    if not process.is_running():
                        continue
                stages[stage := _stage_of(run)] += 1
                again = (*evolve, "-o", run) if stage == "nothing saved" else ("resume", run)
                finish(*again, "--jobs", chance.choice([1, 2]))
                identical += result(run) == result(scratch / "unbroken")
    return _shown({"kills": count, "identical": identical, "stages": dict(stages)})


def _stage_of(run: Path) -> str:
    if not any(run.glob("*.npz")):
        return "nothing saved"
    if not (run / "rule.json").exists():
        return "before the first rule"
    return "writing the report" if summary(run)["finished"] else "searching"


def soak(duration: str = "30m", jobs: int = 2) -> Figures:
    """Growth compares the peaks after and up to the second minute (in a short run, the middle)."""
    budget = parse_duration(duration)
    samples: list[tuple[float, float, float]] = []
    saves: set[float] = set()
    with _scratch() as scratch:
        run, began = scratch / "run", time.monotonic()
        with start("evolve", TABLE, "--time", duration, "--jobs", jobs, "-o", run) as process:
            while process.is_running():
                with suppress(psutil.Error, FileNotFoundError):
                    saves.add((run / "checkpoint.npz").stat().st_mtime)
                    samples.append((time.monotonic() - began, _memory_mb(process), _folder_mb(run)))
                time.sleep(1)
            assert process.wait() == 0, process.output
            log_lines = process.output.count("\n")
        figures = summary(run)
    settled, times = min(WARM_UP_SECONDS, budget / 2), sorted(saves)
    early = max(memory for seconds, memory, _ in samples if seconds <= settled)
    late = max(memory for seconds, memory, _ in samples if settled < seconds < figures["search_seconds"])
    return _shown(
        {
            "seconds": budget,
            "jobs": jobs,
            "generations": figures["generations"],
            "memory_mb_settled": early,
            "memory_mb_peak_after": late,
            "memory_growth": late / early - 1,
            "memory_mb_peak_with_report": max(memory for _, memory, _ in samples),
            "folder_mb_peak": max(size for *_, size in samples),
            "checkpoint_share": figures["checkpoint_seconds"] / figures["search_seconds"],
            "longest_checkpoint_gap_seconds": max((b - a for a, b in pairwise(times)), default=None),
            "log_lines": log_lines,
            "samples": [[round(value, 2) for value in it] for it in samples[:: len(samples) // 30 or 1]],
        }
    )


def _memory_mb(process: Process) -> float:
    return sum(it.memory_info().rss for it in [psutil.Process(process.pid), *process.descendants()]) / 1e6


def _folder_mb(run: Path) -> float:
    return sum(path.stat().st_size for path in run.iterdir()) / 1e6


def stop(duration: str = "20s", jobs: int = 2, rows: int = 100_000) -> Figures:
    """Seconds from a signal to the exit, and seconds by which a whole process outlasts its `--time`."""
    budget, figures = parse_duration(duration), {}
    with _scratch() as scratch:
        cases = {
            "rte3_dev": (TABLE,),
            "rte3_dev, 512 islands": (TABLE, "--islands", 512),
            f"{rows} rows, three-way": (write_table(scratch / "large.csv", rows, ways=3, features=40),),
        }
        for number, (name, data) in enumerate(cases.items()):
            run = scratch / str(number)
            timed, resume = ("--time", duration, "--jobs", jobs), ("resume", run)
            figures[name] = {
                "evolve_overshoot_seconds": _timed(finish, "evolve", *data, *timed, "-o", run) - budget,
                "resume_overshoot_seconds": _timed(finish, *resume, *timed) - budget,
                "sigint_seconds": _seconds_to_stop(run, jobs, signal.SIGINT),
                "sigterm_seconds": _seconds_to_stop(run, 1, signal.SIGTERM),
            }
    return _shown({"seconds": budget, "jobs": jobs, "cases": figures})


def _seconds_to_stop(run: Path, jobs: int, number: signal.Signals) -> float:
    with start("resume", run, "--time", "1h", "--jobs", jobs) as process:
        process.until_it_says("formulas/s")
        time.sleep(0.5)
        process.signal_group(number)
        seconds = _timed(process.wait)
        assert process.wait() == 130 and "Traceback" not in process.output, process.output
    return seconds


def dask(generations: int = 5400) -> Figures:
    """The same rounds in this process and on one Dask worker, so that the difference is Dask's cost.

    What the coordinator and the scheduler do for an island is serial. Workers can be kept busy until that
    takes as long as the island itself; on separate machines, the network may lower the figure.
    """
    islands = SearchSettings.islands
    local, _ = _round_costs(generations, [])
    with dask_cluster(workers=1) as cluster, clusters.cluster(cluster.address):
        serial = [psutil.Process(), psutil.Process(cluster.scheduler.pid)]
        remote, (coordinating, scheduler) = _round_costs(generations, serial)
    return _shown(
        {
            "islands": islands,
            "round_seconds_in_process": local,
            "round_seconds_on_dask": remote,
            "dask_cost_seconds_per_round": remote - local,
            "work_seconds_per_island": local / islands,
            "coordinator_seconds_per_island": coordinating / islands,
            "scheduler_seconds_per_island": scheduler / islands,
            "workers_kept_busy": int(local / (coordinating + scheduler)),
        }
    )


def _round_costs(generations: int, watched: list[psutil.Process]) -> tuple[float, list[float]]:
    """A full-length round's median wall time, and the mean processor time that each process spends on one."""
    marks: list[list[float]] = []

    def mark(progress: Progress) -> None:
        marks.append([progress.generations, progress.seconds, *(sum(it.cpu_times()[:2]) for it in watched)])

    # A run's first rounds are short, so start as if many had been played.
    with mock.patch.object(coordinator, "round_length", lambda task, done: round_length(task, done + 1000)):
        search(read_table(TABLE), SearchSettings(), Budget(generations=generations), on_progress=mark)
    steps = [[b - a for a, b in zip(*ends, strict=True)] for ends in pairwise(marks)]
    longest = max(step[0] for step in steps)
    _, seconds, *processor = zip(*(step for step in steps if step[0] == longest), strict=True)
    return median(seconds), [sum(own) / len(own) for own in processor]


@contextmanager
def _scratch() -> Iterator[Path]:
    """A temporary folder, once the kernels are compiled."""
    with TemporaryDirectory() as name:
        finish("evolve", TABLE, "--generations", 1, "--jobs", 1, "-o", Path(name) / "warm")
        yield Path(name)


def _timed(function: Callable[..., object], *arguments: object) -> float:
    began = time.monotonic()
    function(*arguments)
    return time.monotonic() - began


def _shown(figures: Figures) -> Figures:
    print(json.dumps(figures, indent=1))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    numbers = {kills: ("count", "seed"), soak: ("jobs",), stop: ("jobs", "rows"), dask: ("generations",)}
    for function, names in numbers.items():
        command = commands.add_parser(
            function.__name__, description=function.__doc__, argument_default=argparse.SUPPRESS
        )
        command.set_defaults(function=function)
        for name in names:
            command.add_argument(f"--{name}", type=int)
        if function in (soak, stop):
            command.add_argument("--time", dest="duration")
    arguments = vars(parser.parse_args())
    arguments.pop("function")(**arguments)


if __name__ == "__main__":
    main()
