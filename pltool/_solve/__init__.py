"""The user's own functions, written as for SciPy."""
