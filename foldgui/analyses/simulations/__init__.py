"""Analyses of a known population, which need no data."""
