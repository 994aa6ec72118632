"""The fast path for rules of a duel's shape: polynomials on adaptive panels."""
