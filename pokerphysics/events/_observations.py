"""How many players were left, at some moments of a tournament."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics._support.types import Array
from pokerphysics.events._structure import Structure

TimeScale: TypeAlias = Literal["level", "play", "clock"]
TIME_SCALES: tuple[TimeScale, ...] = get_args(TimeScale)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Observations(Stored):
    """Counts of the players left, in order of time. The arrays are read-only.

    Parameters
    ----------
    times
        When each count was taken, in any order.
    players_left
        The counts. They may rise, as they do during late entry.
    by
        What `times` holds: ``"level"`` for levels completed (2.5 is half-way through the third),
        ``"play"`` for minutes of play, or ``"clock"`` for minutes since the first deal, breaks
        included.
    """

    times: Array
    players_left: Array
    by: TimeScale

    def __init__(self, times: ArrayLike, players_left: ArrayLike, *, by: TimeScale) -> None:
        when = checks.vector("times", times, at_least=0)
        left = checks.vector("players_left", players_left, at_least=1)
        if when.size != left.size:
            raise InputError(
                f"there are {when.size} times but {left.size} counts of players left; "
                "give one time for each count"
            )
        order = np.argsort(when, kind="stable")
        for name, values in {"times": when[order], "players_left": left[order]}.items():
            values.flags.writeable = False
            object.__setattr__(self, name, values)
        object.__setattr__(self, "by", checks.choice("by", by, TIME_SCALES))

    def __len__(self) -> int:
        return self.times.size

    def __repr__(self) -> str:
        first, last = self.players_left[[0, -1]]
        return f"Observations({len(self)} counts by {self.by}, {first:,.0f} to {last:,.0f} players)"

    def play_minutes(self, structure: Structure) -> Array:
        """The minute of play of each count, in a tournament with this structure."""
        if self.by == "play":
            return self.times
        if self.by == "clock":
            return structure.play_minutes(self.times)
        if self.times[-1] > len(structure):
            raise InputError(
                f"players were counted after level {self.times[-1]:g}, but the structure has only "
                f"{len(structure)} levels; add the missing levels to the sheet"
            )
        completed = np.arange(len(structure) + 1)
        return np.asarray(np.interp(self.times, completed, [0, *structure.ends]))
