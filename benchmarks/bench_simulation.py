"""The Monte Carlo engines beside a straightforward compiled card-by-card loop.

Every contender plays whole tournaments at the paper's parameters and follows the chip leader. The
error is the relative difference from the Fokker–Planck equation in the players left after t₀
deals. It is mostly sampling noise, and for the baseline also its cruder moves between tables.
Judge the two threads by wall time, without ``--cpu-time``.

For the particles, the error is that of the players left against the value on a fine mesh, with a
σ that depends on the stack. It is the bias of the time step, give or take 0.001 of noise.
"""

import dataclasses
import math
from functools import partial

import numpy as np

import pokerphysics as pp
from benchmarks.harness import Comparison, Contender, Job
from pokerphysics._support.jit import jit

STACK, GROWTH_TIME, SEATS = 100.0, 2000, 10
Q = math.sqrt(2 / ((SEATS - 1) * GROWTH_TIME))
UNEVEN = {  # the tournament's own σ, that of its SmallPots, and the players left
    "a step up in σ": (0.3, lambda x: np.where(x > 10, 3, 0), 3444.2),
    "a step down in σ": (1, lambda x: np.where(x < 10, 3, 0), 3106.8),
    "a kink in σ": (0.2, lambda x: np.minimum(x / 3, 3), 1589.5),
}


def comparisons(scale: int) -> list[Comparison]:
    players = 10_000 * scale
    engines = [
        Comparison(
            f"{runs} tournaments of {field:,} players on one core",
            [
                Contender("card by card in Numba", partial(plain, field, runs)),
                Contender("simulate, reference", partial(ours, field, runs, "reference")),
                Contender("simulate, fast", partial(ours, field, runs)),
            ],
        )
        for field, runs in ([(players, 10), (100, 100)] if scale == 1 else [(players, 2)])
    ]
    many = 200 // scale
    cores = Comparison(
        f"{many} tournaments of {players:,} players",
        [
            Contender("simulate, one thread", partial(ours, players, many)),
            Contender("simulate, two threads", partial(ours, players, many, workers=2)),
        ],
    )
    memory = Comparison(
        "One tournament of 1,000,000 players", [Contender("simulate", partial(ours, 10**6, 1))]
    )
    steps = [
        Comparison(
            f"60 runs of 4,000 particles, with {name}",
            [Contender(f"step {step}", partial(particles, name, step)) for step in (0.01, 0.1)],
        )
        for name in UNEVEN
    ]
    return [*engines, cores, *([memory] if scale == 10 else steps)]


def particles(name: str, step: float) -> Job:
    sigma, function, left = UNEVEN[name]
    blinds, terms = pp.ExponentialBlinds(1, 400), [pp.SmallPots(function)]
    model = pp.Tournament(4000, 50, blinds, sigma=sigma, all_in_rate=0, terms=terms)

    def job() -> float:
        result = pp.simulate_particles(model, [400], runs=60, seed=2, step=step)
        return abs(result.players_left.value[0] / left - 1)

    return job


def tournament(players: int) -> pp.Tournament:
    return pp.Tournament(players, STACK, pp.ExponentialBlinds(1, GROWTH_TIME), SEATS)


def expected_players(players: int) -> float:
    exact = pp.simulate(tournament(SEATS), runs=1)
    continuous = dataclasses.replace(
        tournament(players),
        sigma=math.sqrt(exact.exact_sigma_squared),
        all_in_rate=exact.exact_all_in_rate,
    )
    return pp.solve_fokker_planck(continuous, [GROWTH_TIME], method="spectral").players_left[0]


def ours(players: int, runs: int, method: str = "fast", workers: int = 1) -> Job:
    expected = expected_players(players)

    def job() -> float:
        result = pp.simulate(tournament(players), runs, method=method, workers=workers)
        return abs(result.players_left.value[result.times == GROWTH_TIME][0] / expected - 1)

    return job


def plain(players: int, runs: int) -> Job:
    expected = expected_players(players)
    play_plainly(SEATS, np.random.default_rng(0))

    def job() -> float:
        rng = np.random.default_rng(1)
        return abs(np.mean([play_plainly(players, rng)[0] for _ in range(runs)]) / expected - 1)

    return job


@jit
def play_plainly(players, rng):
    """One tournament: the players left after t₀ deals, the lead changes and the leader's peak.

    The players stand in one line, cut evenly into tables. The last takes an eliminated one's place.
    """
    stacks, names = np.full(players, STACK), np.arange(players)
    cards, bets = np.empty(SEATS), np.empty(SEATS)
    left, time, left_at_t0, leader, changes, peak = players, 0, 1, -1, 0, 1.0
    while left > 1:
        blind, tables = math.exp(time / GROWTH_TIME), -(-left // SEATS)
        for table in range(tables):
            first, end = table * left // tables, (table + 1) * left // tables
            deal(stacks, first, end - first, time % (end - first), blind, cards, bets, rng)
        for player in range(left - 1, -1, -1):
            if stacks[player] <= 0:
                left -= 1
                stacks[player], names[player] = stacks[left], names[left]
        best = np.argmax(stacks[:left])
        changes, leader = changes + (names[best] != leader), names[best]
        peak = max(peak, stacks[best] * left / (players * STACK))
        time += 1
        if time == GROWTH_TIME:
            left_at_t0 = left
    return left_at_t0, changes, peak


@jit(inline="always")
def deal(stacks, first, size, blinder, blind, cards, bets, rng):
    bets[:size] = 0
    bets[blinder] = min(blind, stacks[first + blinder])
    bettors, stake = 1, 0.0
    for turn in range(1, size + 1):
        seat = (blinder + turn) % size
        card = cards[seat] = rng.random()
        if card > 1 - Q:
            stake = stake or max(stacks[first + seat], blind)
            bets[seat] = min(stake, stacks[first + seat])
        elif stake == 0 and seat != blinder and rng.random() < card**bettors:
            bets[seat] = min(blind, stacks[first + seat])
            bettors += 1
    while True:  # one round for each side pot
        winner = -1
        for seat in range(size):
            if bets[seat] > 0 and (winner < 0 or cards[seat] > cards[winner]):
                winner = seat
        if winner < 0:
            break
        claim, bets[winner] = bets[winner], 0
        for seat in range(size):
            share = min(bets[seat], claim)
            bets[seat] -= share
            stacks[first + seat] -= share
            stacks[first + winner] += share
