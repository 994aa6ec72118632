"""How the density ends, from the balance of the rules at huge stacks."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array, Mask
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, jumps, roles, stakes
from pokerphysics.solvers._scaling.model import LateModel

_Read = TypeVar("_Read")
_DECADES = 100, 50, 25, 15, 8  # above the mean stack: the first at which no function overflows
_LADDER = np.arange(1, 17) / 16  # the shares of those decades at which the rules are read
_ROUNDING = 1e-12
_LARGE = 1e-4  # the share of a huge stack from which a jump is not part of its diffusion
_SPLITS = np.linspace(0.03, 0.5, 9)  # the shorter one's shares of two long stacks
_LEAST_POWER = 1e-3  # by which a power law must be steeper than one whose mean is infinite


class Tail(NamedTuple):
    """How the density ends.

    `rate` is the limit of −ln f / x, to within `error`. It is 0 or ∞ unless the tail is
    exponential. If long stacks go all-in with each other, the tail `merges`: it is exponential, and
    may fall more slowly than that, at a rate that only the solution tells. `power` is p where
    f ∝ x⁻ᵖ, or else ∞. Disturbances of such a tail die at all rates from `continuum` up.
    """

    rate: float
    error: float = 0.0
    power: float = math.inf
    continuum: float = math.inf
    merges: bool = False


class Opponents(NamedTuple):
    """The share of the field that holds each of the `stacks`, with a row for each group."""

    stacks: Array
    shares: Array


def tail_of(model: LateModel, depth: float, opponents: Opponents | None = None) -> Tail:
    """The heaviest of the groups' tails. It raises if the long stacks run away.

    Only rules that are not of a duel's shape need `opponents`, as no duel moves a huge stack.
    """

    def motion(group: Group, decades: int) -> Motion:
        x = depth * 10 ** (decades * _LADDER)
        return motion_of(model, group, x, _LARGE * x, depth, opponents)

    tails = [_tail(model, _farthest(_DECADES, partial(motion, group))) for group in model.groups]
    if heavy := [tail for tail in tails if tail.rate == 0]:
        return min(heavy, key=lambda tail: tail.power)
    slowest = min(tails, key=lambda tail: tail.rate)
    return slowest._replace(merges=_long_stacks_go_all_in(model, depth))


def _farthest(decades: Sequence[int], read: Callable[[int], _Read]) -> _Read:
    """What is `read` at the first of these distances at which no function overflows."""
    for each in decades[:-1]:
        with suppress(InputError):
            return read(each)
    return read(decades[-1])


class Motion(NamedTuple):
    """What the rules do to the long stacks `x`, per growth time.

    They jump by the `gains` at the `rates`, which have a row for each stack. The jumps that are
    `short` count in the `speed` of sinking and in the `diffusion`.
    """

    x: Array
    speed: Array
    diffusion: Array
    gains: Array
    rates: Array
    short: Mask


def motion_of(
    model: LateModel,
    group: Group,
    x: Array,
    reach: Array,
    depth: float,
    opponents: Opponents | None,
) -> Motion:
    """The motion of this group's stacks `x`, from each of which a jump within `reach` is short."""
    factors, found = model.factors(depth), [np.empty((2, x.size, 0))]
    for rule, factor in zip(model.rules, factors, strict=True):
        if opponents is None or not isinstance(rule, Encounter) or stakes(rule) is not None:
            continue
        own, y = x[:, None], opponents.stacks
        mixes = roles(rule, [group], model.groups)
        for mix, pair, sign in zip(mixes, ((own, y), (y, own)), (1, -1), strict=True):
            rates, gains = jumps(rule, *pair)
            rates *= factor * (mix @ opponents.shares)
            found.append(np.array([np.hstack([*sign * gains]), np.hstack([*rates])]))
    gains, rates = np.dstack(found)
    short = np.abs(gains) <= reach[:, None]
    flows = rates * gains * short
    gain = flows.sum(axis=1)
    gain[np.abs(gain) < _ROUNDING * np.abs(flows).sum(axis=1)] = 0  # a fair rule
    diffusion = model.diffusion(x, factors, group) + (flows * gains).sum(axis=1) / 2
    if not np.isfinite(diffusion).all():
        raise _outgrown(model, "variance", "a few long stacks come to hold all the chips")
    return Motion(x, x - model.velocity(x, group) - gain, diffusion, gains, rates, short)


