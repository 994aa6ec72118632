"""The course of a tournament on a rough lattice, which tells where its field comes to rest."""
