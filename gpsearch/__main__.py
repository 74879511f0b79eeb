"""`python -m gpsearch`."""

import sys

from gpsearch.cli import main

if __name__ == "__main__":
    sys.exit(main())
