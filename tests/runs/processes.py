"""The real command line and a real Dask cluster, as processes. The overnight benchmarks use these too."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import psutil

ROOT = Path(__file__).parents[2]
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}
HANG_SECONDS = 180


def write_table(path, rows=300, ways=2, features=5):
    """Noisy labels from a curved boundary, so that a search goes on finding better formulas."""
    rng = np.random.default_rng(ways)
    x = rng.random((rows, features)).round(4)
    score = x[:, 0] * x[:, 1] - np.abs(x[:, 2] - x[:, 3]) ** 2 + rng.normal(0, 0.04, rows)
    others = "not_entailment" if ways == 2 else np.where(x[:, 4] > x[:, 0], "contradiction", "unknown")
    labels = np.where(score > np.median(score), "entailment", others)
    header = ",".join(["label", *(f"x{column}" for column in range(features))])
    np.savetxt(path, np.column_stack([labels, x]), "%s", ",", header=header, comments="")
    return path


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)
    return value


def summary(run):
    return json.loads((run / "summary.json").read_text())


def result(run):
    """The rule, the front, the estimate and every island's chromosomes, bit for bit."""
    with np.load(run / "checkpoint.npz") as archive:
        chromosomes = {name: archive[name].tobytes() for name in archive if name != "record"}
    figures = {name: summary(run)[name] for name in ("finished", "generations", "estimate")}
    return (run / "rule.json").read_text(), (run / "front.json").read_text(), figures, chromosomes


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Process:
    """`python ARGUMENTS` in a process group of its own, which ends with the block."""

    def __init__(self, *arguments, environment=None, **options):
        self._log = TemporaryFile("a+")  # noqa: SIM115
        self._popen = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            env=ENVIRONMENT | (environment or {}),
            cwd=ROOT,
            start_new_session=True,
            **{"stdout": self._log, "stderr": self._log} | options,
        )
        self.pid = self._popen.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.is_running():
            self.kill()
        self._log.close()

    @property
    def output(self):
        text = os.pread(self._log.fileno(), 10**7, 0).decode(errors="replace")
        # On a busy machine joblib sometimes reports, after the exit, a semaphore that is already gone.
        return re.sub(r".*UserWarning: resource_tracker: .*/loky-.*\n.*\n", "", text)

    def is_running(self):
        return self._popen.poll() is None

    def until(self, condition):
        def holds():
            was_running, value = self.is_running(), condition()
            assert value or was_running, self.output
            return value

        return wait_until(holds)

    def until_it_says(self, text):
        self.until(lambda: text in self.output)

    def wait(self):
        return self._popen.wait(HANG_SECONDS)

    def kill(self):
        """Only the process itself, as `kill -9 PID` does."""
        self._popen.kill()
        self.wait()

    def signal_group(self, number=signal.SIGINT):
        os.killpg(self.pid, number)

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)

    def workers(self):
        with suppress(psutil.Error):
            return [child for child in self.descendants() if "LokyProcess" in " ".join(child.cmdline())]
        return []


def start(*arguments, **options):
    return Process("-m", "gpsearch", *arguments, **options)


def finish(*arguments, **options):
    with start(*arguments, **options) as process:
        assert process.wait() == 0, process.output
        return process.output


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


class Cluster:
    def __init__(self):
        self.address = free_address()
        port = self.address.rpartition(":")[2]
        self.scheduler = self._dask("scheduler", "--port", port)
        self.workers = []

    def add_workers(self, count):
        arguments = ("worker", self.address, "--nthreads", 1, "--no-nanny")
        self.workers += [self._dask(*arguments) for _ in range(count)]
        for worker in self.workers:
            worker.until_it_says("Registered to")

    def kill_workers(self, count):
        for _ in range(count):
            with self.workers.pop(0):
                pass

    @staticmethod
    def _dask(*arguments):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        return Process("-m", "dask", *arguments, *local)


@contextmanager
def dask_cluster(workers=2):
    cluster = Cluster()
    with cluster.scheduler:
        try:
            cluster.add_workers(workers)
            yield cluster
        finally:
            cluster.kill_workers(len(cluster.workers))
