"""From the islands to printed rules: their constants, thresholds and calibrations, and the estimate."""
