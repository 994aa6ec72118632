"""A large field, by the Fokker–Planck equation, until few enough are left to play it out."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.optimize import brentq

from pokerphysics import formulas
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.event import Event
from pokerphysics.solvers import Evolution

ENDGAME_PLAYERS = 40
"""A field of so many, with those yet to enter, is played out."""
HEADS_UP_ENDS = 1.5
"""A count is whole, so the field is down to k when the continuous N falls to k + ½; here k = 1."""
SHORT = 0.1
"""The share of the field that the short stack beats."""
NEVER_ENDS = (
    "players remain when the big blind exceeds all the chips; check the level lengths "
    "(in minutes), and any change to the profile"
)

_MOST_RESTARTED = 50_000  # after its add-ons, a larger field is scaled up from so many stacks
_SHARES = (np.arange(128) + 0.5) / 128  # at which the stacks are handed to the play-out


def spread_so_far(players: Array, at_most: Array, spread: float) -> Array:
    """The spread between events in ln(players left), which builds up as players go out."""
    return np.asarray(spread * (1 - np.minimum(players / at_most, 1) ** 2))


def log_deviation(players: Array, at_most: Array, spread: float) -> Array:
    """The standard deviation of ln(players left), when `players` of `at_most` are expected.

    One part is the spread between events. The other is the binomial scatter of the count itself.
    """
    share = np.minimum(players / at_most, 1)
    scatter = np.sqrt((1 - share) / np.maximum(players, HEADS_UP_ENDS))
    return np.asarray(np.hypot(spread_so_far(players, at_most, spread), scatter))


class MeanField:
    """The equation solved at some rising minutes of play. At the add-ons it starts afresh.

    Attributes
    ----------
    players_left
        The expected count at each minute.
    """

    def __init__(self, event: Event, minutes: Array) -> None:
        closes = event.entry_closes
        early = minutes[minutes < closes] if event.add_on_is_due else minutes
        first = event.evolve(early if early.size == minutes.size else np.append(early, closes))
        self._parts, self._pace = [(first, early.size)], event.pace
        self.players_left = first.players_left[: early.size]
        if early.size < minutes.size:
            left = first.players_left[-1]
            count = int(np.clip(round(left), 2, _MOST_RESTARTED))
            stacks = first.quantile((np.arange(count) + 0.5) / count)[-1]
            stacks *= first.mean_stack[-1] / stacks.mean()
            buyers = np.arange(count + 1) * min(event.purchases.add_ons / left, 1)
            stacks += event.add_on * np.diff(buyers.round())
            second = replace(event, start=closes, stacks=stacks).evolve(
                minutes[early.size :], event.tournament
            )
            self._parts.append((second, second.times.size))
            self.players_left = np.append(self.players_left, second.players_left * left / count)

    def quantile(self, shares: ArrayLike) -> Array:
        """The stacks that beat these shares of the field, shape (minutes, shares)."""
        return self._joined(lambda part: part.quantile(shares))

    def leader(self) -> Array:
        """The expected largest stack at each minute."""
        return self._joined(lambda part: part.leader)

    def end(self) -> float:
        """The minute at which the equation is down to one player."""
        ended = (part for part, _ in self._parts if part.players_left[-1] <= 1)
        if (part := next(ended, None)) is None:
            raise InputError(NEVER_ENDS)
        return float(part.time_at(1)) / self._pace

    def _joined(self, question: Callable[[Evolution], Array]) -> Array:
        return np.concatenate([question(part)[:rows] for part, rows in self._parts])


class LargeField:
    """The players left as a continuous function of time, up to the minute `handover`.

    A `score` counts standard deviations above the forecast.
    """

    def __init__(self, event: Event) -> None:
        self.event, self.minutes = event, _output_minutes(event)
        self._field = MeanField(event, self.minutes)
        end = max(self._field.end(), event.start + 1e-9)
        playing = self.minutes < end
        self._times = np.append(self.minutes[playing], end)
        self._counts = np.append(self._field.players_left[playing], 1.0)
        few = int(np.argmax(self._excess_players(self._times) <= 0))
        self.handover = (
            _crossing(self._excess_players, self._times, few - 1) if few else event.start
        )

    def players_left(self, minutes: Array, score: float = 0.0) -> Array:
        """The players left at these minutes of play."""
        event, minutes = self.event, np.clip(minutes, self.event.start, self._times[-1])
        players = np.exp(self._log_players(self._cumulative_hazard(minutes)))
        at_most = event.survivors_at_most(minutes)
        shifted = players * np.exp(score * log_deviation(players, at_most, event.profile.spread))
        return np.asarray(np.minimum(shifted, at_most))

    def time_at(self, players: int, score: float) -> float:
        """The minute of play from which no more than `players` are left, until the handover."""

        def excess(minutes: Array) -> Array:
            return self.players_left(minutes, score) - (players + HEADS_UP_ENDS - 1)

        knots = np.append(self._times[self._times < self.handover], self.handover)
        above = np.flatnonzero(excess(knots) > 0)
        if above.size == 0:
            return self.event.start
        return self.handover if above[-1] == knots.size - 1 else _crossing(excess, knots, above[-1])

    def stacks(self, ends: Array) -> Array:
        """The short, median and largest stacks at the ends of levels, shape (3, ends)."""
        return self._stacks[np.searchsorted(self.minutes, ends)].T

    def last_stacks(self) -> Callable[[int], Array]:
        """The stacks of any number of players at the handover, which hold all the chips."""
        table = self._field.quantile(_SHARES)
        shape = [np.interp(self.handover, self.minutes, row) for row in table.T / table.mean(1)]
        chips = float(self.event.chips(self.handover))

        def stacks(count: int) -> Array:
            ratios = np.maximum(np.interp((np.arange(count) + 0.5) / count, _SHARES, shape), 1e-6)
            return np.asarray(ratios * chips / ratios.sum())

        return stacks

    @cached_property
    def _log_players(self) -> PchipInterpolator:
        return PchipInterpolator(self._cumulative_hazard(self._times), np.log(self._counts))

    @cached_property
    def _stacks(self) -> Array:
        return np.column_stack([self._field.quantile([SHORT, 0.5]), self._field.leader()])

    def _excess_players(self, minutes: Array) -> Array:
        """Above 0 while the field is too large to play out, and has not come down to one player."""
        players = self.players_left(minutes)
        to_come = self.event.entrants(math.inf) - self.event.entrants(minutes)
        return np.asarray(np.minimum(players + to_come - ENDGAME_PLAYERS, players - HEADS_UP_ENDS))

    def _cumulative_hazard(self, minutes: Array) -> Array:
        """A rough −ln N, against which ln N is smooth, though in minutes it bends at every level.

        Small pots leave about (1 + πτ/2x₀²)^(−½) of the field, with τ = ∫ σ²b² dt, and a fixed
        share of the players who go all-in are put out.
        """
        event = self.event
        model, blinds = event.tournament, event.effective_blinds / event.stack
        sigma, rate = model.sigma_at(0, 1 / blinds[0]), model.all_in_rate_at(0, 1 / blinds[0])
        ends = np.concatenate([[0], event.ends[:-1], [max(self._times[-1], event.ends[-1])]])
        tau = np.append(0, np.cumsum((sigma * blinds) ** 2 * np.diff(ends) * event.pace))
        pots = np.log1p(np.pi / 2 * np.interp(minutes, ends, tau)) / 2
        return np.asarray(pots + formulas.knockout_share() * rate * event.pace * minutes)


def _crossing(function: Callable[[Array], Array], knots: Array, before: int) -> float:
    return float(brentq(lambda t: float(function(np.asarray(t))), *knots[before : before + 2]))


def _output_minutes(event: Event) -> Array:
    """The end of each level that may be reached, and some times within the first."""
    over_all_chips = np.flatnonzero(event.big_blinds >= event.most_chips)
    last = max(over_all_chips[0], event.level_at(max(event.start, event.entry_closes)) + 1)
    ends = event.ends[: last + 1]
    ends = ends[ends > event.start]
    opening = event.start + (ends[0] - event.start) * np.array([0, 1 / 16, 1 / 8, 1 / 4, 1 / 2])
    return np.unique(np.concatenate([opening, ends, [max(event.entry_closes, event.start)]]))
