"""The length of each step, and the order of play within it."""

import math
from collections.abc import Iterator

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.model.primitives import Encounter
from pokerphysics.model.start import LARGEST, SMALLEST
from pokerphysics.simulation._particles.interval import Interval, has_functions_of_time
from pokerphysics.simulation._particles.meetings import Meetings
from pokerphysics.simulation._particles.players import Players
from pokerphysics.simulation._particles.pots import Pots

MAX_STEPS = 200_000
_LEAST_SAMPLE, _MOST_SAMPLE = 256, 4096  # the pairs of players from which the pace is judged
_MOST_WORK = 10  # a step of a rehearsal uses up the patience of at most this many plain ones
_SLACK = 1.25  # by which a step may pass its length, as the pace of a sample is noisy
# The next five are multiples of `step`, so that halving it halves every step.
_FIRST_DEALS = 100  # the first step is at most one deal by default,
_GROWTH = 5  # and a later one longer by at most 5% of the deals played
_MOST_READINGS = 10_000  # a step spans at most 100 deals, if each of them must be read
_BLIND_CHANGE = 3  # the blind changes by at most 3% in a step,
_JUMP_DEALS = 1  # unless the step is under a hundredth of a deal
_PATIENCE = 30  # over `step`: steps in which any field that is being knocked out more than halves


class Clock:
    """Plays the field forward, in steps of `step` times the time in which the stacks change.

    It refuses once the end is more than `MAX_STEPS` away. If it `rehearses` a finer step, it
    counts steps of that length, and has less patience with those that take much work.
    """

    def __init__(self, players: Players, end: float, step: float, rehearses: float = 0.0) -> None:
        self.time = players.start
        self._players, self._end, self._step = players, end, step
        self._weight, self._most_work = (step / rehearses, _MOST_WORK) if rehearses else (1.0, 1)
        self._pots = Pots(players)
        self._meetings = [
            Meetings(players, each)
            for each in players.primitives
            if isinstance(each, Encounter) and each.rate
        ]
        blinds = players.tournament.blinds
        breaks = {deal for part in players.primitives for deal in part.breaks}
        breaks.update(blinds.starts if isinstance(blinds, LevelBlinds) else ())
        self._breaks = np.array(sorted({*breaks, math.inf}))
        self._longest = _MOST_READINGS * step if has_functions_of_time(players) else math.inf
        self._dt = math.inf
        self._steps, self._peak, self._waited = 0, 0, 0.0

    def play_until(self, stop: float) -> Iterator[None]:
        """Play to the deal `stop`, and pause after each step. No step spans a known jump."""
        players = self._players
        while self.time < stop and players.playing.size:
            jump = float(self._breaks[self._breaks.searchsorted(self.time, side="right")])
            interval = self._next_interval(min(stop, jump))
            players.admit(interval.middle)
            self._pots.play(interval)
            for meetings in self._meetings:
                meetings.play(interval)
            players.admit(interval.end)
            self.time = interval.end
            self._refuse_if_endless(interval.work)
            yield

    def _next_interval(self, stop: float) -> Interval:
        """Shorten the step until the pace within it, and the change in the blind, allow it."""
        time, step = self.time, self._step
        dt = step * (_FIRST_DEALS + _GROWTH * (time - self._players.start))
        dt = min(dt, self._dt, self._longest)
        while True:
            interval = Interval(self._players, time, min(time + dt, stop))
            pace = self._pace(interval)
            change = math.log(interval.most_blind / interval.least_blind) / (_BLIND_CHANGE * step)
            excess = max(interval.dt * pace / step, min(change, interval.dt / (_JUMP_DEALS * step)))
            if excess <= _SLACK:
                self._dt = min(2 * dt, interval.dt / excess) if excess else 2 * dt
                return interval
            dt = interval.dt / min(excess, 2)
            if not (pace < LARGEST and time < time + dt < interval.end):
                raise InputError(
                    f"at deal {time:g} the stacks change too fast for any step; give smaller "
                    "blinds, sigma or rates"
                )

    def _pace(self, interval: Interval) -> float:
        """How fast the present stacks would change in the interval: one over a number of deals."""
        players, blind, count = self._players, interval.most_blind, self._players.playing.size
        mean = players.mean_stacks()[players.open_runs] @ players.sizes / count / blind
        if not SMALLEST < mean < LARGEST:
            raise InputError(
                f"the mean stack is {mean:g} blinds at deal {interval.time:g}; keep it between "
                f"{SMALLEST:g} and {LARGEST:g}"
            )
        # Where nearly all who go out come back, it matters how long a starting stack lasts.
        lasting = math.sqrt(max(1 - players.rebuy_chances(interval.time).max(), 0))
        depth = max(mean * lasting, min(mean, players.tournament.stack / blind))
        sample = players.rng.integers(count, size=min(max(count, _LEAST_SAMPLE), _MOST_SAMPLE))
        places = players.playing[sample]
        x = players.stacks.take(places) / blind
        with np.errstate(all="ignore"):
            pace = self._pots.pace(interval, x, players.labels.take(places), depth)
            if self._meetings:
                y = players.stacks.take(players.playing[players.opponents(sample)]) / blind
                pace += sum(each.pace(interval, x, y, mean) for each in self._meetings)
        pace += players.late_rate(interval.time) * players.sizes.size / count
        return math.inf if math.isnan(pace) else float(pace)

    def _refuse_if_endless(self, work: float) -> None:
        """A field that goes on halving may end early. One that does not must play every step."""
        count = self._players.playing.size
        self._steps += 1
        self._waited += min(max(work, 1), self._most_work)
        self._peak = max(self._peak, count)
        if count <= self._peak / 2:
            self._waited, self._peak = 0.0, count
        dt = min(self._dt, self._longest)
        lingers = self._waited > _PATIENCE / self._step
        if (self._steps + lingers * (self._end - self.time) / dt) * self._weight > MAX_STEPS:
            raise InputError(
                f"at deal {self.time:g} a step is {dt / self._weight:.2g} deals, so deal "
                f"{self._end:g} is more than {MAX_STEPS:,} steps away; give earlier times, slower "
                "terms or a larger step"
            )
