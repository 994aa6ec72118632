"""The lengths in the solution from which a grid chooses its extent and its resolution."""

import math
from typing import NamedTuple

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.strength import Strength, strength

_MOST_FOLDS = 10.0  # a step that would thin the field by more powers of e than this is never taken
_STEEPEST_RATIO = 0.9  # a geometric tail with a ratio nearer 1 has long since become exponential


class Unresolved(ConvergenceError):
    """No grid within the limits meets the tolerance. A looser one may be met."""


class Totals(NamedTuple):
    """What can be said of the solution without a grid."""

    time: float
    players: float
    mean_stack: float
    diffusion_time: float = 0.0
    knockouts: float = 0.0
    entries: float = 0.0


class Scales(NamedTuple):
    """Lengths are in chips. D is ½σ²b², r the rate of duels and s the rate of entry.

    Attributes
    ----------
    mean
        The mean stack.
    strength
        That of the rules at the start of the step.
    spread
        How far small pots have spread stacks that were equal at the start.
    first_spread
        The spread now or at the first output time, whichever is later.
    layer
        √(D/r), the width of the layer at zero in which the blinds remove the losers of all-ins.
    drift_layer
        D/v, the width of the layer that a drift v makes at zero.
    entry
        √(DN/s), the width of the peak that entrants make at the starting stack. N includes
        those who join by the first output time.
    ties
        The chance, roughly, that two players still share one spike of equal starting stacks.
    largest, least_extent
        The largest starting stack, and that with room for what the first duels make of it.
    widening, growth
        What the next step adds to the spread, and the factor by which its duels stretch the tail.
    tail
        The decay length of the tail that duels alone will have made by the end of that step.
    rise
        The mean stack over the mean stack at the start.
    margin
        The factor by which the last steps have shown `reach` to fall short.
    """

    mean: float
    strength: Strength
    spread: float
    first_spread: float
    layer: float
    drift_layer: float
    entry: float
    ties: float
    largest: float
    least_extent: float
    widening: float
    growth: float
    tail: float
    rise: float
    margin: float

    def reach(self, extent: float, share: float) -> float:
        """Where the stack that only `share` of the players exceed may be after the next step."""
        folds = math.log(1 / share)
        extent = max(extent, self.least_extent)
        by_duels = max(extent * self.growth, self.largest + folds * self.tail)
        return self.margin * max(by_duels, extent + math.sqrt(2 * folds) * self.widening)

    def diffused(self, share: float) -> float:
        """The stack that small pots alone have carried `share` of the players beyond."""
        return self.largest + math.sqrt(2 * math.log(1 / share)) * self.spread

    def bound(self, share: float) -> float:
        """A stack that surely fewer than `share` of the players exceed, in the paper's model."""
        tail = min(3 * self.tail * self.rise, 1.5 * self.mean)
        return self.diffused(share) + 2 * self.mean + math.log(1 / share) * tail

    def too_fine(self, limit: str, remedy: str = "") -> Unresolved:
        """The error to raise when no grid within `limit` resolves these scales."""
        if not self.strength.diffusivity:
            return Unresolved(
                f"with sigma=0 every tie counts, and {limit} cannot tell apart the stacks at a "
                f"mean of {self.mean:.3g} chips; ask for earlier times, or give a sigma above 0"
            )
        finest = min(self.layer, self.drift_layer, self.entry, self.first_spread)
        later = " ask for a later first time," if finest == self.first_spread else ""
        return Unresolved(
            f"the stacks are too many blinds deep: the density varies over {finest:.3g} chips at a "
            f"mean stack of {self.mean:.3g}, which {limit} cannot resolve;"
            f"{later}{remedy} use larger blinds or a larger sigma"
        )


def measure(
    problem: Problem, totals: Totals, now: Strength, step: float, margin: float = 1.0
) -> Scales:
    """The scales before a step of this many deals, when the terms' strength is `now`."""
    time, players, mean, diffusion_time, knockouts, entries = totals
    rules = problem.rules
    ahead = strength(rules, rules.at(max(math.nextafter(time + step, 0), time), mean), mean)
    spread, largest = math.sqrt(diffusion_time), problem.largest
    until_output = max(problem.first_output - time, 0.0) if now.diffusivity else 0.0
    arrivals = _arrivals(problem, totals, now) if rules.is_open(time) else 0.0
    field = players + arrivals * min(until_output, max(problem.entry_closes - time, 0.0))
    folds = min(max(now.growth, ahead.growth) * step, _MOST_FOLDS)
    first_mean = problem.chips / problem.players
    # All-ins alone make the stacks nearly geometric, with the share knocked out as the ratio.
    ratio = (knockouts - players * math.expm1(-folds)) / (problem.players + entries)
    widened = math.sqrt(diffusion_time + (now.diffusivity + ahead.diffusivity) * step)
    return Scales(
        mean=mean,
        strength=now,
        spread=spread,
        first_spread=math.sqrt(diffusion_time + 2 * now.diffusivity * until_output),
        layer=math.sqrt(now.diffusivity / now.duels) if now.duels else math.inf,
        drift_layer=now.diffusivity / now.speed if now.speed else math.inf,
        entry=math.sqrt(now.diffusivity * field / arrivals) if arrivals else math.inf,
        ties=problem.ties * min(first_mean / mean, 1.0) ** 2,
        largest=largest,
        least_extent=largest + (2 * mean if now.duels or folds else 0.0),
        widening=widened - spread,
        growth=math.exp(folds),
        tail=first_mean / -math.log(min(ratio, _STEEPEST_RATIO)) if ratio > 0 else 0.0,
        rise=mean / first_mean,
        margin=margin,
    )


def _arrivals(problem: Problem, totals: Totals, now: Strength) -> float:
    """Roughly the players who come in per deal."""
    rates, chances = problem.rules.entering(totals.time)
    # Players who come back only to go out within a deal would set the pace of the steps.
    swing = math.sqrt(2 * now.diffusivity)
    if swing > 2 * problem.rules.tournament.stack and chances.any():
        raise InputError(
            f"rebuys are still open at deal {totals.time:.0f}, when one deal's small pots move "
            f"{swing:.3g} chips, over twice the starting stack; close them earlier"
        )
    eliminations = totals.players * (now.growth + now.diffusivity / totals.mean_stack**2)
    return float(rates.sum() + eliminations * chances.sum(axis=0).max())
