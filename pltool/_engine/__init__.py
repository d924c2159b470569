"""The mathematics: no I/O and no global state."""
