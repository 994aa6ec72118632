"""Real chip counts against the universal stack distribution."""
