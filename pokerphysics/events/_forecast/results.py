"""What a forecast says: level by level, and at the moments that matter."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.course import SCORE, Course
from pokerphysics.events._forecast.outlook import Outlook, outlook
from pokerphysics.events._forecast.profiles import Profile
from pokerphysics.events._structure import Structure

_RULE_DEPTH = 20
_UNITS = {
    "minutes": "minutes of play",
    "clock_minutes": "minutes",
    "depth": "big blinds",
    **dict.fromkeys(("players_left", "fewest", "most"), "players"),
}


@dataclass(frozen=True)
class Milestone(Stored):
    """The moment at which the field is down to `players`.

    Attributes
    ----------
    level
        The level in play, from 1.
    minutes
        Minutes of play.
    clock_minutes, earliest, latest
        Minutes since the first deal with the breaks included, and their 90% interval.
    """

    players: int
    level: int
    minutes: float
    clock_minutes: float
    earliest: float
    latest: float


@dataclass(frozen=True, eq=False, repr=False)
class Levels(Tabular):
    """The field at the end of each level, up to the one in which the tournament ends.

    Attributes
    ----------
    number, big_blind, small_blind, ante
        The level, from 1, and its stakes in chips.
    minutes, clock_minutes
        When it ends: in minutes of play, and with the breaks included.
    players_left, fewest, most
        The players left, and their 90% interval.
    mean_stack, depth
        The average stack in chips, and in big blinds.
    short_stack, median_stack, leader
        In chips: the stack that beats a tenth of the field, half of it, and the expected largest.
    """

    number: NDArray[np.intp]
    big_blind: Array
    minutes: Array
    clock_minutes: Array
    players_left: Array
    fewest: Array
    most: Array
    mean_stack: Array
    depth: Array
    short_stack: Array
    median_stack: Array
    leader: Array
    small_blind: Array
    ante: Array

    def __post_init__(self) -> None:
        for values in vars(self).values():
            values.flags.writeable = False

    def __len__(self) -> int:
        return self.number.size

    def __repr__(self) -> str:
        return f"Levels({self.number[0]} to {self.number[-1]})"

    def _table(self, **parameters: object) -> ResultTable:
        columns = {
            name: Column(each, _UNITS.get(name, "chips")) for name, each in vars(self).items()
        }
        return ResultTable({"level": Column(columns.pop("number").values), **columns}, **parameters)

    @classmethod
    def _of(cls, course: Course) -> Self:
        event = course.event
        first = int(np.searchsorted(event.ends, event.start, "right"))
        index = np.arange(first, max(int(event.level_at(course.finish)), first) + 1)
        ends, blinds = event.ends[index], event.big_blinds[index]
        players, fewest, most = (course.players_left(ends, z) for z in (0, -SCORE, SCORE))
        players[-1] = 1  # the last row is that of the finish
        mean, *stacks = course.stacks(ends, players)
        clock = event.structure.clock_minutes(ends)
        stakes = (
            event.continued_levels(column, event.growth)[index]
            for column in (event.structure.small_blinds, event.structure.antes)
        )
        counts = players, fewest, most
        return cls(index + 1, blinds, ends, clock, *counts, mean, mean / blinds, *stacks, *stakes)


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Tabular):
    """The expected course of a real tournament, as returned by `forecast`.

    Attributes
    ----------
    structure, profile
        As used: with the level length that `finish_in` found, and the pace that `observed` gave.
    start
        The minute of play from which the forecast runs.
    paid
        The number of places paid, if given.
    level_minutes
        The whole minutes of a level that `finish_in` or `design` found.
    notes
        What the reader should know, such as that the sheet runs out.
    """

    structure: Structure
    profile: Profile
    start: float
    paid: int | None
    level_minutes: float | None
    notes: tuple[str, ...]
    _course: Course = field(kw_only=True)

    def __repr__(self) -> str:
        players = self._course.event.survivors_at_most(np.inf)
        return (
            f"Forecast({players:,.0f} players, finish in level {self.finish.level} after "
            f"{self.finish.clock_minutes:,.0f} minutes, by the {self.profile.name} profile)"
        )

    def _plain(self) -> Plain:
        return super()._plain() | {"_course": self._course.plain()}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_course": Course.from_plain(plain["_course"])}

    @cached_property
    def levels(self) -> Levels:
        """The field and its stacks at the end of each level."""
        return Levels._of(self._course)

    @cached_property
    def bubble(self) -> Milestone | None:
        """When only the `paid` players are left; None if that is unknown or past."""
        return None if self.paid is None else self._if_to_come(self.paid)

    @cached_property
    def final_table(self) -> Milestone | None:
        """When the field fits one table; None if it does from the start."""
        return self._if_to_come(self.profile.seats)

    @cached_property
    def finish(self) -> Milestone:
        """When one player has all the chips."""
        return self.time_at(1)

    def players_left_at(self, minutes: ArrayLike) -> Array:
        """The players left after so many minutes of play, in the shape of `minutes`.

        This is the median, made continuous: it passes k + ½ when the field is down to k, and
        after the finish it tends to 1. Before `start` it interpolates the counts that were given.
        """
        return self._course.players_left(_played(minutes))

    def interval_at(self, minutes: ArrayLike) -> tuple[Array, Array]:
        """The fewest and the most players left after so many minutes of play: a 90% interval."""
        played = _played(minutes)
        return self._course.players_left(played, -SCORE), self._course.players_left(played, SCORE)

    def rule_of_20_at(self, minutes: ArrayLike) -> Array:
        """The players left by the directors' rule that the average stack is 20 big blinds."""
        event, played = self._course.event, _played(minutes)
        blinds = event.big_blinds[event.level_at(played)]
        return np.clip(event.chips_sold(played) / (_RULE_DEPTH * blinds), 1, event.entrants(played))

    def time_at(self, players: int) -> Milestone:
        """When the field is down to `players` for good."""
        players = checks.integer("players", players, at_least=1)
        minutes = [self._course.time_at(players, score) for score in (0, -SCORE, SCORE)]
        level = int(self._course.event.level_at(minutes[0])) + 1
        return Milestone(
            players, level, minutes[0], *self.structure.clock_minutes(minutes).tolist()
        )

    def outlook(self, stack: float, payouts: ArrayLike | None = None) -> Outlook:
        """The prospects of the player who holds `stack` chips at `start`.

        `payouts` are the prizes, first place first. Without `paid`, they give the places paid.
        """
        return outlook(self._course.event, stack, self.paid, payouts)

    def _table(self) -> ResultTable:
        return self.levels._table(
            profile=self.profile, start=self.start, paid=self.paid, finish=self.finish
        )

    def _if_to_come(self, players: int) -> Milestone | None:
        moment = self.time_at(players)
        return moment if moment.minutes > self.start else None


def _played(minutes: ArrayLike) -> Array:
    played = checks.array("minutes", minutes)
    if (played < 0).any():
        raise InputError(f"minutes of play must be at least 0; got {checks.shown(minutes)}")
    return played
