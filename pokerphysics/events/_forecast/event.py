"""A real tournament, in minutes of play, and its translation into the model, in deals."""

import math
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.profiles import Profile
from pokerphysics.events._forecast.purchases import Purchases, expected_purchases
from pokerphysics.events._structure import Structure
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.model.term import Term
from pokerphysics.model.terms import LateEntry, Rebuy
from pokerphysics.model.tournament import Tournament
from pokerphysics.prizes._play_out.play_out import AddOn, PlayOut
from pokerphysics.solvers import Evolution, solve_fokker_planck

ROUNDING = 1e-6  # minutes: more than the error in a time that went to deals and back
_TOLERANCE = 1e-2  # the solver does far better than this, and real events scatter twenty times more
_DEEPEST = 400  # effective blinds in the mean stack at the start
_DEEPEST_START = 500  # big blinds; no event that was fitted starts deeper
_FINAL_DEPTH = 30  # big blinds in play at about the finish
_TREND_LEVELS = 5  # added levels rise as the sheet's last so many do, within these bounds:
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
    def doubling_minutes(self) -> float:
        """The mean time in which the big blind doubles, from the first deal to about the finish."""
        blinds = self.big_blinds
        last = np.argmax(blinds >= max(self.most_chips / _FINAL_DEPTH, 2 * blinds[0]))
        return float(self.ends[last - 1] / np.log2(blinds[last] / blinds[0]))

    @cached_property
    def all_in_shares(self) -> Array:
        """The share of the profile's all-in rate that each level keeps, where stacks are deep."""
        if (slowest := self.profile.slowest_doubling) is None:
            return np.ones(self.ends.size)
        early = np.minimum(_DEEPEST_START * self.big_blinds / self.stack, 1)
        return early * min(slowest / self.doubling_minutes, 1)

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
        return times[times > after + ROUNDING]

    def chips_sold(self, minutes: Array | float) -> Array:
        """The chips that entries, and the expected rebuys and add-ons, have brought by then."""
        entries = np.searchsorted(self.entry_times(0), minutes, "right")
        sold = self.purchases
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
    def purchases(self) -> Purchases:
        """How players must behave for the expected rebuys and add-ons to be bought."""
        if not (self.rebuys or self.add_ons):
            return Purchases()
        return expected_purchases(replace(self, start=0.0, stacks=None))

    @cached_property
    def tournament(self) -> Tournament:
        """The model of this event, but for the add-ons. The equation and the play-out share it."""
        return self.model(self.purchases)

    def model(self, purchases: Purchases) -> Tournament:
        """That model, for players who buy so."""
        closes, play, terms = self.entry_closes * self.pace, self.profile, list[Term]()
        if self.late_entries:
            terms.append(LateEntry(self.late_entries, closes))
        if self.rebuys:
            terms.append(Rebuy(purchases.rebuy_chance, closes))
        blinds = LevelBlinds(self.effective_blinds.tolist(), (self.minutes * self.pace).tolist())
        model = Tournament(
            self.players, self.stack, blinds, play.seats, play.sigma, play.all_in_rate, terms
        )
        shares, extra = self.all_in_shares, purchases.extra_all_ins / self.pace
        if not extra and shares.min() == 1:
            return model
        if not extra and shares.min() == shares.max() and not callable(play.all_in_rate):
            return replace(model, all_in_rate=shares[0] * play.all_in_rate)
        ends, kept = (self.ends[:-1] * self.pace).tolist(), shares.tolist()

        def rate(time: float, depth: float) -> float:
            usual = model.all_in_rate_at(time, depth) * float(kept[bisect(ends, time)])
            return usual + (extra if time < closes else 0.0)

        return replace(model, all_in_rate=rate)

    def play_out(self, start: float) -> PlayOut:
        """The model for a finite field, with the add-ons, from this minute of play on."""
        add_on = AddOn(self.entry_closes * self.pace, self.purchases.add_on_chance, self.add_on)
        chips = float(self.chips(start))
        return PlayOut(self.tournament, start * self.pace, chips=chips, add_on=add_on)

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
