"""An event from start to finish: the equation while the field is large, and then the play-out."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.endgame import WORK, Endgame
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.large_field import ENDGAME_PLAYERS, NEVER_ENDS, LargeField

COVERAGE = 0.9
SCORE = float(ndtri((1 + COVERAGE) / 2))


class Course:
    """An event solved to its end. A `score` counts standard deviations above the forecast."""

    def __init__(self, event: Event, work: int = WORK) -> None:
        self.event = event
        is_large = event.survivors_at_most(np.inf) > ENDGAME_PLAYERS
        self._large = LargeField(event) if is_large else None
        self._endgame = Endgame(event, self._large, work)
        if self.finish > event.ends[-1]:
            raise InputError(NEVER_ENDS)

    @cached_property
    def finish(self) -> float:
        """The minute of play at which one player is left."""
        return self.time_at(1)

    def players_left(self, minutes: Array, score: float = 0.0) -> Array:
        """The players left at these minutes of play. Before the start, they follow the history."""
        event, endgame = self.event, self._endgame
        players = endgame.players_left(minutes, score)
        if self._large is not None:
            players = np.where(
                minutes < endgame.start, self._large.players_left(minutes, score), players
            )
        times, counts = np.transpose([*event.history, (event.start, event.present.size)])
        past = np.exp(np.interp(minutes, times, np.log(counts)))
        return np.maximum(np.where(minutes < event.start, past, players), 1)[()]

    def time_at(self, players: int, score: float = 0.0) -> float:
        """The minute of play from which no more than `players` are left."""
        if (minute := self._endgame.time_at(players, score)) is not None:
            return minute
        return self.event.start if self._large is None else self._large.time_at(players, score)

    def stacks(self, ends: Array, players: Array) -> Array:
        """The mean, short, median and largest stacks at the ends of levels, shape (4, ends)."""
        chips = self.event.chips(ends)
        mean, early = chips / players, ends <= self._endgame.start
        stacks = self._endgame.stack_ratios(ends) * mean
        if self._large is not None and early.any():
            stacks[:, early] = self._large.stacks(ends[early])
        return np.vstack([mean, np.where(players == 1, mean, np.minimum(stacks, chips))])
