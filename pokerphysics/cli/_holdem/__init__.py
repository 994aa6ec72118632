"""The commands for hold'em hands and ranges."""
