"""The two ways in which a call can fail."""


class InputError(ValueError):
    """An argument or file cannot be used. The message names the cause and the remedy."""


class ConvergenceError(RuntimeError):
    """A solver did not reach its tolerance. The message says what to change.

    The first argument is the cause and its remedies. Any others are remedies that need an option,
    such as "raise tol", which a caller that has no such option leaves out.
    """

    def __str__(self) -> str:
        return ", or ".join(map(str, self.args))
