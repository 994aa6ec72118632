"""A tournament's blind sheet: its levels, its breaks, and its two ways of counting time."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics._support.types import Array

MAX_LEVELS = 1000
_MAX_CHIPS = 20


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Structure(Stored):
    """The playing levels of a tournament, and the breaks between them.

    *Minutes of play* leave the breaks out; *clock minutes* count them. Both start at the first
    deal. Each array is read-only and has one entry for each playing level. An argument other than
    `big_blinds` may be one number for all the levels.

    Parameters
    ----------
    big_blinds
        The big blind of each level, in chips.
    minutes
        The length of each level.
    small_blinds
        In chips. None is half the big blind.
    antes
        In chips, as the sheet prints them.
    breaks
        The minutes of break that follow each level; 0 where play goes straight on.
    big_blind_ante
        True if one player pays the ante for the table, False if every player pays it. None decides
        by size: a big-blind ante is typically half the big blind or more.

    Examples
    --------
    >>> sheet = Structure([200, 400, 600], minutes=20, breaks=[0, 10, 0])
    >>> float(sheet.clock_minutes(45))
    55.0
    """

    big_blinds: Array
    minutes: Array
    small_blinds: Array
    antes: Array
    breaks: Array
    big_blind_ante: bool

    def __init__(
        self,
        big_blinds: ArrayLike,
        minutes: ArrayLike,
        *,
        small_blinds: ArrayLike | None = None,
        antes: ArrayLike = 0,
        breaks: ArrayLike = 0,
        big_blind_ante: bool | None = None,
    ) -> None:
        big = checks.vector("big_blinds", big_blinds, above=0)
        if big.size > MAX_LEVELS:
            raise InputError(f"a structure has at most {MAX_LEVELS:,} levels; got {big.size:,}")
        small = big / 2 if small_blinds is None else small_blinds
        arrays = {
            "big_blinds": big,
            "minutes": checks.vector("minutes", minutes, above=0),
            "small_blinds": checks.vector("small_blinds", small, at_least=0),
            "antes": checks.vector("antes", antes, at_least=0),
            "breaks": checks.vector("breaks", breaks, at_least=0),
        }
        for name, values in arrays.items():
            if values.size not in (1, big.size):
                raise InputError(
                    f"there are {big.size} big blinds but {values.size} {name}; "
                    "give one number, or one for each level"
                )
            per_level = np.broadcast_to(values, big.shape).copy()
            per_level.flags.writeable = False
            object.__setattr__(self, name, per_level)
        if (swapped := np.flatnonzero(self.small_blinds > big)).size:
            raise InputError(
                f"the small blind of level {swapped[0] + 1} is above its big blind; swap them"
            )
        if big_blind_ante is None:
            shares = (self.antes / big)[self.antes > 0]
            big_blind_ante = bool(shares.size and np.median(shares) >= 0.5)
        kind = checks.choice("big_blind_ante", big_blind_ante, (True, False))
        object.__setattr__(self, "big_blind_ante", kind)

    def __len__(self) -> int:
        return self.big_blinds.size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Structure) and all(
            np.array_equal(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
        )

    def __hash__(self) -> int:
        return hash(self.big_blinds.tobytes())

    def __repr__(self) -> str:
        return (
            f"Structure({len(self)} levels, big blind {self.big_blinds[0]:,.10g} to "
            f"{self.big_blinds[-1]:,.10g}, {self.ends[-1]:g} minutes of play, "
            f"{self.breaks.sum():g} of breaks)"
        )

    @property
    def starts(self) -> Array:
        """The minute of play at which each level starts."""
        return np.concatenate([[0.0], self.ends[:-1]])

    @property
    def ends(self) -> Array:
        """The minute of play at which each level ends."""
        return np.cumsum(self.minutes)

    def table_antes(self, seats: int) -> Array:
        """The chips that antes add to each pot at a table of `seats` players, by level."""
        seats = checks.integer("seats", seats, at_least=2)
        return self.antes * (1 if self.big_blind_ante else seats)

    def clock_minutes(self, play_minutes: ArrayLike) -> Array:
        """The clock minutes at which so many minutes have been played.

        The end of a level comes before the break that follows it. No break is added beyond the
        sheet.
        """
        play = checks.array("play_minutes", play_minutes)
        rested = np.concatenate([[0.0], np.cumsum(self.breaks)])
        clock: Array = play + rested[np.searchsorted(self.ends, play)]
        return clock

    def play_minutes(self, clock_minutes: ArrayLike) -> Array:
        """The minutes played after so many clock minutes; the inverse of `clock_minutes`."""
        clock = checks.array("clock_minutes", clock_minutes)
        on_the_clock = np.column_stack([self.minutes, self.breaks]).cumsum()
        rested = np.column_stack([np.zeros(len(self)), self.breaks]).cumsum()
        play: Array = clock - np.interp(clock, on_the_clock, rested)
        return play

    def colour_ups(self, chips: ArrayLike) -> dict[float, int]:
        """For each of these denominations that can leave play, the level after which it does.

        A chip leaves at the first break from which larger ones pay every blind and ante. If no
        break follows, it leaves as soon as they do.

        Examples
        --------
        >>> sheet = Structure([100, 150, 200, 400, 600], minutes=20, breaks=[0, 0, 10, 0, 0])
        >>> sheet.colour_ups([25, 100, 500])
        {25.0: 3}
        """
        kinds, leaves = denominations(chips), {}
        pays = is_multiple([self.small_blinds, self.big_blinds, self.antes], kinds)
        numbers = np.arange(1, len(self) + 1)
        breaks = numbers[:-1][self.breaks[:-1] > 0]
        for index, chip in enumerate(kinds[:-1].tolist()):
            is_needed = ~pays[..., index + 1 :].any(axis=2).all(axis=0)
            last = int(numbers[is_needed].max(initial=1))
            if last < len(self):
                leaves[chip] = int(min(breaks[breaks >= last], default=last))
        return leaves

    def with_level_minutes(self, minutes: ArrayLike) -> Self:
        """The same blinds and breaks with another level length, or one length for each level."""
        return type(self)(
            self.big_blinds,
            minutes,
            small_blinds=self.small_blinds,
            antes=self.antes,
            breaks=self.breaks,
            big_blind_ante=self.big_blind_ante,
        )


def denominations(chips: ArrayLike) -> Array:
    """The distinct values of a set of chips, checked and in rising order."""
    values = np.unique(checks.vector("chips", chips, above=0))
    checks.integer("the number of kinds of chip", values.size, at_least=1, at_most=_MAX_CHIPS)
    return values


def is_multiple(amounts: ArrayLike, chips: Array) -> NDArray[np.bool_]:
    """Whether each amount is a whole number of each chip, shape (*amounts, chips)."""
    counts = np.divide.outer(amounts, chips)
    return np.isclose(counts, counts.round(), rtol=1e-12, atol=0)
