"""One photo to objects, their relations as a graph, and sentences."""
