"""Coordinates and names to places, with no network."""
