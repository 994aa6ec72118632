"""What the diffusions do to the stacks in one step. Every run keeps its chips.

`x` holds stacks in blinds, run after run, and `sizes` tells how many each run has.
"""

from functools import partial

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Diffusion, is_scheduled, members
from pokerphysics.simulation._particles.interval import Interval
from pokerphysics.simulation._particles.players import Integers, Labels, Players
from pokerphysics.simulation._particles.walk import Walk

_RUNG = 0.05  # a σ² that differs by run is rounded at random to powers of e^this, to share walks
_THINNEST = 0.02  # of the mean stack: a thinner layer, where drift balances σ, is not followed
_LAYER = 0.3  # the weight of such a layer's own pace, v²/σ², which keeps its bias under 0.3%


class Pots:
    """The sum of a tournament's diffusions."""

    def __init__(self, players: Players) -> None:
        self._players = players
        parts = [each for each in players.primitives if isinstance(each, Diffusion)]
        masks = [(each, members(each.who, players.groups)) for each in parts]
        self._even = [(d, mask) for d, mask in masks if d.variance and not callable(d.variance)]
        self._uneven = [(d, mask) for d, mask in masks if callable(d.variance)]
        self._drifts = [(d, mask) for d, mask in masks if d.velocity]

    def pace(self, interval: Interval, x: Array, labels: Labels, depth: float) -> float:
        """How fast a sample of the stacks changes, next to `depth`: one over a number of deals."""
        variance = self._uneven_variance(x, labels=labels, even=0.0)
        for part, mask in self._even:
            variance += interval.most_factor(part) * part.variance_at(x) * mask[labels]
        pace = variance.mean() / depth**2
        if self._drifts:
            speed = np.abs(self._velocity(x, labels, np.array([x.size])))
            spread = min(max(x.std(), 1.0), depth)  # a drift may hold the stacks close together
            pace += np.sqrt(np.mean(speed**2)) / spread
            if self._uneven or any(callable(part.velocity) for part, _ in self._drifts):
                width = np.maximum(variance, _THINNEST * depth * speed)
                pace += _LAYER * np.mean(_ratio(speed**2, width))
        return float(pace)

    def play(self, interval: Interval) -> None:
        """Move each stack by its drift and a random kick, and knock out those who touch 0."""
        players, dt = self._players, interval.dt
        if not (players.playing.size and (self._even or self._uneven or self._drifts)):
            return
        sizes, labels = players.sizes, players.labels.take(players.playing)
        x, even = players.stacks.take(players.playing) / interval.blind, np.zeros(labels.size)
        for part, mask in self._even:
            by_run = interval.factors(part, of_variance=True) * part.variance_at(x)
            if self._uneven and is_scheduled(part):
                rungs = np.floor(np.log(by_run) / _RUNG + players.rng.random(sizes.size))
                by_run = np.exp(_RUNG * rungs)
            even += np.repeat(by_run, sizes) * (1.0 if part.who is None else mask[labels])
        moved = (self._walked if self._uneven else self._kicked)(x, labels, even, dt)
        # What the ruined still held or owed, which is nothing on average, goes to the others.
        moved *= np.repeat(_sums(x, sizes) / _sums(moved, sizes), sizes)
        players.stacks.put(players.playing, moved * interval.blind)
        players.knock_out(players.playing[moved == 0], interval.time, dt)
        players.refresh()

    def _kicked(self, x: Array, labels: Labels, variance: Array, dt: float) -> Array:
        """The exact step for a σ and a velocity that do not change with the stack."""
        rng, sizes = self._players.rng, self._players.sizes
        shares = _shares(variance, sizes)
        spread = variance * dt * _boost(shares, sizes)
        kicks = _balanced(np.sqrt(spread) * rng.standard_normal(x.size), shares, sizes)
        moved = x + self._velocity(x, labels, sizes) * dt + kicks
        # A walk from x to x′ touched 0 with the chance exp(−2xx′ / σ²dt).
        is_ruined = 2 * x * moved <= spread * (1 - shares) * rng.standard_exponential(x.size)
        is_short = moved < np.repeat(_sums(x, sizes) / sizes, sizes)  # so never a whole run
        return np.where(is_ruined & is_short, 0.0, moved)

    def _walked(self, x: Array, labels: Labels, even: Array, dt: float) -> Array:
        """Half of the drift, a step of the `Walk`, and the other half."""
        rng, sizes = self._players.rng, self._players.sizes
        x = self._drifted(x, labels, dt / 2)
        is_in = x > 0
        variance = np.zeros(x.size)
        variance[is_in] = self._uneven_variance(x[is_in], labels[is_in], even[is_in])
        times = rng.standard_normal(x.size) ** 2 * dt * _boost(_shares(variance, sizes), sizes)
        reach, moved = np.zeros(x.size), x.copy()
        for label in range(len(self._players.groups)):
            is_member = (labels == label) & (variance > 0)
            for level in np.unique(even[is_member]):
                i = np.flatnonzero(is_member & (even == level))
                of_stack = partial(self._uneven_variance, labels=label, even=level)
                walk = Walk(of_stack, x[i], variance[i].mean())
                reach[i], spare = walk.reaches(x[i], times[i], rng)
                moved[i] = walk.moved(x[i], reach[i], spare, rng)
        # Those near 0 pay less of the balance, and nothing if they may have touched it.
        shares = _shares(np.minimum(variance * dt, (x - reach) ** 2), sizes)
        is_paid = np.repeat(_sums(shares, sizes) > 0, sizes)
        moved = np.maximum(x + is_paid * _balanced(moved - x, shares, sizes), 0)
        return self._drifted(moved, labels, dt / 2)

    def _drifted(self, x: Array, labels: Labels, dt: float) -> Array:
        if not self._drifts:
            return x
        is_in, moved = x > 0, np.zeros(x.size)
        sizes = _sums(is_in.astype(float), self._players.sizes).astype(np.intp)
        moved[is_in] = x[is_in] + self._velocity(x[is_in], labels[is_in], sizes) * dt
        return np.maximum(moved, 0)

    def _uneven_variance(self, x: Array, labels: Labels | int, even: Array | float) -> Array:
        """The variances that depend on the stack, added to `even`."""
        variances = (part.variance_at(x) * mask[labels] for part, mask in self._uneven)
        return sum(variances, start=np.zeros(x.size) + even)

    def _velocity(self, x: Array, labels: Labels, sizes: Integers) -> Array:
        """Each stack's mean gain per deal, which its run pays for."""
        if not self._drifts:
            return np.zeros(1)
        gains = np.sum([part.velocity_at(x) * mask[labels] for part, mask in self._drifts], axis=0)
        return np.asarray(gains - np.repeat(_sums(gains, sizes) / sizes, sizes))


def _balanced(kicks: Array, shares: Array, sizes: Integers) -> Array:
    """One player's gain is the others' loss, so each pays a share of the sum of a run's kicks.

    The shares follow the variances. Equal ones would lend a calm stack the noise of a wild one.
    """
    return kicks - shares * np.repeat(_sums(kicks, sizes), sizes)


def _boost(shares: Array, sizes: Integers) -> Array:
    """The factor that makes up for the variance lost by balancing: n/(n − 1) for n equal shares."""
    return np.repeat(1 / np.maximum(1 - _sums(shares**2, sizes), 1 / 2), sizes)


def _shares(values: Array, sizes: Integers) -> Array:
    return values * np.repeat(_ratio(np.ones(sizes.size), _sums(values, sizes)), sizes)


def _sums(values: Array, sizes: Integers) -> Array:
    return np.add.reduceat(values, sizes.cumsum() - sizes)


def _ratio(top: Array, bottom: Array) -> Array:
    return np.asarray(np.divide(top, bottom, out=np.zeros(top.size), where=bottom > 0))
