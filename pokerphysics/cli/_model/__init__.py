"""The commands that solve, simulate, derive and check a model."""
