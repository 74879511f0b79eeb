"""Timing whole processes."""

import compileall
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

import psutil

from benchmarks.inputs import scratch

_SAMPLE_SECONDS = 0.025


def gpsearch(*arguments):
    return [sys.executable, "-m", "gpsearch", *map(str, arguments)]


def seconds(command, repeats=1):
    """The median wall time."""
    return median(_run(command, subprocess.Popen.wait)[0] for _ in range(repeats))


def seconds_and_memory(command):
    """The memory is the peak of the resident bytes, summed over the process and all that it starts."""
    elapsed, peak = _run(command, _peak_memory)
    return {"seconds": elapsed, "bytes": peak}


def warm_up():
    """Compile, so that no timed process does."""
    # As pip does on an install, and as the peers have it, even where PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(Path(__file__).parents[1] / "gpsearch", quiet=1)
    from benchmarks.inputs import RTE3_DEV

    seconds(gpsearch("evolve", RTE3_DEV, "--generations", 1, "--jobs", 1, "-o", new_folder()))


def new_folder():
    return scratch(f"run-{time.monotonic_ns()}")


def _run(command, wait):
    with TemporaryFile("w+") as errors:
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process:
            observed = wait(process)
        elapsed = time.perf_counter() - began
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{' '.join(command)} exited with {process.returncode}:\n{errors.read()}")
    return elapsed, observed


def _peak_memory(process):
    root, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in [root, *root.children(recursive=True)]))
        time.sleep(_SAMPLE_SECONDS)
    return peak
