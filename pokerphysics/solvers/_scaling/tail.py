"""How the density ends, from the balance of the rules at huge stacks."""

import math
from typing import NamedTuple

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, jumps, pairings, stakes
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.density import Density

_DECADES = 100, 50, 25, 15, 8  # above the mean stack: the first at which no function overflows
_LADDER = np.arange(1, 17) / 16  # the shares of those decades at which the rules are read
_ROUNDING = 1e-12
_LARGE = 1e-4  # the share of a huge stack from which a jump is not part of its diffusion
_SPLITS = np.linspace(0.06, 0.49, 8)[:, None]  # the shorter one's shares of two long stacks
_LEAST_POWER = 1e-3  # by which a power law must be steeper than one whose mean is infinite
_TINY = 1e-300


class Tail(NamedTuple):
    """How the density ends.

    `rate` is the limit of −ln f / x, to within `error`. It is 0 or ∞ unless the tail is
    exponential, and None if it is exponential at a rate that only the solution tells. `power` is p
    where f ∝ x⁻ᵖ, or else ∞. Disturbances of such a tail die at all rates from `continuum` up.
    """

    rate: float | None
    error: float = 0.0
    power: float = math.inf
    continuum: float = math.inf


class Opponents(NamedTuple):
    """The share of the field that holds each of the `stacks`, with a row for each group."""

    stacks: Array
    shares: Array


def tail_of(model: LateModel, depth: float, opponents: Opponents | None = None) -> Tail:
    """The heaviest of the groups' tails. It raises if the long stacks run away.

    Only rules that are not of a duel's shape need `opponents`, as no duel moves a huge stack.
    """
    tails = []
    for group in model.groups:
        for decades in _DECADES:
            try:
                motion = _motion(model, group, depth * 10 ** (decades * _LADDER), depth, opponents)
                break
            except InputError:
                if decades == _DECADES[-1]:
                    raise
        tails.append(_tail(model, motion))
    if heavy := [tail for tail in tails if tail.rate == 0]:
        return min(heavy, key=lambda tail: tail.power)
    if any(tail.rate is None for tail in tails) or _long_stacks_go_all_in(model, depth):
        return Tail(None)
    return min(tails, key=lambda tail: tail.rate or 0)


class _Motion(NamedTuple):
    """What the rules do to the huge stacks `x`, per growth time.

    Short jumps count in the `speed` of sinking and in the `diffusion`, of which `of_jumps` is
    their part. At the last stack, large ones pass these `shares` of it on, at these `rates`.
    """

    x: Array
    speed: Array
    diffusion: Array
    of_jumps: Array
    shares: Array
    rates: Array


def _motion(
    model: LateModel, group: Group, x: Array, depth: float, opponents: Opponents | None
) -> _Motion:
    factors = model.factors(depth)
    gain, turnover, of_jumps = np.zeros((3, x.size))
    shares, large = [np.empty(0)], [np.empty(0)]
    for rule, factor in zip(model.rules, factors, strict=True):
        if opponents is None or not isinstance(rule, Encounter) or stakes(rule) is not None:
            continue
        own, y = x[:, None], opponents.stacks
        mixes = pairings(rule, [group], model.groups), pairings(rule, model.groups, [group]).mT
        for mix, pair, sign in zip(mixes, ((own, y), (y, own)), (1, -1), strict=True):
            rates, gains = jumps(rule, *pair)
            rates, gains = factor * (mix @ opponents.shares) * rates, sign * gains
            is_large = gains < -_LARGE * own
            shares.append((-gains / own)[:, -1][is_large[:, -1]])
            large.append(rates[:, -1][is_large[:, -1]])
            flows = np.where(is_large, 0, rates * gains)
            gain += flows.sum(axis=(0, 2))
            turnover += np.abs(flows).sum(axis=(0, 2))
            of_jumps += (flows * gains).sum(axis=(0, 2)) / 2
    gain[np.abs(gain) < _ROUNDING * turnover] = 0  # a fair rule
    speed, diffusion = x - model.velocity(x, group) - gain, model.diffusion(x, factors, group)
    if not np.isfinite(diffusion).all():
        raise _outgrown(model, "variance", "a few long stacks come to hold all the chips")
    return _Motion(x, speed, diffusion + of_jumps, of_jumps, *map(np.concatenate, (shares, large)))


def _tail(model: LateModel, motion: _Motion) -> Tail:
    """The tail where the sinking of long stacks balances their diffusion."""
    x, speed, diffusion = motion[:3]
    sinking = limit(speed / x)[0]
    if sinking <= 0 or speed[-1] <= 0:
        raise _outgrown(model, "velocity", "a long stack gains at least stack / growth_time a deal")
    speed = np.maximum(speed, _ROUNDING * x)
    length, error = limit(diffusion / speed)  # −f/f′, were there no all-ins
    if length < math.inf:
        if limit(motion.of_jumps / speed)[0] > 0:
            return Tail(None)
        if length <= error:
            return Tail(math.inf, math.inf if error else 0.0)
        return Tail(1 / length, 1 / (length - error) - 1 / length)
    if (ratio := limit(diffusion / speed / x)[0]) == 0:
        return Tail(0.0)
    if ratio < math.inf:
        from scipy import optimize  # slow to load, and only a power law needs it

        # The players above x fall like x⁻ᵠ, at the larger root of the growth rate of the moment q.
        sinking = sinking if sinking < math.inf else speed[-1] / x[-1]
        exponent = math.log(diffusion[-1] / diffusion[-2]) / math.log(x[-1] / x[-2])

        def growth(q: float) -> float:
            passed = motion.rates @ (motion.shares**q + (1 - motion.shares) ** q - 1)
            return float(sinking * q * (ratio * (q + 1 - exponent) - 1) + 1 + passed)

        most = exponent + (1 + motion.rates.sum() / sinking) / ratio
        least = optimize.minimize_scalar(growth, bounds=(0, most))
        if least.fun < 0 and (q := optimize.brentq(growth, least.x, most)) > 1 + _LEAST_POWER:
            return Tail(0.0, power=round(1 + q, 10), continuum=-float(least.fun))
    raise _outgrown(model, "variance", "a few long stacks come to hold all the chips")


