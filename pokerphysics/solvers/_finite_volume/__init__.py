"""The finite-volume method: the primitives on a mesh of stacks."""
