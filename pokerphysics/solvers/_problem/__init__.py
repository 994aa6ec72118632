"""What both methods rest on: the problem, the lengths in its solution, and its state."""
