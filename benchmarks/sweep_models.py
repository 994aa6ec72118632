"""Solve random models far from the paper's, and check each against an independent solver.

A result is right if it is within three times the default tolerance, or for particles within four
standard errors or 0.3%. Each reference is refined until it has settled to a tenth of the tighter of
those bounds. ``python -m benchmarks.sweep_models`` takes about five minutes.
"""

import argparse
import logging
import time
from collections import Counter
from functools import partial

import numpy as np

import pokerphysics as pp
from benchmarks.baselines import lattice, split_step, walk

PLAYERS = 4000
SETTLED = 1e-4  # a reference that changes by less on refinement is good to about a third of this


def settled(solve, orders, levels):
    """Romberg's limit of `solve(level)`, whose errors go with these powers of 2 ** -level."""
    earlier = []
    for level in range(levels):
        row = [solve(level)]
        for order, coarser in zip(orders, earlier, strict=False):
            row.append(row[-1] + (row[-1] - coarser) / (2**order - 1))
        if len(earlier) > 1 and abs(row[-1] / earlier[-1] - 1) < SETTLED:
            return row[-1]
        earlier = row
    raise RuntimeError(f"the reference has not settled: its last values are {row}")


def _walk(rng, function, steps=(), burst=False):
    """Small pots alone. A burst multiplies the tournament's own σ for a deal or a few."""
    stack, growth_time, own = rng.uniform(15, 80), rng.uniform(100, 600), rng.uniform(0.15, 1.2)
    since, factor = rng.uniform(0.1, 0.9) * growth_time, rng.uniform(3, 12)
    changes = (since, since + rng.choice([1, 2, 10])) if burst else ()

    def sigma(time, depth=None):
        return own * (factor if burst and changes[0] <= time < changes[1] else 1)

    blinds, terms = pp.ExponentialBlinds(1, growth_time), [pp.SmallPots(function)]
    tournament = pp.Tournament(PLAYERS, stack, blinds, 10, sigma if burst else own, 0, terms)
    model = stack, growth_time, lambda x, t: sigma(t) ** 2 + function(x) ** 2, growth_time
    return (
        tournament,
        growth_time,
        lambda: settled(partial(walk.survival, *model, steps, changes), [2], 7),
    )


def step_in_sigma(rng):
    edge, size, sign = rng.uniform(2, 40), rng.uniform(1, 4), rng.choice([-1, 1])
    return _walk(rng, lambda x: np.where(sign * (x - edge) > 0, size, 0.0), [edge])


def kink_in_sigma(rng):
    slope, most = rng.uniform(0.05, 0.6), rng.uniform(1, 4)
    return _walk(rng, lambda x: np.minimum(slope * x, most), [most / slope])


def small_sigma_at_the_wall(rng):
    knee, most = rng.uniform(1, 6), rng.uniform(1.5, 4)
    return _walk(rng, lambda x: x / (knee + x / most))


def burst_of_sigma(rng):
    size = rng.uniform(0.1, 0.3)
    return _walk(rng, lambda x: size * np.sqrt(x), burst=True)


def burst_of_all_ins(rng):
    stack, growth_time = rng.uniform(20, 80), rng.uniform(200, 1500)
    since, length = rng.uniform(0.1, 0.9) * growth_time, rng.choice([1, 2, 10])
    usual, extra = rng.uniform(0.5, 3) / growth_time, rng.uniform(0.05, 0.5) / length

    def rate(time, depth):
        return usual + extra * (since <= time < since + length)

    model = (
        stack,
        lambda t: growth_time / 2 * np.expm1(2 * t / growth_time),
        lambda t: usual * t + extra * np.clip(t - since, 0, length),
        [since, since + length, growth_time + length],
    )
    tournament = pp.Tournament(PLAYERS, stack, pp.ExponentialBlinds(1, growth_time), 10, 1, rate)

    def solve(level):
        steps = [count << level for count in (30, 5, 30)]
        return split_step.split_step(*model, 32 << level, 640 << level, steps)[-1]

    return tournament, model[3][-1], lambda: settled(solve, [2], 7)


def step_in_an_encounter(rng):
    """Short stacks play more often, and the longer of two stacks has an edge or a handicap."""
    stack, edge, sigma = rng.integers(8, 20), rng.integers(3, 15), rng.uniform(1, 1.6)
    low, high, skill, stake = (*rng.uniform([0.002, 0.02, 0.4, 0.3], [0.01, 0.08, 0.7, 1.5]),)
    seen = rng.choice([np.minimum, np.maximum, lambda x, y: x])

    def rate(x, y):
        return np.where(seen(x, y) < edge, high, low)

    def wins(x, y):
        return np.where(x > y, skill, 1 - skill)

    stake = 1 if stake > 0.8 else 0.5
    outcomes = [
        (wins, lambda x, y: stake * np.minimum(x, y)),
        (lambda x, y: 1 - wins(x, y), lambda x, y: -stake * np.minimum(x, y)),
    ]
    terms = [pp.Encounter(rate, outcomes)]
    tournament = pp.Tournament(PLAYERS, stack, pp.ExponentialBlinds(1, 60), 10, sigma, 0, terms)
    model = stack, 60, sigma, [1.0], [(0, 0, rate, outcomes)], [48]

    def solve(level):
        return lattice.solve(*model, h=1 / 2**level, reach=100, dt=2 / 2**level)[0, 0]

    # A step that meets the diagonal x = y leaves an error of first order.
    return tournament, 48, lambda: settled(solve, [1, 2], 5)


KINDS = (
    step_in_sigma,
    kink_in_sigma,
    small_sigma_at_the_wall,
    burst_of_sigma,
    burst_of_all_ins,
    step_in_an_encounter,
)


def case(seed):
    """A tournament, a deal, and a function that gives the share left then by another solver."""
    return KINDS[seed % len(KINDS)](np.random.default_rng(seed))


def forward(tournament, deal, exact):
    return (
        (pp.solve_fokker_planck(tournament, deal).players_left[0] / PLAYERS / exact - 1) / 1e-4 / 3
    )


def backward(tournament, deal, exact):
    return (pp.solve_backward(tournament).survival(deal) / exact - 1) / 1e-4 / 3


def particles(tournament, deal, exact):
    found = pp.simulate_particles(tournament, [deal], seed=1).players_left
    return (found.value[0] - PLAYERS * exact) / max(4 * found.error[0], 0.003 * PLAYERS * exact)


def main() -> None:
    tools = {tool.__name__: tool for tool in (forward, backward, particles)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=60)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first case")
    parser.add_argument("--tool", choices=tools, action="append")
    arguments = parser.parse_args()
    logging.disable()
    verdicts = {name: Counter() for name in arguments.tool or tools}
    for seed in range(arguments.first, arguments.first + arguments.cases):
        tournament, deal, reference = case(seed)
        line, exact = f"{seed:3} {KINDS[seed % len(KINDS)].__name__:24}", reference()
        for name, counts in verdicts.items():
            start = time.process_time()
            try:
                miss = tools[name](tournament, deal, exact)
                counts["right" if abs(miss) <= 1 else "wrong"] += 1
            except (pp.InputError, pp.ConvergenceError):
                miss = np.nan
                counts["refused"] += 1
            line += f"  {name} {miss:5.2f} of its bound in {time.process_time() - start:5.2f} s"
        print(line, flush=True)
    for name, counts in verdicts.items():
        print(f"{name}: " + ", ".join(f"{counts[k]} {k}" for k in ("right", "refused", "wrong")))


if __name__ == "__main__":
    main()
