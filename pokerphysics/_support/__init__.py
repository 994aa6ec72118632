"""Checks, files, compilation and types, which every package uses. None of it knows poker."""
