"""Measures gpsearch beside its peers, and writes the performance page."""

import argparse
import json
import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = ("rate", "scaling", "extraction", "robustness", "model", "startup", "scale", "commands")
# `service` comes first, while the process has seen none of its pairs.
USUAL = ("service", *MODULES, "stop", "dask")
ON_REQUEST = ("kills", "soak", "calls")


def main():
    arguments = _parse()
    _plain_environment()
    from benchmarks import overnight_sections, service
    from benchmarks.page import machine, page
    from benchmarks.processes import warm_up

    folder = arguments.folder or (Path(tempfile.mkdtemp()) if arguments.quick else None)
    figures_path = (folder or ROOT / "benchmarks") / "figures.json"
    page_path = (folder or ROOT / "docs") / "performance.md"
    figures_path.parent.mkdir(parents=True, exist_ok=True)
    sections = {name: import_module(f"benchmarks.{name}") for name in MODULES}
    sections |= service.SECTIONS | overnight_sections.SECTIONS
    records = json.loads(figures_path.read_text(encoding="utf-8")) if figures_path.exists() else {}
    if not arguments.page_only:
        warm_up()
        for name in arguments.sections or USUAL:
            began = time.monotonic()
            figures = sections[name].measure(arguments.quick)
            records[name] = {"quick": arguments.quick, "machine": machine(), "figures": figures}
            figures_path.write_text(json.dumps(records, indent=1) + "\n", encoding="utf-8")
            print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
            for check in sections[name].checks(figures):
                print(
                    f"  {'met   ' if check.is_met else 'MISSED'} {check.work}: {check.measured}",
                    file=sys.stderr,
                )
    page_path.write_text(page(sections, records), encoding="utf-8")
    print(page_path)


def _parse():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"by default {', '.join(USUAL)}; only when named, {', '.join(ON_REQUEST)}",
    )
    parser.add_argument("--quick", action="store_true", help="small sizes, written to a temporary folder")
    parser.add_argument("--folder", type=Path, help="keep the figures and the page here instead")
    parser.add_argument("--page-only", action="store_true", help="write the page from the stored figures")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - {*USUAL, *ON_REQUEST}:
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    return arguments


def _plain_environment():
    """Before NumPy loads: one thread each, and no BLAS override that might slow a peer."""
    for name in [name for name in os.environ if name.startswith("OPENBLAS_")]:
        del os.environ[name]
    os.environ["OMP_NUM_THREADS"] = "1"


if __name__ == "__main__":
    main()
