"""All that the command line does, as functions. Import them from `gpsearch`."""
