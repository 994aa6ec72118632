"""The backward equation: the prospects of one player against that field."""
