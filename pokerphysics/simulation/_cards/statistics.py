"""From accumulated totals to estimates with standard errors."""

import math
from typing import Any

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament
from pokerphysics.simulation._cards import log, outcomes
from pokerphysics.simulation._cards.plan import Plan
from pokerphysics.simulation._cards.totals import Moments, Totals, moments
from pokerphysics.simulation._results import Estimate, Simulation, Snapshot, frozen

_FEWEST_DEALS = 30  # of fewer, the gains are too often all alike to show their own scatter


def conclude(tournament: Tournament, plan: Plan, totals: Totals) -> Simulation:
    """The result of a finished plan."""
    runs, curves = totals.runs, totals.moments["curves"]
    durations = runs[:, log.DURATION].astype(np.int64)
    points = int(np.searchsorted(log.TIMES, durations.max())) + 1
    peak = curves.mean[log.LEADER_RATIO].argmax()
    full = plan.rules.full
    return Simulation(
        tournament=tournament,
        method=plan.method,
        runs=plan.runs,
        seed=plan.seed,
        q=plan.rules.q,
        durations=frozen(durations),
        duration=_mean(runs[:, log.DURATION]),
        times=frozen(log.TIMES[:points].copy()),
        players_left=_estimate(curves, plan.runs, np.s_[log.PLAYERS_LEFT, :points]),
        leader_ratio=_estimate(curves, plan.runs, np.s_[log.LEADER_RATIO, :points]),
        snapshots=tuple(_snapshot(plan, totals, i) for i in range(len(plan.fractions))),
        leaders=_mean(runs[:, log.LEADERS]),
        lead_changes=_mean(runs[:, log.LEAD_CHANGES]),
        r_max=_estimate(curves, plan.runs, np.s_[log.LEADER_RATIO, peak]),
        r_max_per_run=_mean(runs[:, log.PEAK_RATIO]),
        sigma_squared=_sigma_squared(totals, full),
        all_in_rate=_all_in_rate(totals, plan.rules.q),
        exact_sigma_squared=outcomes.sigma_squared(plan.odds, full),
        exact_all_in_rate=float(formulas.called_all_in_rate(plan.rules.q, full)),
    )


def _snapshot(plan: Plan, totals: Totals, index: int) -> Snapshot:
    def estimate(name: str, part: int | slice) -> Estimate[Any]:
        return _estimate(totals.moments[name], plan.runs, (index, part))

    shares, cumulative = estimate("shares", np.s_[:-1]), estimate("cumulative", np.s_[:-1])
    start = plan.targets[:index].sum()
    stacks = totals.stacks[:, start : start + plan.targets[index]]
    leaders = frozen(totals.runs[:, log.FIRST_SNAPSHOT + index].copy())
    z = np.sort(leaders - leaders.mean()) / leaders.std() if np.ptp(leaders) > 0 else None
    return Snapshot(
        fraction=plan.fractions[index],
        time=estimate("snapshots", log.TIME),
        edges=frozen(np.arange(log.BINS + 1) / log.BINS_PER_MEAN),
        pdf=Estimate(*(frozen(x * log.BINS_PER_MEAN) for x in (shares.value, shares.error))),
        cdf=Estimate(*(frozen(np.r_[0, x]) for x in (cumulative.value, cumulative.error))),
        second_moment=estimate("snapshots", log.SECOND_MOMENT),
        stacks=frozen(stacks[stacks > 0]),
        leader_ratios=leaders,
        leader_ratio=_mean(leaders),
        leader_skewness=None if z is None else _skewness(z),
        gumbel_distance=None if z is None else _gumbel_distance(z),
    )


def _skewness(z: Array) -> Estimate[float]:
    """The mean of z³. Its error allows for z having been standardised by its own sample."""
    skewness = float(np.mean(z**3))
    return Estimate(skewness, _mean(z**3 - 3 * z - 1.5 * skewness * z**2).error)


def _gumbel_distance(z: Array) -> Estimate[float]:
    """The Kolmogorov–Smirnov distance of the sorted z."""
    with np.errstate(over="ignore"):
        law = formulas.gumbel_cdf(z)
    gaps = np.abs(law - (np.arange(z.size) + 0.5) / z.size) + 0.5 / z.size
    p = law[gaps.argmax()]
    return Estimate(float(gaps.max()), math.sqrt(p * (1 - p) / z.size))


def _all_in_rate(totals: Totals, q: float) -> Estimate[float] | None:
    tallies = totals.moments["tallies"].mean
    player_deals = tallies[log.PLAYER_DEALS]
    if player_deals == 0:
        return None
    rate = tallies[log.ALL_INS] / player_deals
    gradient = np.zeros_like(tallies)
    gradient[log.ALL_INS], gradient[log.PLAYER_DEALS] = 1, -rate
    error = _error_of_tallies(gradient / player_deals, log.PLAYER_DEALS, totals)
    one_more = 2 / (player_deals * totals.count) if 0 < q < 1 else 0.0  # counts can agree by luck
    return Estimate(float(rate), float(max(error, one_more)))


def _sigma_squared(totals: Totals, seats: int) -> Estimate[float] | None:
    tallies = totals.moments["tallies"].mean
    deals = tallies[log.WATCHED]
    if (sample := round(deals * totals.count)) < _FEWEST_DEALS:
        return None
    square, means = tallies[log.SQUARES] / deals, tallies[log.FIRST_GAIN :] / deals
    gradient = np.zeros_like(tallies)
    gradient[log.WATCHED], gradient[log.SQUARES] = 2 * means @ means - square, 1
    gradient[log.FIRST_GAIN :] = -2 * means
    scale = sample / (sample - 1) / seats  # with Bessel's correction
    error = _error_of_tallies(gradient * scale / deals, log.WATCHED, totals)
    return Estimate(float((square - means @ means) * scale), error)


def _error_of_tallies(gradient: Array, weight: int, totals: Totals) -> float:
    """The standard error of a function of the mean tallies, by the delta method.

    A run counts in proportion to its tally `weight`. If one run has it all, there is no scatter
    to measure, so the degrees of freedom come from Kish's effective number of runs.
    """
    mean, products = totals.moments["tallies"].mean, totals.moments["products"].mean
    runs = totals.count * mean[weight] ** 2 / products[weight, weight]
    if runs < 1 or math.isclose(runs, 1):
        return math.inf
    variance = max(float(gradient @ (products - np.outer(mean, mean)) @ gradient), 0)
    return math.sqrt(variance / totals.count * runs / (runs - 1))


def _mean(values: Array) -> Estimate[float]:
    return _estimate(moments(values), len(values))


def _estimate(source: Moments, runs: int, part: Any = ()) -> Estimate[Any]:
    """The mean of a part of a quantity, and the standard error of that mean."""
    value, scatter = np.array(source.mean[part]), np.array(source.scatter[part])
    error = np.sqrt(scatter / (runs * (runs - 1))) if runs > 1 else np.full_like(value, np.inf)
    if value.ndim == 0:
        return Estimate(float(value), float(error))
    return Estimate(frozen(value), frozen(error))
