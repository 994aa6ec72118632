"""The commands that look after stored files."""
