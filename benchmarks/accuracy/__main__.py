"""Runs the accuracy experiments, keeps their raw figures as JSON, and writes README.md from them."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy.corpora import Corpora
from benchmarks.accuracy.plan import Plan
from benchmarks.accuracy.readme import SECTIONS
from benchmarks.accuracy.running import publish
from benchmarks.features import SHARED
from gpsearch.errors import InputError, suggestion

ROOT = Path(__file__).resolve().parents[2]
PUBLISHED = ROOT / "results" / "published"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    add("--quick", action="store_true", help="a trial: tiny budgets, a scratch folder, and no test set")
    add("--output", type=Path, metavar="DIR", help="default: results/published")
    add("--fresh", action="store_true", help="discard these sections' saved runs first")
    add("--parallel", type=int, default=2, metavar="N", help="runs at a time, on one core each (default: 2)")
    add("--seeds", type=int, default=1, metavar="N", help="seeds at 10 minutes in 'budget' (default: 1)")
    return parser


def _publish(args: argparse.Namespace) -> Path:
    for name in args.sections:
        if name not in SECTIONS:
            raise InputError(f"There is no section '{name}'.{suggestion(name, list(SECTIONS))}")
    if min(args.parallel, args.seeds) < 1:
        raise InputError("--parallel and --seeds must be 1 or more.")
    if not (SHARED / "data").is_dir():
        raise InputError(f"{SHARED} has no folder 'data'. Set GPSEARCH_SHARED to the folder of corpora.")
    output = args.output or (Path(tempfile.mkdtemp(prefix="accuracy-")) if args.quick else PUBLISHED)
    if args.quick and output.resolve() == PUBLISHED:
        raise InputError("--quick never writes to the published folder. Name another --output.")
    plan = Plan(Corpora(SHARED, held_out=args.quick), args.quick, args.seeds)
    publish(list(dict.fromkeys(args.sections or SECTIONS)), plan, output, args.parallel, args.fresh)
    return output / "README.md"


def main() -> None:
    parser = _parser()
    try:
        print(_publish(parser.parse_args()))
    except InputError as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        print("Interrupted. The finished runs are saved: run it again without --fresh.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
