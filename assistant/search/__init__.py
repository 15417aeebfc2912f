"""From what is asked to the photos that it means."""
