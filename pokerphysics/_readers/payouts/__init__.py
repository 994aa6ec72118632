"""Payouts: the `places` of a table, their `prizes`, and both in `pasted` lines."""
