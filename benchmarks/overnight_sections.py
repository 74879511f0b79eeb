"""The measurements of `overnight`, as sections of the page."""

from benchmarks import overnight
from benchmarks.section import Check, at_most, markdown_table


class Stop:
    TITLE = "Stopping"

    def measure(self, quick):
        return overnight.stop("3s", rows=2000) if quick else overnight.stop("10s")

    def checks(self, figures):
        cases = figures["cases"].values()
        signals = max(one[key] for one in cases for key in ("sigint_seconds", "sigterm_seconds"))
        late = max(one[f"{command}_overshoot_seconds"] for one in cases for command in ("evolve", "resume"))
        yield at_most("From Ctrl-C or SIGTERM to the exit", signals, 3, " s")
        yield at_most("Running past `--time`", late, max(3, 0.05 * figures["seconds"]), " s")

    def describe(self, figures):
        columns = {
            "evolve_overshoot_seconds": "`evolve` past `--time`",
            "resume_overshoot_seconds": "`resume` past `--time`",
            "sigint_seconds": "Ctrl-C to exit",
            "sigterm_seconds": "SIGTERM to exit",
        }
        rows = [[name, *(f"{one[key]:.1f}" for key in columns)] for name, one in figures["cases"].items()]
        return (
            f"Seconds, for whole processes with `--time {figures['seconds']:g}s`.\n\n"
            f"{markdown_table(['', *columns.values()], rows)}"
        )


class Dask:
    TITLE = "Dask"

    def measure(self, quick):
        return overnight.dask(1800) if quick else overnight.dask()

    def checks(self, figures):
        return ()

    def describe(self, figures):
        rows = {
            f"A round of {figures['islands']} islands, in one process": "round_seconds_in_process",
            "The same on one Dask worker": "round_seconds_on_dask",
            "The coordinator's time for an island": "coordinator_seconds_per_island",
            "The scheduler's time for an island": "scheduler_seconds_per_island",
        }
        cells = [[name, f"{figures[key]:.4f}"] for name, key in rows.items()]
        return f"""{markdown_table(["", "Seconds"], cells)}

The last two are serial. From them we estimate that one run can keep {figures["workers_kept_busy"]} workers
busy, given as many islands. All ran on one machine; a network may lower that."""


class Kills:
    TITLE = "Killed runs"

    def measure(self, quick):
        return overnight.kills(2) if quick else overnight.kills()

    def checks(self, figures):
        kills, identical = figures["kills"], figures["identical"]
        yield Check(
            "Killed runs that resume to the same result",
            "all",
            f"{identical} of {kills}",
            identical == kills,
        )

    def describe(self, figures):
        return (
            "Each run got `kill -9` at a random moment, and was then resumed, or begun again if nothing was "
            f"saved.\n\n{markdown_table(['Killed when', 'Runs'], figures['stages'].items())}"
        )


class Soak:
    TITLE = "A long run"

    def measure(self, quick):
        return overnight.soak("20s") if quick else overnight.soak()

    def checks(self, figures):
        work = f"A run of {figures['seconds'] / 60:.3g} minutes"
        yield at_most(f"{work}: memory growth", 100 * figures["memory_growth"], 10, "%")
        yield at_most(f"{work}: time spent on checkpoints", 100 * figures["checkpoint_share"], 2, "%")

    def describe(self, figures):
        rows = [
            ["Generations", f"{figures['generations']:,}"],
            ["Peak memory while settling", f"{figures['memory_mb_settled']:.0f} MB"],
            ["Peak memory after that", f"{figures['memory_mb_peak_after']:.0f} MB"],
            ["Largest size of the run's folder", f"{figures['folder_mb_peak']:.1f} MB"],
        ]
        return markdown_table([f"RTE-3 dev, `--jobs {figures['jobs']}`", ""], rows)


SECTIONS = {"stop": Stop(), "dask": Dask(), "kills": Kills(), "soak": Soak()}
