"""Tuned numerics on bare arrays. Nothing here knows about columns, roles or the window."""
