"""Faces, their groups and their names."""
