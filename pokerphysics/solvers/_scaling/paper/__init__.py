"""The paper's equation, by Chebyshev collocation."""
