"""Optimal play for prizes: the field forwards and the values backwards, until they agree."""
