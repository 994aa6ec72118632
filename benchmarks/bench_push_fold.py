"""Shove or fold. Heads-up, the baseline is plain fictitious play on the same table of equities.

Larger tables have no baseline. Three players should take 3 s and nine 20 s, in under 1 GB.
The error is the exploitability, in big blinds, or with prizes in their share of the money at stake.
"""

from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Comparison, Contender, Job
from pokerphysics import games
from pokerphysics.games._push_fold.tree import DEALT
from pokerphysics.holdem._matchups import matchups

TARGET = 1e-5
ANTE = 0.125
FINAL_TABLE = [50, 8, 15, 31, 5, 12, 40, 9, 18]  # the first covers all, which makes most side pots
PAYOUTS = [30, 20, 14, 10, 8, 6, 5, 4, 3]
OTHERS, LADDER = np.linspace(3, 60, 200), np.linspace(10, 1, 180)


def comparisons(scale: int) -> list[Comparison]:
    heads_up = [
        Comparison(
            f"Heads-up, {depth} big blinds",
            [
                Contender(f"fictitious play to {TARGET:g}", partial(fictitious_heads_up, depth)),
                Contender("push_fold, exact", partial(ours, [depth] * 2)),
            ],
        )
        for depth in ((2, 3, 5, 10, 20) if scale == 1 else (30,))
    ]
    tables = [
        Comparison(
            f"Stacks {stacks}, with antes",
            [
                Contender("for chips", partial(ours, stacks, ANTE)),
                Contender("for prizes", partial(ours, stacks, ANTE, PAYOUTS[: len(stacks)])),
                Contender(
                    "for 180 prizes, with 200 others",
                    partial(ours, stacks, ANTE, LADDER, others=OTHERS),
                ),
            ],
        )
        for stacks in (([15, 2, 15], FINAL_TABLE) if scale == 1 else ([3] * 9, [25] * 9))
    ]
    return [*heads_up, *tables]


def ours(stacks: list[float], *arguments: Any, **options: Any) -> Job:
    games.push_fold([1] * min(len(stacks), 3))  # loads the tables and the compiled code

    def job() -> float:
        s = games.push_fold(stacks, *arguments, **options)
        if s.payouts is None:
            return s.exploitability
        at_stake = sum(s.payouts) - s.players_left * s.payouts[-1]
        return s.exploitability * sum(s.stacks + s.others) / at_stake

    return job


def fictitious_heads_up(depth: float) -> Job:
    """Both players answer the other's average so far. A round is two products with one matrix."""
    steal = 1.5 * DEALT
    matrix = DEALT[:, None] * np.tensordot([depth - 1, -1, -depth - 1], matchups(), axes=1)

    def job() -> float:
        shoves, calls = np.ones((2, DEALT.size))
        rounds = 1
        while True:
            shove, call = steal + matrix @ calls, -shoves @ matrix
            error = max(
                np.maximum(shove, 0).sum() - shove @ shoves,
                np.maximum(call, 0).sum() - call @ calls,
            )
            if error <= TARGET:
                return error
            rounds += 1
            shoves += ((shove > 0) - shoves) / rounds
            calls += ((call > 0) - calls) / rounds

    return job
