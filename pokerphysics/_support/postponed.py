"""Failures that wait, so that a command prints its results even if a file or a plot fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pokerphysics._support.errors import ConvergenceError, InputError

_failures: ContextVar[list[str]] = ContextVar("failures")


@contextmanager
def collected() -> Iterator[list[str]]:
    """Yield a list that takes the messages of the `postponed` blocks that fail."""
    token = _failures.set([])
    try:
        yield _failures.get()
    finally:
        _failures.reset(token)


@contextmanager
def postponed() -> Iterator[None]:
    """Within `collected`, a failure ends only this block. Elsewhere it is raised as ever."""
    try:
        yield
    except (InputError, ConvergenceError) as error:
        if (failures := _failures.get(None)) is None:
            raise
        failures.append(str(error))
