"""Rules between two players and groups of players, beside a plain compiled lattice."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

import pokerphysics as pp
from benchmarks.baselines import lattice
from benchmarks.harness import Comparison, Contender, Job, cheapest

TIMES, ERROR = [50, 100, 200], 1e-4
PLAIN = pp.Tournament(1000, 20, pp.ExponentialBlinds(1, 100), sigma=1.5, all_in_rate=0)
TOLERANCES = [(tol,) for tol in (1e-2, 3e-3, 1e-3, 3e-4, 1e-4)]
LATTICES = sorted(
    (
        (h, reach, dt)
        for h in (4, 2.5, 2, 4 / 3, 1)
        for reach in (160, 240)
        for dt in (10, 5, 2.5, 1.25)
    ),
    key=lambda each: (each[1] / each[0]) ** 2 / each[2],
)


def shorter(share):
    return lambda x, y: share * np.minimum(x, y)


def constant(value):
    return lambda x, y: value


def edge(x, y):
    return 0.5 + 0.1 * (x - y) / (x + y)


RULES = {
    "the paper's": (constant(0.01), [(constant(0.5), shorter(1)), (constant(0.5), shorter(-1))]),
    "a bully": (
        lambda x, y: 0.02 * x / (x + y),
        [(edge, shorter(1)), (lambda x, y: 1 - edge(x, y), shorter(-1))],
    ),
    "three sizes": (
        constant(0.03),
        [(constant(c), shorter(s)) for c, s in ((0.2, 1), (0.3, -0.5), (0.5, -0.25))],
    ),
}
TWO_GROUPS = "two groups"


def with_groups(chances, shares) -> pp.Tournament:
    groups = [pp.Group(str(k), *each) for k, each in enumerate(zip(shares, chances, strict=True))]
    return replace(PLAIN, all_in_rate=0.02, groups=groups)


def left(name: str, tol: float | None):
    """The shares left at each time, with a column for each group."""
    if name == TWO_GROUPS:
        result = pp.solve_fokker_planck(with_groups((0.6, 0.5), (0.2, 0.8)), TIMES, tol=tol)
        return np.transpose([group.players_left for group in result.groups.values()]) / 1000
    tournament = replace(PLAIN, terms=[pp.Encounter(*RULES[name])])
    return pp.solve_fokker_planck(tournament, TIMES, tol=tol).players_left[:, None] / 1000


_remembered = cache(left)


def scored(name: str, solve) -> Job:
    exact = _remembered(name, 1e-5)
    return lambda: float(abs(solve() / exact - 1).max())


def ours(name: str, tol: float | None) -> Job:
    return scored(name, partial(left, name, tol))


def plain(name: str, h: float, reach: float, dt: float) -> Job:
    duels = [lattice.duel(0, 0, 0.02), lattice.duel(1, 1, 0.02), lattice.duel(0, 1, 0.02, 0.6)]
    field = ([0.2, 0.8], duels) if name == TWO_GROUPS else ([1.0], [(0, 0, *RULES[name])])
    return scored(
        name, partial(lattice.extrapolated, 20, 100, 1.5, *field, TIMES, h=h, reach=reach, dt=dt)
    )


def many_groups(count: int) -> Job:
    tournament = with_groups(np.linspace(0.5, 0.6, count), np.full(count, 1 / count))
    pp.solve_fokker_planck(tournament, TIMES)
    return lambda: pp.solve_fokker_planck(tournament, TIMES) and None


def comparisons(scale: int) -> list[Comparison]:
    if scale > 1:
        return []
    found = [
        Comparison(
            f"To deal 200, players left within {ERROR:g}: {name}",
            [
                Contender(
                    "a compiled lattice, extrapolated",
                    partial(cheapest, partial(plain, name), LATTICES, ERROR),
                ),
                Contender("fipy", partial(cheapest, partial(ours, name), TOLERANCES, ERROR)),
                Contender("fipy, default", partial(ours, name, None)),
            ],
        )
        for name in (*RULES, TWO_GROUPS)
    ]
    groups = [
        Contender(f"{count} of them", partial(many_groups, count)) for count in (1, 2, 3, 5, 10)
    ]
    return [*found, Comparison("Groups that differ in win_chance", groups)]
