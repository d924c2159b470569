"""Following the minimum of a function that drifts."""
