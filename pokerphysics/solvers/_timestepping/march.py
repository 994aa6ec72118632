"""The one loop that takes adaptive steps, forwards or backwards in time."""

from collections.abc import Iterator
from typing import Protocol, TypeVar

from pokerphysics._support.errors import ConvergenceError
from pokerphysics.solvers._timestepping.control import StepController


class Step(Protocol):
    """A step that has been tried: the time at which it ends, its length, and its local error."""

    end: float
    length: float
    error: float


_Step = TypeVar("_Step", bound=Step)


class System(Protocol[_Step]):
    """An equation, and how far it has been solved.

    It is given up after so many `attempts`, with the `remedy`.
    """

    time: float
    control: StepController
    attempts: int
    remedy: str

    def limits(self, length: float, until: float) -> tuple[float, float]:
        """That `length` or less, and the first time, up to `until`, that a step must not pass."""

    def attempt(self, end: float) -> _Step:
        """A step from the present time to `end`, or to an earlier time if need be."""

    def accept(self, step: _Step) -> None:
        """Move on to the end of this step."""


def march(system: System[_Step], until: float, length: float) -> Iterator[_Step]:
    """Advance the system to `until`, trying this `length` first, and yield each accepted step."""
    control, last_stop = system.control, system.time
    for _ in range(system.attempts):
        time = system.time
        length, stop = system.limits(length, until)
        step = system.attempt(control.end(time, length, stop))
        factor = control.factor(step.error)
        if step.error > control.allowed:
            length = factor * step.length
            continue
        was_cut_short = step.end == stop and factor > 1
        factor = max(factor, control.after_stop if time == last_stop else 0.0)
        length, last_stop = max(factor * step.length, length if was_cut_short else 0.0), stop
        system.accept(step)
        yield step
        if step.end == until:
            return
    raise ConvergenceError(
        f"{system.attempts:,} steps reached only deal {system.time:g}; {system.remedy}",
        "raise tol",
    )
