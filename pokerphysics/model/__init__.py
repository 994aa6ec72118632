"""A tournament and its rules, as every tool takes them."""
