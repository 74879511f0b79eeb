"""Measures accuracy, and writes results/published/README.md from every section that has figures."""

import argparse
import logging
import os
import shutil
import sys
from pathlib import Path
from time import monotonic

import gpsearch
from benchmarks.accuracy.corpora import CORPORA, STUDY
from benchmarks.accuracy.plan import Plan, log
from benchmarks.accuracy.publishing import SECTIONS, save, write_page
from benchmarks.features import SHARED
from gpsearch.errors import InputError, suggestion
from gpsearch.features.store import features_from
from gpsearch.search.settings import parse_duration

RESULTS = Path(__file__).resolve().parents[2] / "results"
QUICK_CORPORA = ("rte3", "sick", "fever")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    add, long = parser.add_argument, STUDY["search"]["long"]["time"]
    add("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    add("--corpora", nargs="+", choices=CORPORA, metavar="NAME", help=f"only these of {', '.join(CORPORA)}")
    add(
        "--long-search",
        default=long,
        metavar="TIME",
        help="for each corpus in 'longer' (default: %(default)s)",
    )
    add(
        "--long-inequalities",
        default="5m",
        metavar="TIME",
        help="for each in 'hidden' (default: %(default)s)",
    )
    add(
        "--jobs",
        type=int,
        default=os.cpu_count(),
        metavar="N",
        help="runs at a time (default: one to a core)",
    )
    add(
        "--fresh",
        action="store_true",
        help="first discard all saved runs and features, as after a change of code",
    )
    add(
        "--quick", action="store_true", help="a trial in results/accuracy-quick: tiny budgets and no test set"
    )
    add("--page", action="store_true", help="measure nothing, and only write the page")
    return parser


def _plan(args: argparse.Namespace) -> Plan:
    for name in args.sections:
        if name not in SECTIONS:
            raise InputError(f"There is no section '{name}'.{suggestion(name, list(SECTIONS))}")
    for time in (args.long_search, args.long_inequalities):
        parse_duration(time)
    folder = RESULTS / ("accuracy-quick" if args.quick else "accuracy")
    wanted = args.corpora or (QUICK_CORPORA if args.quick else CORPORA)
    corpora = tuple(name for name in CORPORA if name in wanted)
    output = folder / "page" if args.quick else RESULTS / "published"
    return Plan(folder, output, corpora, args.quick, args.jobs, args.long_search, args.long_inequalities)


def _measure(names: list[str], plan: Plan, fresh: bool) -> list[str]:
    """Returns the sections that failed. One failure does not cost the others their night."""
    if not (SHARED / "data").is_dir():
        raise InputError(f"{SHARED} has no folder 'data'. Set GPSEARCH_SHARED to the folder of corpora.")
    if fresh and plan.folder.exists():
        shutil.rmtree(plan.folder)
    plan.output.mkdir(parents=True, exist_ok=True)
    # Compiles the search now, so that no timed run pays for it.
    gpsearch.evolve(gpsearch.bundled_table("rte3-dev"), generations=1)
    failed = []
    for name in names:
        log.info(f"Measuring '{name}'.")
        began = monotonic()
        try:
            with features_from(plan.feature_store()):
                save(name, SECTIONS[name].measure(plan), plan.output, plan.jobs)
            write_page(plan.output)
            log.info(f"'{name}' took {monotonic() - began:.0f} s.")
        except Exception:
            log.exception(f"'{name}' failed.")
            failed.append(name)
    return failed


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    if args.quick:  # A trial scores on training pairs by design.
        log.addFilter(lambda record: "also occur in the training data" not in record.getMessage())
    try:
        plan = _plan(args)
        failed = [] if args.page else _measure(args.sections or list(SECTIONS), plan, args.fresh)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Interrupted. The finished runs are saved: run it again without --fresh.\n")
    if failed:
        sys.exit(f"These sections failed: {', '.join(failed)}.")
    print(write_page(plan.output))


if __name__ == "__main__":
    main()
