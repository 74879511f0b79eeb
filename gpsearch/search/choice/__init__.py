"""From the islands to a printed rule: its size, form, constants and thresholds, and the estimate."""