def limit(values: Array) -> tuple[float, float]:
    """The limit of a function that is read at stacks in geometric progression, and its error.

    Aitken's extrapolation removes the next power of the stack, however close it is. What it leaves,
    of a logarithm too, is within three times its change since the middle of the ladder.
    """
    steps, middle = np.diff(values), len(values) // 2
    noise = _ROUNDING * abs(values[-1])
    if np.abs(steps[-2:]).max() <= noise:
        return float(values[-1]), noise
    if np.sign(steps[-2:]).prod() < 0:
        return float(values[-1]), float(np.ptp(values[middle:]))
    if abs(steps[-1]) > abs(steps[-2]) - noise:
        return math.copysign(math.inf, steps[-1]), 0.0
    with np.errstate(all="ignore"):
        limits = values[2:] + steps[1:] * (steps[1:] / (steps[:-1] - steps[1:]))
    change = 3 * abs(limits[-1] - np.nan_to_num(limits[middle - 2]))
    if abs(limits[-1]) < abs(values[-1]) / 2 and abs(limits[-1]) < 0.1 * change + 1e6 * noise:
        return 0.0, 0.0  # a power that dies away
    return float(limits[-1]), float(change + noise)


def _outgrown(model: LateModel, kind: str, reason: str) -> InputError:
    return InputError(
        f"there is no scaling law, because under {model.names(kind)} {reason}; "
        "make it grow more slowly with the stack, or lower the growth_time"
    )


def _merging(model: LateModel, x: Array, depth: float) -> Array:
    """The rate at which two long stacks become one of x, for each group of winners and losers."""
    shorter, longer = _SPLITS * x, (1 - _SPLITS) * x
    both = model.all_ins(longer, shorter, depth) + model.all_ins(shorter, longer, depth)
    return np.asarray(both.mean(axis=2))


def _long_stacks_go_all_in(model: LateModel, depth: float) -> bool:
    """Whether stacks merge however long they are, at a rate that falls no faster than a power."""
    for decades in _DECADES[-2:]:
        try:
            rates = _merging(model, depth * 2.0 ** np.arange(round(decades / math.log10(2))), depth)
            break
        except InputError:
            if decades == _DECADES[-1]:
                raise
    last = rates.shape[-1] - 1 - (rates[..., ::-1] > 0).argmax(axis=-1, keepdims=True)
    final, before = (np.take_along_axis(rates, last - k, -1)[..., 0] for k in (0, 1))
    # A chance that is found by subtraction is lost in rounding while it still falls like a power.
    is_lost = (before / 1e3 < final) & (final < _ROUNDING * rates.max(axis=-1))
    merges = 1.0 * ((rates[..., -1] > 0) | is_lost)
    return bool(np.linalg.matrix_power(merges, len(merges)).any())  # winners feed on each other


def fitted_rate(
    model: LateModel, density: Density, end: float, depth: float
) -> tuple[float, float]:
    """The m in f ∝ A(x) exp(−mx), and its error, from the panels up to `end`.

    Sinking, less diffusion, balances the merging of long stacks, which gives A. The players above
    each edge, over A, are fitted by ever more terms of an expansion in 1/x. The fit taken is that
    which changes least when it gains a term, and when a power of x is set free too.
    """
    edges = density.panels.edges
    x = edges[(edges > end / 4) & (edges <= end)]
    above = np.log(np.maximum(density.panels.integral_above(x) @ density.f, _TINY))
    rough = (above[0] - above[-1]) / (x[-1] - x[0])

    def log_amplitude(x: Array) -> Array:
        factors, group = model.factors(depth), model.groups[0]
        speed = np.abs(x - model.velocity(x, group))
        net = np.maximum(speed - rough * model.diffusion(x, factors, group), 1e-3 * speed)
        merging = _merging(model, x, depth).sum(axis=(0, 1))
        return np.asarray(np.log(net / x + _TINY) - np.log(merging + _TINY))

    t, values = x / end, above - log_amplitude(x)
    terms = [-t, t**0, 1 / t, np.log(t) / t, t**-2, np.log(t) / t**2]
    fixed, free = (
        np.array(
            [np.linalg.lstsq(np.transpose(terms[:n] + more), values)[0][0] for n in range(2, 7)]
        )
        for more in ([], [np.log(t)])
    )
    changes = np.maximum(np.abs(np.diff(fixed)), np.abs(fixed[:-1] - free[1:]))
    # Where ln A bends beyond the panels, as at a step in the rate, m moves by about the bend over
    # that stack. The fits allow for a bend like 1/x, which halves with each doubling.
    beyond = end * 2.0 ** np.arange(-1, 20)
    bends = np.diff(log_amplitude(beyond), 2)
    unseen = np.abs(bends[1:] - bends[:-1] / 2) @ (1 / beyond[2:-1])
    return float(fixed[changes.argmin()] / end), float(2 * changes.min() / end + unseen)
