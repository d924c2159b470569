"""A user's table -> a numeric data set.

`dataset`, `schema`, `simulated` and `wording` work without pandas. The other modules need it.
"""
