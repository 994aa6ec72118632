"""The spectral method, a fast path for the terms of the paper."""
