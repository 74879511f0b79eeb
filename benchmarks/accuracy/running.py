"""Doing the runs that a folder of results still lacks."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.accuracy.plan import Figures, Job, Plan
from benchmarks.accuracy.readme import SECTIONS, readme
from benchmarks.accuracy.record import Record, describe_machine
from gpsearch.files import write_text


def publish(names: Sequence[str], plan: Plan, output: Path, parallel: int, fresh: bool) -> None:
    paths = {name: output / f"{name}.json" for name in SECTIONS}
    records = {
        name: Record(plan.quick) if fresh and name in names else Record.load(path, plan.quick)
        for name, path in paths.items()
    }
    pending = []
    for name in names:
        jobs = list(SECTIONS[name].jobs(plan))
        records[name].planned = [job.key for job in jobs]
        pending += [(name, job) for job in jobs if job.key not in records[name].runs]
    output.mkdir(parents=True, exist_ok=True)
    for name in names:
        records[name].save(paths[name])
    try:
        for name, key, figures in _run_all(pending, parallel):
            records[name].add(key, figures, describe_machine(parallel))
            records[name].save(paths[name])
    finally:
        for name in names:
            if records[name].finished and (save_extras := SECTIONS[name].save_extras):
                save_extras(plan, records[name].planned_runs(), output)
        write_text(output / "README.md", readme(records))


def _run_all(pending: list[tuple[str, Job]], parallel: int) -> Iterator[tuple[str, str, Figures]]:
    """Longest first, so that no core idles at the end."""
    pending = sorted(pending, key=lambda entry: -entry[1].seconds)
    minutes = sum(job.seconds for _, job in pending) / parallel / 60
    print(f"{len(pending)} runs to do, about {minutes:.0f} min.", file=sys.stderr)
    pool = Parallel(parallel, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    for done, (name, key, figures) in enumerate(pool(delayed(_run)(*entry) for entry in pending), 1):
        print(f"[{done}/{len(pending)}] {name}: {key}", file=sys.stderr)
        yield name, key, figures


def _run(name: str, job: Job) -> tuple[str, str, Figures]:
    with threadpool_limits(1):
        return name, job.key, job.run()
