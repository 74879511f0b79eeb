"""Evolves the ready-made rules from the training sets, and stores them in the package."""

import argparse
from dataclasses import replace
from pathlib import Path

import gpsearch
from benchmarks.general.training import RECIPES, evolved, training_tables

SHIPPED = Path(__file__).resolve().parents[2] / "gpsearch" / "api" / "shipped"


def main() -> None:
    names = [recipe.name for recipe in RECIPES]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.general", description=__doc__)
    parser.add_argument("--only", choices=names, help="evolve just this rule")
    only = parser.parse_args().only
    for recipe in RECIPES:
        if only in (None, recipe.name):
            try:
                rule = evolved(recipe, training_tables(recipe).values())
            except gpsearch.InputError as error:
                parser.exit(2, f"{error}\n")
            # The hashes of the training pairs would be nearly all of the file.
            gpsearch.export(replace(rule, training_pairs=b""), output=SHIPPED / f"{recipe.name}.json")
            print(f"{recipe.name}: {rule}")


if __name__ == "__main__":
    main()
