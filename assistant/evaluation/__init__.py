"""Benchmarks: a small loader for each, one scorer, one report."""
