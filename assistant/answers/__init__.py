"""From the photos that were found to answers, best first. A rejection takes the next one."""
