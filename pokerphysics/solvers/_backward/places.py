"""Places in a large field as deals, and how far the field's size lets them be trusted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import KroghInterpolator
from scipy.optimize import brentq

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.start import Start
from pokerphysics.solvers._forward.profile import sampled
from pokerphysics.solvers._forward.trajectory import Trajectory

_ROUNDING = 1e-12
_SPACING = 0.3  # between the places that are solved for, as a share of the place
_DEGREE = 5  # of the polynomials between them; together they give an error of 2e-5 or less

WORST = 0.01
"""The relative error from the size of the field at which an answer is refused."""


@dataclass(frozen=True, eq=False)
class Places:
    """The places of the players who go out of a `course` from the deal `start` on."""

    course: Trajectory
    start: float

    @cached_property
    def field(self) -> Start:
        """The stacks at the start."""
        return sampled(self.course, self.start)

    @cached_property
    def chips(self) -> float:
        """The chips in play at the start."""
        return float(self.field.counts.sum(axis=0) @ self.field.stacks)

    @cached_property
    def last(self) -> float:
        """The place of the first player to go out."""
        return float(self.field.counts.sum()) + self._to_come(self.start)

    def at(self, time: float) -> float:
        """The place of the player who goes out at this deal, counting those yet to enter."""
        if time == self.start:
            return self.last
        return next(self.course.states([time])).players + self._to_come(time)

    def deal_of(self, place: float) -> float:
        """The deal at which the player who goes out takes this place."""
        if place >= self.last * (1 - _ROUNDING):
            return self.start
        closes = min(self.course.problem.entry_closes, self.course.last.time)
        if closes <= self.start or place == 1 or self.at(closes) >= place:
            return max(self.course.time_at(place), self.start)
        return float(brentq(lambda time: self.at(time) - place, self.start, closes, rtol=_ROUNDING))

    @property
    def all_chips(self) -> float:
        """The chips in play at the finish."""
        return self.course.problem.chips_after(self.course.last.entries)

    @property
    def longest(self) -> float:
        """The stack that half a player exceeds at the start."""
        above = self.field.counts.sum(axis=0)[::-1].cumsum()
        return float(self.field.stacks[::-1][np.argmax(above > 0.5)])

    def errors(self, rewards: Mapping[float, float], stacks: Array) -> Array:
        """The relative error in each stack's rewards for these places, from the size of the field.

        A player with the share s of the chips is among the last k of a large field with about the
        chance 1 − exp(−z), where z = −sN ln(1 − k/N). But the others hold only 1 − s. That adds
        z(s − s̄)/2 to z, where s̄ is the share of the holder of a random chip.
        """
        counts, shares = self.field.counts.sum(axis=0), stacks.reshape(-1, 1) / self.all_chips
        typical = counts @ self.field.stacks**2 / self.chips / self.all_chips
        places, weights = np.transpose(list(rewards.items()))
        z = -shares * self.last * np.log1p(-np.minimum(places / self.last, 1 - _ROUNDING))
        errors = (
            np.abs(shares - typical) * z * np.exp(-z) / 2 @ np.abs(weights * (places < self.last))
        )
        return np.asarray(errors / np.maximum(np.abs(np.expm1(-z) @ weights), math.ulp(0.0)))

    def check_shares(self, rewards: Mapping[float, float], stacks: Array) -> None:
        """Refuse stacks that hold so much of the chips that the field would notice them."""
        errors = self.errors(rewards, stacks)
        if (errors > WORST).any():
            share = stacks.flat[errors.argmax()] / self.all_chips
            raise InputError(
                f"a stack with {share:.2%} of the chips, among {self.last:,.0f} players, would be "
                f"off by about {errors.max():.0%}, since solve_backward takes the field to be so "
                "large that no one stack changes it; use finishing_places"
            )

    def _to_come(self, time: float) -> float:
        """The late entrants who will join between this deal and the finish."""
        finish, entries = self.course.last.time, self.course.problem.rules.entries
        return sum(e.rate * max(min(e.until, finish) - max(e.since, time), 0) for e in entries)


def thinned(rewards: Array, players: float) -> dict[float, float]:
    """Rewards for a few places that are worth the same as these, for the places from 1 on.

    A stack's chance of the top k is smooth in k, so it is interpolated between some places. That
    keeps Σ k rewardₖ, which is the prize pool.
    """
    paid, rungs = np.flatnonzero(rewards) + 1.0, [1.0]
    while rungs[-1] < math.ceil(players):
        room = min(rungs[-1], (players - rungs[-1]) / 2)
        rungs.append(rungs[-1] + max(math.floor(_SPACING * room), 1))
    ladder, count = np.array(rungs), min(_DEGREE + 1, len(rungs))
    firsts = np.clip(np.searchsorted(ladder, paid) - count // 2, 0, ladder.size - count)
    weights = np.zeros(ladder.size)
    for first in np.unique(firsts):
        places, nearest = paid[firsts == first], slice(first, first + count)
        basis = KroghInterpolator(ladder[nearest], np.eye(count))(places)
        weights[nearest] += rewards[places.astype(int) - 1] @ basis
    if paid.size <= np.count_nonzero(weights):
        return dict(zip(paid.tolist(), rewards[rewards != 0].tolist(), strict=True))
    return dict(zip(ladder[weights != 0].tolist(), weights[weights != 0].tolist(), strict=True))
