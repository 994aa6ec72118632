"""Optimal play for prizes, beside one forward solve for chips. The error is the exploitability."""

from functools import partial

import numpy as np

import pokerphysics as pp
from benchmarks.harness import Comparison, Contender, Job


def field(players: int, stack: float = 20, growth_time: float = 100) -> pp.Tournament:
    blinds, terms = pp.ExponentialBlinds(1, growth_time), [pp.ShoveOrFold(0.1)]
    return pp.Tournament(players, stack, blinds, sigma=1, all_in_rate=0, terms=terms)


def for_chips(tournament: pp.Tournament) -> Job:
    def job() -> None:
        pp.solve_fokker_planck(tournament, tol=1e-3)

    job()
    return job


def for_prizes(tournament: pp.Tournament, payouts: np.ndarray) -> Job:
    pp.solve_fokker_planck(field(20), 1, tol=1e-2)  # for the imports
    return lambda: pp.solve_equilibrium(tournament, payouts).exploitability


def comparisons(scale: int) -> list[Comparison]:
    players = 1000 * scale
    ladder, seats = np.arange(1, 150 * scale + 1) ** -0.8, np.ones(300 * scale)
    contenders = [
        Contender("the forward solve for chips", partial(for_chips, field(players))),
        Contender("a ladder that pays 15%", partial(for_prizes, field(players), ladder)),
        Contender("a satellite that seats 30%", partial(for_prizes, field(players), seats)),
        Contender(
            "the ladder, 200 blinds and t0 = 500",
            partial(for_prizes, field(players, 200, 500), ladder),
        ),
    ]
    return [Comparison(f"The equilibrium of {players:,} players", contenders)]
