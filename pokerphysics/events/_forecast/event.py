"""A real tournament, in minutes of play, and its translation into the model, in deals."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.profiles import Profile
from pokerphysics.events._forecast.sales import Sales, expected_sales
from pokerphysics.events._structure import Structure
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.model.terms import LateEntry, Rebuy
from pokerphysics.model.tournament import Tournament
from pokerphysics.prizes._play_out import Schedule
from pokerphysics.solvers import Evolution, solve_fokker_planck

_TOLERANCE = 1e-2  # the solver does far better than this, and real events scatter twenty times more
_DEEPEST = 400
_TREND_LEVELS = 5
_LEAST_GROWTH, _MOST_GROWTH = 1.2, 2.0


@dataclass(frozen=True, eq=False)
class Event:
    """A tournament to forecast from the minute `start` on.

    `stacks` are the chips at that minute, or None at the first deal. `history` holds the
    (minute, players left) known before it. Levels are added to the sheet until the big blind
    exceeds all the chips, so the arrays here are longer than the structure's.
    """

    structure: Structure
    players: int
    stack: float
    profile: Profile
    late_entries: int = 0
    late_levels: float = 0.0
    rebuys: float = 0.0
    add_ons: float = 0.0
    add_on: float = 0.0
    start: float = 0.0
    stacks: Array | None = None
    history: tuple[tuple[float, float], ...] = ()

    @cached_property
    def growth(self) -> float:
        """The factor by which each added level raises the blinds: the sheet's closing trend."""
        last = self.structure.big_blinds[-_TREND_LEVELS - 1 :]
        trend = (last[-1] / last[0]) ** (1 / max(last.size - 1, 1))
        return float(np.clip(trend, _LEAST_GROWTH, _MOST_GROWTH))

    @cached_property
    def big_blinds(self) -> Array:
        """The big blind of each level."""
        return self.continued_levels(self.structure.big_blinds, self.growth)

    @cached_property
    def minutes(self) -> Array:
        """The length of each level."""
        return self.continued_levels(self.structure.minutes, 1.0)

    @cached_property
    def ends(self) -> Array:
        """The minute of play at which each level ends."""
        return np.cumsum(self.minutes)

    @cached_property
    def effective_blinds(self) -> Array:
        """The unit of σ at each level: the big blind, raised by the antes.

        It is never taken below a tiny share of the mean stack at the start. Pots so small hardly
        matter, but would need a very fine grid.
        """
        mean = self.stack if self.stacks is None else self.stacks.mean()
        antes = self.continued_levels(self.structure.table_antes(self.profile.seats), self.growth)
        return np.maximum(self.big_blinds + self.profile.ante_weight * antes, mean / _DEEPEST)

    @cached_property
    def entry_closes(self) -> float:
        """The minute of play at which late entry closes."""
        return self.minute_after(self.late_levels)

    def minute_after(self, levels: float) -> float:
        """The minute of play at which so many of the sheet's levels are complete."""
        ends = self.structure.ends
        return float(np.interp(levels, np.arange(ends.size + 1), [0, *ends]))

    def level_at(self, minutes: Array | float) -> NDArray[np.intp]:
        """The index of the level in play. A level owns the minute at which it ends."""
        return np.minimum(np.searchsorted(self.ends, minutes), self.ends.size - 1)

    def entrants(self, minutes: Array | float) -> Array:
        """Everyone who has entered by then."""
        share = np.minimum(minutes, self.entry_closes) / (self.entry_closes or 1.0)
        return np.asarray(self.players + self.late_entries * share)

    def survivors_at_most(self, minutes: Array | float) -> Array:
        """The players at the start, and those who have joined since."""
        present = self.players if self.stacks is None else self.stacks.size
        return present + self.entrants(minutes) - self.entrants(self.start)

    def entry_times(self, after: float) -> Array:
        """The minutes at which late entrants come, if they come one by one at even intervals."""
        times = (np.arange(self.late_entries) + 0.5) * self.entry_closes / (self.late_entries or 1)
        return times[times > after]

    def chips_sold(self, minutes: Array | float) -> Array:
        """The chips that entries, and the expected rebuys and add-ons, have brought by then."""
        entries = np.searchsorted(self.entry_times(0), minutes, "right")
        sold = self.sales
        rebuys = self.rebuys * np.interp(minutes, sold.minutes, sold.shares)
        add_ons = sold.add_ons * (np.asarray(minutes) >= self.entry_closes)
        return np.asarray((self.players + entries + rebuys) * self.stack + add_ons * self.add_on)

    def chips(self, minutes: Array | float) -> Array:
        """The chips in play."""
        if self.stacks is None:
            return self.chips_sold(minutes)
        return np.asarray(
            self.stacks.sum() + self.chips_sold(minutes) - self.chips_sold(self.start)
        )

    @property
    def people(self) -> int:
        """Everyone who enters, counted once."""
        return self.players + self.late_entries

    @property
    def most_chips(self) -> float:
        """A bound on the chips at the finish, which needs no play-out."""
        bought = (self.people + self.rebuys) * self.stack
        present = 0.0 if self.stacks is None else float(self.stacks.sum())
        return bought + self.add_ons * self.add_on + max(present - self.players * self.stack, 0)

    @property
    def present(self) -> Array:
        """Everyone's chips at the start."""
        return np.full(self.players, self.stack) if self.stacks is None else self.stacks

    @property
    def add_on_is_due(self) -> bool:
        """Whether the add-ons come after the start."""
        return bool(self.add_ons) and self.start < self.entry_closes

    @property
    def pace(self) -> float:
        """Deals per minute."""
        return self.profile.deals_per_hour / 60

    @cached_property
    def sales(self) -> Sales:
        """How players must behave for the expected rebuys and add-ons to be bought."""
        if not (self.rebuys or self.add_ons):
            return Sales()
        opening = replace(self, start=0.0, stacks=None) if self.stacks is not None else self
        return expected_sales(
            opening.schedule(0.0, Sales()),
            self.players,
            self.rebuys,
            self.add_ons,
            self.entry_closes,
        )

    @cached_property
    def tournament(self) -> Tournament:
        """The model of this event, but for the add-ons."""
        sales, closes = self.sales, self.entry_closes * self.pace
        model = self._without_rebuys
        if sales.extra_all_ins:
            extra = sales.extra_all_ins / self.pace
            model = replace(model, all_in_rate=partial(_looser, model, extra, closes))
        rebuys = [Rebuy(sales.rebuy_chance, closes)] if self.rebuys else []
        return replace(model, terms=[*model.terms, *rebuys])

    def evolve(self, minutes: Array, model: Tournament | None = None) -> Evolution:
        """Solve the Fokker–Planck equation, with output at these minutes of play."""
        with solver_errors():
            return solve_fokker_planck(
                model or self.tournament,
                minutes * self.pace,
                method="spectral",
                tol=_TOLERANCE,
                stacks=self.stacks,
                start=self.start * self.pace,
            )

    def stops(self, after: float) -> Array:
        """The minutes at which a level ends or entry closes."""
        stops = np.union1d(self.ends, self.entry_closes)
        return stops[stops > after]

    def schedule(self, start: float, sales: Sales) -> Schedule:
        """The model of this event for the play-out, whose time is the minutes since `start`."""
        stops = np.append(self.stops(start), math.inf)
        spreads, rates = self._play[:, self.level_at(stops)]
        plain = Schedule(
            ends=stops - start,
            spreads=spreads,
            all_in_rates=rates,
            entries=self.entry_times(start) - start,
            buy_in=self.stack,
            add_on=self.add_on,
        )
        return sales.added_to(plain, self.entry_closes - start)

    @cached_property
    def _without_rebuys(self) -> Tournament:
        blinds = LevelBlinds(self.effective_blinds.tolist(), (self.minutes * self.pace).tolist())
        play, late = self.profile, self.late_entries
        terms = [LateEntry(late, self.entry_closes * self.pace)] if late else []
        return Tournament(
            self.players, self.stack, blinds, play.seats, play.sigma, play.all_in_rate, terms
        )

    @cached_property
    def _play(self) -> Array:
        """By level, a stack's standard deviation after a minute, and its all-ins in a minute.

        A profile's functions are taken in mid-level, at the depth that the equation expects.
        """
        model, blinds = self._without_rebuys, self.effective_blinds
        middles, depths = np.maximum(self.ends - self.minutes / 2, self.start), self.stack / blinds
        if callable(model.sigma) or callable(model.all_in_rate):
            depths = self.evolve(middles, model).mean_stack / blinds
        moments = zip((middles * self.pace).tolist(), depths.tolist(), strict=True)
        sigmas, rates = np.transpose(
            [(model.sigma_at(*m), model.all_in_rate_at(*m)) for m in moments]
        )
        return np.array([sigmas * blinds * math.sqrt(self.pace), rates * self.pace])

    def continued_levels(self, values: Array, growth: float) -> Array:
        """A column of the sheet, with the added levels, at each of which it grows by a factor."""
        shortfall = self.most_chips / self.structure.big_blinds[-1]
        added = max(math.ceil(math.log(shortfall, self.growth)), 0) + 2
        return np.concatenate([values, values[-1] * growth ** np.arange(1, added + 1)])


@contextmanager
def solver_errors() -> Iterator[None]:
    """Replace a solver's advice, about arguments that a forecast lacks, with a forecast's own."""
    try:
        yield
    except ConvergenceError as error:
        raise ConvergenceError(
            "the stacks of this event are too many blinds deep, or change too abruptly, to be "
            "solved; check the blinds, the level lengths, the stacks and the rebuys, and any "
            "change to the profile"
        ) from error


def _looser(model: Tournament, extra: float, until: float, time: float, depth: float) -> float:
    """The model's all-in rate, with more while rebuys are open."""
    return model.all_in_rate_at(time, depth) + (extra if time < until else 0.0)
