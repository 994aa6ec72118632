"""An event from start to finish: the equation while the field is large, and then the play-out."""

from dataclasses import fields
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.special import ndtri

from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.endgame import WORK, Endgame
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.large_field import ENDGAME_PLAYERS, NEVER_ENDS, LargeField
from pokerphysics.events._forecast.purchases import Purchases

COVERAGE = 0.9
SCORE = float(ndtri((1 + COVERAGE) / 2))
_TABLES = ("minutes", "handover", "_times", "_counts", "_stacks")  # of a large field

_Made = TypeVar("_Made")


class Course:
    """An event solved to its end. A `score` counts standard deviations above the forecast."""

    def __init__(self, event: Event, work: int = WORK) -> None:
        self.event = event
        is_large = event.survivors_at_most(np.inf) > ENDGAME_PLAYERS
        self._large = LargeField(event) if is_large else None
        self._endgame = Endgame(event, self._large, work)
        if self.finish > event.ends[-1]:
            raise InputError(NEVER_ENDS)

    def plain(self) -> Plain:
        """The event, and the tables that the equation and the play-out left, for a pickle."""
        event, large = self.event, self._large
        return {
            "event": {each.name: getattr(event, each.name) for each in fields(event)},
            "purchases": vars(event.purchases),
            "large": large and {name: getattr(large, name) for name in _TABLES},
            "endgame": vars(self._endgame),
        }

    @classmethod
    def from_plain(cls, plain: Plain) -> "Course":
        """The course that `plain` gave. Nothing is solved again."""
        event = Event(**plain["event"])
        vars(event)["purchases"] = Purchases(**plain["purchases"])
        large = plain["large"] and _made_of(LargeField, event=event, **plain["large"])
        endgame = _made_of(Endgame, **plain["endgame"])
        return _made_of(cls, event=event, _large=large, _endgame=endgame)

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


def _made_of(kind: type[_Made], **attributes: object) -> _Made:
    made = object.__new__(kind)
    vars(made).update(attributes)
    return made
