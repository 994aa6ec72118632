"""ICM beside PokerKit's sum over orders and a sampled race; the play-out's speed and its bias."""

from functools import partial

import numpy as np

from benchmarks.harness import Comparison, Contender, Job

OUT_FIRST = 0.142155  # of stacks 1, 1 and 2 without all-ins, the last: a harmonic measure


def field(players: int, paid: int) -> tuple[np.ndarray, np.ndarray]:
    """Stacks spread like real ones, and payouts that add up to 1."""
    payouts = 1 / np.arange(1, paid + 1)
    return np.random.default_rng(0).gamma(2, size=players), payouts / payouts.sum()


def pokerkit(players: int, paid: int) -> Job:
    from pokerkit import calculate_icm

    from pokerphysics import finishing_places

    stacks, payouts = field(players, paid)
    ours = finishing_places(stacks, payouts).values
    return lambda: abs(calculate_icm(payouts.tolist(), stacks.tolist()) - ours).max()


def sampled_race(players: int, paid: int) -> Job:
    """The usual way with a large field: draw the order from exponential clocks, 10,000 times."""
    from pokerphysics import finishing_places

    stacks, payouts = field(players, paid)
    ours = finishing_places(stacks, payouts).values

    def job() -> float:
        rng, won = np.random.default_rng(1), np.zeros(players)
        for _ in range(10_000):
            won[np.argsort(rng.standard_exponential(players) / stacks)[:paid]] += payouts
        return abs(won / 10_000 - ours).max()

    return job


def icm(players: int, paid: int) -> Job:
    from pokerphysics import finishing_places

    stacks, payouts = field(players, paid)
    return lambda: abs(finishing_places(stacks, payouts).places[:, 0] - stacks / stacks.sum()).max()


def model(players: int, paid: int) -> Job:
    from pokerphysics import finishing_places

    stacks, payouts = field(players, paid)
    finishing_places(stacks, payouts, "model", runs=2)
    return lambda: finishing_places(stacks, payouts, "model").errors.max()


def out_first(step: float, runs: int) -> Job:
    from pokerphysics.prizes._model import late_stage
    from pokerphysics.prizes._play_out.play_out import PlayOut

    def job(batches: int = runs // 100_000) -> float:
        rng, play_out = np.random.default_rng(1), PlayOut(late_stage(3, 4, 0))
        play = partial(play_out.runs, [1, 1, 2], 100_000, rng, survivors=2, step=step)
        return abs(np.mean([(play().stacks[:, 2] == 0).mean() for _ in range(batches)]) - OUT_FIRST)

    job(1)
    return job


def comparisons(scale: int) -> list[Comparison]:
    def beside(baseline: Contender, players: int, paid: int) -> Comparison:
        return Comparison(
            f"ICM, {players:,} players and {paid:,} prizes (the baseline's gap; our error in 1st)",
            [
                Contender(baseline.name, partial(baseline.prepare, players, paid)),
                Contender("finishing_places", partial(icm, players, paid)),
            ],
        )

    listed, sampled = Contender("PokerKit", pokerkit), Contender("10,000 races", sampled_race)
    tables = [(3, 2), (6, 3), (9, 3), (9, 9)] if scale == 1 else [(10, 10)]
    runs = 4_000_000 * scale
    return [
        *(beside(listed, *table) for table in tables),
        beside(sampled, 1000 * scale, 150 * scale),
        Comparison(
            "The model with its default runs (largest standard error, as a share of the pool)",
            [
                Contender(f"{players} players", partial(model, players, min(players, 9 * scale)))
                for players in (3 * scale, 9 * scale, 30 * scale)
            ],
        ),
        Comparison(
            f"Bias: stacks 1, 1, 2 in {runs:,} runs (standard error {0.349 / runs**0.5:.1e})",
            [
                Contender(name, partial(out_first, step, runs))
                for name, step in [("the step used", 0.5), ("twice that step", 1.0)]
            ],
        ),
    ]
