"""The two ways in which a call can fail."""


class InputError(ValueError):
    """An argument or file cannot be used. The message names the cause and the remedy."""


class ConvergenceError(RuntimeError):
    """A solver did not reach its tolerance. The message says what to change."""
