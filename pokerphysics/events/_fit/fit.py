"""Compare real chip counts with the universal stack distribution."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.events._fit.resampling import RESAMPLES, Resamples, ks_distance, theil_index

PAPER, WIGNER = 2.0, 0.0
_MAX_STACKS = 10_000_000
_MAX_LISTS = 100_000
_NEARLY_EQUAL = 0.02  # the standard deviation of stack / mean
_TOO_UNLIKELY = 0.005


@dataclass(frozen=True, eq=False, repr=False)
class StackFit(Tabular):
    """How well chip counts follow the scaling laws, as returned by `fit_stacks`.

    Attributes
    ----------
    ks, ks_wigner
        The Kolmogorov–Smirnov distance of `ratios` from the paper's law (intensity 2), and from
        Wigner's (no all-ins).
    p_value, p_value_wigner
        The chance that lists of these sizes, drawn from that law, lie at least as far from it.
        The least that can be reported is 0.001.
    intensity, intensity_interval
        The all-in intensity that matches the stacks' inequality, and its 95% confidence interval.
        They lie from 0 to 4; the law does not change beyond 4, so 4 means "4 or more".
    ratios
        Every stack over the mean of its own list, in increasing order.
    mean_stacks
        The mean of each list, in chips.
    notes
        Warnings, such as that a list seems to hold only the leaders.
    """

    ks: float
    p_value: float
    ks_wigner: float
    p_value_wigner: float
    intensity: float
    intensity_interval: tuple[float, float]
    ratios: Array
    mean_stacks: Array
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        self.ratios.flags.writeable = self.mean_stacks.flags.writeable = False

    def __repr__(self) -> str:
        return (
            f"StackFit({self.ratios.size:,} stacks, ks={self.ks:.3g}, p_value={self.p_value:.3g}, "
            f"intensity={self.intensity:.3g})"
        )

    def _table(self) -> ResultTable:
        columns = {
            "law": Column(["paper", "Wigner"]),
            "ks": Column([self.ks, self.ks_wigner]),
            "p_value": Column([self.p_value, self.p_value_wigner]),
        }
        low, high = self.intensity_interval
        fitted = {"intensity": self.intensity, "intensity_low": low, "intensity_high": high}
        return ResultTable(columns, stacks=self.ratios.size, **fitted)

    def share_below(self, x: ArrayLike) -> Array:
        """The share of the players with less than `x` times the mean stack of their list."""
        ties = 1 - 1e-14  # an equal stack is not beaten, however its ratio was rounded
        return np.searchsorted(self.ratios, checks.array("x", x) * ties) / self.ratios.size


def fit_stacks(stacks: ArrayLike | Iterable[ArrayLike], *, seed: int = 0) -> StackFit:
    """Test chip counts against the scaling laws, and estimate the all-in intensity.

    Each list is divided by its own mean, which voids the textbook p-values. These come from a
    parametric bootstrap instead, whose lists have the same sizes and a fixed total.

    Parameters
    ----------
    stacks
        The chips of every player left in one tournament, or several such lists to pool. Players
        with no chips are dropped.
    seed
        Seed of the bootstrap.

    Examples
    --------
    >>> round(fit_stacks([12_000, 31_500, 8_200, 54_000, 19_300]).ks, 3)
    0.169
    """
    seed = checks.integer("seed", seed, at_least=0)
    given = _checked_lists(stacks)
    lists = [chips[chips > 0] for chips in given]
    means = np.array([chips.max() * (chips / chips.max()).mean() for chips in lists])
    scaled = [chips / mean for chips, mean in zip(lists, means, strict=True)]
    ratios = np.sort(np.concatenate(scaled))
    resamples = Resamples.like([chips.size for chips in lists], seed)
    low, intensity, high = _intensities(ratios, resamples)
    notes = _warnings(scaled)
    if not notes and (high == 0 or low == formulas.critical_intensity()):
        notes.append(
            f"the stacks are {'less' if high else 'more'} even than any scaling law allows, so "
            "the intensity is only the nearest value"
        )
    if busted := sum(chips.size for chips in given) - ratios.size:
        notes.append(f"dropped {busted:,} player{'s' * (busted > 1)} with no chips")
    return StackFit(
        *_test(ratios, PAPER, resamples),
        *_test(ratios, WIGNER, resamples),
        intensity,
        (low, high),
        ratios,
        means,
        tuple(notes),
    )


def _checked_lists(stacks: object) -> list[Array]:
    if isinstance(stacks, Mapping):
        stacks = list(stacks.values())
    elif isinstance(stacks, Iterable) and not isinstance(stacks, Sequence | np.ndarray):
        stacks = list(stacks)
    named: dict[str, object] = {"stacks": stacks}
    if isinstance(stacks, list | tuple | np.ndarray) and _holds_lists(stacks):
        checks.integer("the number of lists", len(stacks), at_least=1, at_most=_MAX_LISTS)
        named = {f"list {i}": chips for i, chips in enumerate(stacks, start=1)}
    lists = [checks.vector(name, chips, at_least=0) for name, chips in named.items()]
    for name, chips in zip(named, lists, strict=True):
        if np.count_nonzero(chips) < 2:
            raise InputError(f"{name} must hold at least 2 players with chips; give all of them")
    total = sum(chips.size for chips in lists)
    checks.integer("the number of stacks", total, at_least=2, at_most=_MAX_STACKS)
    return lists


def _holds_lists(stacks: Sequence[object] | Array) -> bool:
    if isinstance(stacks, np.ndarray) and stacks.ndim == 0:
        return False
    return len(stacks) > 0 and isinstance(stacks[0], Iterable) and not isinstance(stacks[0], str)


def _test(ratios: Array, intensity: float, resamples: Resamples) -> tuple[float, float]:
    """The distance from a law, and its p-value."""
    distance = ks_distance(ratios, intensity)
    as_far = int(np.count_nonzero(resamples.ks_distances(intensity) >= distance))
    return distance, (as_far + 1) / (RESAMPLES + 1)


def _intensities(ratios: Array, resamples: Resamples) -> list[float]:
    """The intensities under which the Theil index seen is at its 97.5th, 50th and 2.5th centile."""
    # The law changes fastest just below the critical intensity, so the grid is finest there.
    grid = formulas.critical_intensity() * np.sin(np.linspace(0, np.pi / 2, 17))
    centiles = np.quantile([resamples.theil_indices(a) for a in grid], (0.975, 0.5, 0.025), axis=1)
    seen, fine = theil_index(ratios), np.linspace(0, grid[-1], 2001)
    curves = np.maximum.accumulate(PchipInterpolator(grid, centiles, axis=1)(fine), axis=1)
    return [float(np.interp(seen, curve, fine)) for curve in curves]


def _warnings(lists: list[Array]) -> list[str]:
    """What suggests that lists of stack / mean are not whole fields late in a tournament."""
    equal = [i for i, x in enumerate(lists) if x.std() < _NEARLY_EQUAL]
    leaders = [
        i
        for i, x in enumerate(lists)
        if x.std() >= _NEARLY_EQUAL and _chance_of_no_shorter(x) < _TOO_UNLIKELY / len(lists)
    ]
    messages = (
        (equal, "the stacks are nearly equal, as at the start; the laws apply only later"),
        (
            leaders,
            "nobody is short, so these look like the leaders only (or the first levels); "
            "the fit needs every player's stack",
        ),
    )
    return [_place(found, len(lists)) + message for found, message in messages if found]


def _chance_of_no_shorter(ratios: Array) -> float:
    """Roughly, the chance of so large a shortest stack under Wigner's law, the most even one.

    A stack exceeds x with chance exp(−πx²/4). Writing −ln(1 − x²) for x² keeps that for short
    stacks, and allows for the fixed total: the shortest cannot exceed the mean.
    """
    return math.pow(1 - ratios.min() ** 2, math.pi / 4 * (ratios.size - 1))


def _place(indices: list[int], lists: int) -> str:
    if lists == 1:
        return ""
    others = len(indices) - 1
    return f"list {indices[0] + 1}{f' and {others:,} more' * (others > 0)}: "
