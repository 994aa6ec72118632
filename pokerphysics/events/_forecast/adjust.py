"""Change an event to agree with what was seen, or to end when it should."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.brent import root_near
from pokerphysics.events._forecast.course import Course
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.large_field import MeanField, log_deviation

MOST_PACE = 8.0
_PACE_PRIOR = 0.5  # the standard deviation of ln(pace / the profile's) before any count
_MISFIT = 0.05  # the error in ln N that remains at the right pace, even in a huge field
_SHORTEST_LEVEL, _LONGEST_LEVEL = 1, 600  # minutes
_FINISH_NOISE = 0.004  # the relative error of a finish that is played out
_ELASTICITY = 0.8  # roughly ∂ ln(time to finish) / ∂ ln(level length)


def recalibrated(event: Event, minutes: Array, counts: Array) -> Event:
    """The event at the pace that best explains the counts, restarted from the last of them.

    The counts of one event err together, so between them they weigh as much as one.
    """
    at_most = event.entrants(minutes)
    sensitivity = 1 - np.minimum(counts / at_most, 1) ** 2  # roughly −∂ ln N / ∂ ln pace
    sensitivity = np.maximum(sensitivity, _MISFIT)
    weights = sensitivity / (log_deviation(counts, at_most, _MISFIT) ** 2 + 1 / at_most**2)
    weights /= counts.size
    solved: dict[float, tuple[Event, MeanField]] = {}

    def too_fast(log_pace: float) -> float:
        pace = event.profile.deals_per_hour * math.exp(log_pace)
        trial = replace(event, profile=replace(event.profile, deals_per_hour=pace))
        solved[log_pace] = trial, MeanField(trial, minutes)
        errors = np.log(counts / solved[log_pace][1].players_left)
        return float(weights @ errors) + log_pace / _PACE_PRIOR**2

    slope = float(weights @ sensitivity) + 1 / _PACE_PRIOR**2
    bound = math.log(MOST_PACE)
    paced, field = solved[root_near(too_fast, 0.0, slope, (-bound, bound), 0.01)]
    left, now = round(counts[-1]), float(minutes[-1])
    shape = field.quantile((np.arange(left) + 0.5) / left)[-1]
    shape = np.maximum(shape / shape.mean(), 1e-6)
    stacks = shape * max(float(paced.chips(now)), left * event.stack) / shape.sum()
    history = ((0.0, float(event.players)), *zip(minutes[:-1], counts[:-1], strict=True))
    return replace(paced, start=now, stacks=stacks, history=history)


def continued(event: Event, minute: float, stacks: Array) -> Event:
    """The event restarted from these stacks."""
    known = (*event.history, (event.start, float(event.survivors_at_most(event.start))))
    history = tuple(point for point in known if point[0] < minute)
    return replace(event, start=minute, stacks=stacks, history=history)


def ending_on_time(event: Event, clock_minutes: float, score: float) -> Course:
    """The course that gives the levels still to start the most whole minutes that end it on time.

    The finish that must be on time lies `score` standard deviations after the central one.
    """
    to_start = event.structure.starts >= event.start
    if not to_start.any():
        raise InputError("every level of the sheet has started; add levels, to set their length")
    if (elapsed := float(event.structure.clock_minutes(event.start))) >= clock_minutes:
        raise InputError(
            f"{elapsed:g} minutes have already passed; count the time to finish in from the "
            "first deal"
        )

    @cache
    def course(length: int) -> Course:
        lengths = np.where(to_start, length, event.structure.minutes)
        return Course(replace(event, structure=event.structure.with_level_minutes(lengths)))

    def overrun(length: int) -> float:
        """ln(the play needed / the play allowed)."""
        trial = course(length)
        allowed = float(trial.event.structure.play_minutes(clock_minutes))
        return math.log((trial.time_at(1, score) - event.start + 1) / (allowed - event.start + 1))

    def too_late(log_length: float) -> float:
        """The overrun at any length, extrapolated from the nearest whole one."""
        whole = round(math.exp(log_length))
        return overrun(whole) + _ELASTICITY * (log_length - math.log(whole))

    bounds = math.log(_SHORTEST_LEVEL), math.log(_LONGEST_LEVEL)
    guess = float(np.clip(math.log((clock_minutes - elapsed) / _levels_left(event)), *bounds))
    length = round(math.exp(root_near(too_late, guess, _ELASTICITY, bounds, _FINISH_NOISE)))
    if length == _LONGEST_LEVEL:
        raise InputError(
            f"even levels of {_LONGEST_LEVEL} minutes end sooner; finish earlier, or give deeper "
            "stacks or a lower all-in rate"
        )
    while overrun(length) > 0:
        if length == _SHORTEST_LEVEL:
            raise InputError(
                f"even levels of {_SHORTEST_LEVEL} minute take over {clock_minutes:g} minutes; "
                "allow more time (5h is five hours), or cut the stacks or the breaks"
            )
        length -= 1
    # One minute more is solved only if it would fit at half the usual elasticity.
    while overrun(length) < -_ELASTICITY / (2 * length) and overrun(length + 1) <= 0:
        length += 1
    return course(length)


def _levels_left(event: Event) -> int:
    """A first guess, by the rule that a tournament ends with about 20 big blinds in play."""
    to_come = event.big_blinds[event.ends > event.start]
    return 1 + int(np.count_nonzero(20 * to_come < event.most_chips))
