"""General numerical routines, written here so that the engine needs NumPy alone."""
