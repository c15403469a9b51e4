"""Tables in memory: reading them, choosing their columns, and preparing them for an analysis."""
