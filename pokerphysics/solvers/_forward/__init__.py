"""The forward equation: the course of the whole field."""