def _tail(model: LateModel, motion: Motion) -> Tail:
    """The tail where the sinking of long stacks balances their diffusion."""
    x, speed, diffusion = motion[:3]
    sinking = limit(speed / x)[0]
    if sinking <= 0 or speed[-1] <= 0:
        raise _outgrown(model, "velocity", "a long stack gains at least stack / growth_time a deal")
    speed = np.maximum(speed, _ROUNDING * x)
    length, error = limit(diffusion / speed)  # −f/f′, were there no all-ins
    if length < math.inf:
        if length > error and motion.rates.any():
            length, error = limit(_decay_lengths(motion._replace(speed=speed)))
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
        is_passed = ~motion.short[-1] & (motion.gains[-1] < 0)  # a share of the stack, to another
        shares, rates = -motion.gains[-1, is_passed] / x[-1], motion.rates[-1, is_passed]

        def growth(q: float) -> float:
            passed = rates @ (shares**q + (1 - shares) ** q - 1)
            return float(sinking * q * (ratio * (q + 1 - exponent) - 1) + 1 + passed)

        most = exponent + (1 + rates.sum() / sinking) / ratio
        least = optimize.minimize_scalar(growth, bounds=(0, most))
        if least.fun < 0 and (q := optimize.brentq(growth, least.x, most)) > 1 + _LEAST_POWER:
            return Tail(0.0, power=round(1 + q, 10), continuum=-float(least.fun))
    raise _outgrown(model, "variance", "a few long stacks come to hold all the chips")


def _decay_lengths(motion: Motion) -> Array:
    """1/m at each stack, if f ∝ exp(−mx) and short jumps are not small beside that length.

    Sinking balances the jumps up: speed = D m + Σ rate (exp(mg) − 1 − mg − (mg)²/2) / m.
    """
    gains, rates = motion.gains * motion.short, motion.rates * motion.short
    low = motion.diffusion / motion.speed * 1e-3
    high = low * 1e6 + np.abs(gains).max(axis=1)
    for _ in range(60):
        length = np.sqrt(low * high)
        steps = np.minimum(gains / length[:, None], 300)
        skew = np.vecdot(rates, np.expm1(steps) - steps - steps**2 / 2)
        is_short = motion.diffusion / length + skew * length > motion.speed
        low, high = np.where(is_short, length, low), np.where(is_short, high, length)
    return np.asarray(low)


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


def merging_rates(model: LateModel, x: Array, depth: float) -> Array:
    """The rate at which two long stacks become one of x, for each group of winners and losers."""
    # The shorter one's share of x is averaged over, with cuts where a rule's breaks cross that sum.
    lines = [line for each in model.lines for line in zip(*each, strict=True) if line[1] > 0]
    crossings = [(1 - offset / x) / (1 + slope) for offset, slope in lines]
    cuts = np.sort(np.clip([*np.outer(_SPLITS, x**0), *crossings], _SPLITS[0], 0.5), axis=0)
    shorter = x * (cuts[1:] + cuts[:-1]) / 2
    both = model.all_ins(x - shorter, shorter, depth) + model.all_ins(shorter, x - shorter, depth)
    return np.asarray((both * np.diff(cuts, axis=0)).sum(axis=2))


def _long_stacks_go_all_in(model: LateModel, depth: float) -> bool:
    """Whether stacks merge however long they are, at a rate that falls no faster than a power."""
    rates = _farthest(
        _DECADES[-2:],
        lambda n: merging_rates(model, depth * 2.0 ** np.arange(round(n / math.log10(2))), depth),
    )
    last = rates.shape[-1] - 1 - (rates[..., ::-1] > 0).argmax(axis=-1, keepdims=True)
    final, before = (np.take_along_axis(rates, last - k, -1)[..., 0] for k in (0, 1))
    # A chance that is found by subtraction is lost in rounding while it still falls like a power.
    is_lost = (before / 1e3 < final) & (final < _ROUNDING * rates.max(axis=-1))
    merges = 1.0 * ((rates[..., -1] > 0) | is_lost)
    return bool(np.linalg.matrix_power(merges, len(merges)).any())  # winners feed on each other
