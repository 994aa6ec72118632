"""The course of a real event, from its blind sheet."""
