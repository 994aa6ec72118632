"""What the diffusions do to the stacks in one step. Every run keeps its chips.

`x` holds stacks in blinds, run after run, and `sizes` tells how many each run has.
"""

from functools import partial

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Diffusion, is_scheduled, members
from pokerphysics.simulation._particles.interval import Interval
from pokerphysics.simulation._particles.players import Integers, Labels, Players
from pokerphysics.simulation._particles.walk import walked

_RUNG = 0.05  # a σ² that differs by run is rounded at random to powers of e^this, to share walks
_WORK = 3  # the cost of tabulating one walk
_LONG = 3  # the change in a stack of over this many mean stacks is weighed against its own size
_ROUNDING = 1e-9  # by which equal stacks may fall short of their mean


class Pots:
    """The sum of a tournament's diffusions. A variance is even if all stacks have the same."""

    def __init__(self, players: Players) -> None:
        self._players = players
        parts = [each for each in players.primitives if isinstance(each, Diffusion)]
        masks = [(each, members(each.who, players.groups)) for each in parts]
        self._even = [(d, mask) for d, mask in masks if d.variance and not callable(d.variance)]
        self._uneven = [(d, mask) for d, mask in masks if callable(d.variance)]
        self._drifts = [(d, mask) for d, mask in masks if d.velocity]
        self._is_gaussian = not any(callable(d.variance) or callable(d.velocity) for d in parts)
        # Groups under the same diffusions move alike, so each goes by the label of the first.
        rules = np.transpose([mask for _, mask in masks]).tolist()
        self._alike = np.array([rules.index(each) for each in rules], dtype=np.int8)

    def pace(self, interval: Interval, x: Array, labels: Labels, depth: float) -> float:
        """How fast a sample of the stacks changes, next to `depth`: one over a number of deals."""
        variance = self._variance(x, labels, even=0.0)
        for part, mask in self._even:
            variance += interval.most_factor(part) * part.variance_at(x) * mask[labels]
        spread = min(max(x.std(), 1.0), depth)  # a drift may hold the stacks close together
        pace = np.mean(variance / np.maximum(depth, x / _LONG) ** 2)
        return float(pace + self._velocity(x, labels).std() / spread)

    def play(self, interval: Interval) -> None:
        """Move each stack by its drift and a random kick, and knock out those who touch 0."""
        players = self._players
        if not (players.playing.size and (self._even or self._uneven or self._drifts)):
            return
        sizes, labels = players.sizes, players.labels.take(players.playing)
        x, even = players.stacks.take(players.playing) / interval.blind, np.zeros(labels.size)
        for part, mask in self._even:
            by_run = interval.factors(part, of_variance=True) * part.variance_at(x)
            if is_scheduled(part) and not self._is_gaussian:
                rungs = np.floor(np.log(by_run) / _RUNG + players.rng.random(sizes.size))
                by_run = np.exp(_RUNG * rungs)
            even += np.repeat(by_run, sizes) * (1.0 if part.who is None else mask[labels])
        moved = (self._kicked if self._is_gaussian else self._walked)(x, labels, even, interval)
        if not (totals := _sums(moved, sizes)).all():  # somebody must win
            moved = np.where(np.repeat(totals, sizes) > 0, moved, x)
        # What the ruined still held or owed, which is nothing on average, goes to the others.
        moved *= np.repeat(_sums(x, sizes) / _sums(moved, sizes), sizes)
        players.stacks.put(players.playing, moved * interval.blind)
        players.knock_out(players.playing[moved == 0], interval.time, interval.dt)
        players.refresh()

    def _kicked(self, x: Array, labels: Labels, variance: Array, interval: Interval) -> Array:
        """The exact step for a σ and a velocity that do not change with the stack."""
        rng, sizes, dt = self._players.rng, self._players.sizes, interval.dt
        shares = _shares(variance, sizes)
        # Balancing takes away some variance: 1/n of it, if n players have equal shares.
        spread = variance * np.repeat(dt / np.maximum(1 - _sums(shares**2, sizes), 1 / 2), sizes)
        moved = x + _balanced(np.sqrt(spread) * rng.standard_normal(x.size), shares, sizes)
        if self._drifts:
            gains = self._velocity(x, labels)
            moved += (gains - _means(gains, sizes)) * dt
        # A walk from x to x′ touched 0 with the chance exp(−2xx′ / σ²dt).
        moved[2 * x * moved <= spread * (1 - shares) * rng.standard_exponential(x.size)] = 0
        return moved

    def _walked(self, x: Array, labels: Labels, even: Array, interval: Interval) -> Array:
        """Each stack walks alone, and the longer ones, which are safe from 0, pay the balance."""
        rng, sizes, dt = self._players.rng, self._players.sizes, interval.dt
        gains, moved, alike = self._velocity(x, labels), np.empty(x.size), self._alike[labels]
        for label in np.unique(self._alike):
            velocity = partial(self._velocity, labels=label, less=gains.mean())
            for level in np.unique(even[alike == label]):
                i = np.flatnonzero((alike == label) & (even == level))
                variance = partial(self._variance, labels=label, even=level)
                moved[i] = walked(x[i], variance, velocity, dt, rng)
                interval.work += _WORK
        is_in = moved > 0
        if self._drifts:  # each run has a mean of its own
            moved += is_in * (gains.mean() - _means(gains, sizes)) * dt
        pays = is_in & (x > _means(x, sizes) * (1 - _ROUNDING))
        shares = _shares(pays * self._variance(x, labels, even), sizes)
        return np.maximum(x + _balanced(moved - x, shares, sizes), 0) * is_in

    def _variance(self, x: Array, labels: Labels | int, even: Array | float) -> Array:
        """The variances that depend on the stack, added to `even`."""
        variances = (part.variance_at(x) * mask[labels] for part, mask in self._uneven)
        return sum(variances, start=np.zeros(x.size) + even)

    def _velocity(self, x: Array, labels: Labels | int, less: float = 0.0) -> Array:
        """Each stack's mean gain per deal, `less` what it pays for the gains of all."""
        velocities = (part.velocity_at(x) * mask[labels] for part, mask in self._drifts)
        return sum(velocities, start=np.full(x.size, -less))


def _balanced(kicks: Array, shares: Array, sizes: Integers) -> Array:
    """One player's gain is the others' loss, so each pays a share of the sum of a run's kicks.

    The shares follow the variances. Equal ones would lend a calm stack the noise of a wild one.
    """
    return kicks - shares * np.repeat(_sums(kicks, sizes), sizes)


def _shares(values: Array, sizes: Integers) -> Array:
    totals = _sums(values, sizes)
    return np.asarray(values / np.repeat(np.where(totals > 0, totals, 1.0), sizes))


def _means(values: Array, sizes: Integers) -> Array:
    """For each player, the mean over their run."""
    return np.repeat(_sums(values, sizes) / sizes, sizes)


def _sums(values: Array, sizes: Integers) -> Array:
    return np.add.reduceat(values, sizes.cumsum() - sizes)
