"""The choice of the steps in time."""

from dataclasses import dataclass

from pokerphysics._support.errors import ConvergenceError

_LAST_DEAL = 1e40  # a tournament that lasts longer is taken never to end


@dataclass(frozen=True)
class StepController:
    """Keeps the estimated error of each step near what is `allowed`.

    Attributes
    ----------
    allowed
        The largest error of a step that is accepted, as a share of the players.
    order, rejected_order
        The error of a step goes with its length to this power; the second if it was too long.
    safety
        The next step is this share of what the last error suggests, so that few are rejected.
    least_factor, most_factor
        The bounds on the change in the length, beyond which the last error is no guide.
    stretch
        A step grows by up to this factor to reach a stop, rather than leave a sliver before it.
    first
        The first step, in units of √tolerance times the time in which the terms change the field.
    after_stop
        The least factor after a step from the start or a stop, as the next meets no transient.
    """

    allowed: float
    order: int = 4
    rejected_order: int = 4
    safety: float = 0.85
    least_factor: float = 0.1
    most_factor: float = 8.0
    stretch: float = 1.05
    first: float = 0.3
    after_stop: float = 0.0

    def factor(self, error: float) -> float:
        """The length of the next step over that of one with this error."""
        order = self.order if error <= self.allowed else self.rejected_order
        ideal = (self.allowed / error) ** (1 / order) if error else self.most_factor**2
        return min(max(self.safety * ideal, self.least_factor), self.most_factor)

    def end(self, time: float, length: float, stop: float) -> float:
        """The end of a step of about `length` or less from `time` towards `stop`, in either way."""
        remaining = abs(stop - time)
        if remaining <= self.stretch * length:
            return stop
        length = remaining / 2 if remaining < 2 * length else length
        end = time + length if stop > time else time - length
        if end > _LAST_DEAL:
            raise ConvergenceError(
                f"players remain after {_LAST_DEAL:g} deals; let the blinds rise, or ask for "
                "earlier times"
            )
        if end == time:
            raise ConvergenceError(
                f"the equation changes too quickly to follow at deal {time:g}; check its terms "
                "there, and that the blind does not dwarf the stacks"
            )
        return end
