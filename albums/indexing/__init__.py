"""From a folder to the library: the scan, then the passes, cheapest first."""
