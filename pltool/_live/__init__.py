"""The live site: the same engine, run in the visitor's browser."""
