"""Lists of chip counts: their column, the figures among them, and their pasted forms."""
