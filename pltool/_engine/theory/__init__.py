"""Bounds, and verdicts on them. Nothing here imports the algorithms that it judges."""
