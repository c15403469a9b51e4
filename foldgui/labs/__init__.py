"""Guided labs: their text, the checking of answers, and marks."""
