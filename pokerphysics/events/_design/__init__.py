"""A blind sheet that ends on time."""
