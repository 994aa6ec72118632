"""Models with terms beside the paper's, and the backward equation beside the forward one."""

from functools import partial

import numpy as np

import pokerphysics as pp
from benchmarks.harness import Comparison, Contender, Job

TIMES = [200, 400, 800]
TERMS = {
    "the paper's all-ins": [pp.Duel(0.005)],
    "half the shorter stack": [pp.Duel(0.02, stake=0.5)],
    "a rate that falls with the stack": [pp.Duel(lambda m: 0.2 / (10 + m))],
    "all-ins and a drift": [pp.Duel(0.005), pp.Drift(lambda s: 0.05 * s / (50 + s))],
    "small pots that grow with the stack": [pp.SmallPots(lambda s: (s / 10) ** 0.5)],
    "all-ins and rebuys": [pp.Duel(0.005), pp.Rebuy(0.6, until=300)],
}
QUESTIONS = {
    "the chance of winning": lambda prospects: prospects.chance_of_top(1),
    "the chance of the top 150": lambda prospects: prospects.chance_of_top(150),
    "the value of 150 prizes": lambda prospects: prospects.value(payouts=1 / np.arange(1, 151)),
}


def model(name: str, stack: float) -> pp.Tournament:
    blinds = pp.ExponentialBlinds(1, 400)
    return pp.Tournament(1000, stack, blinds, sigma=1.5, all_in_rate=0, terms=TERMS[name])


def timed(solve) -> Job:
    solve()

    def job() -> None:
        solve()

    return job


def forward(name: str, stack: float, times) -> Job:
    return timed(lambda: pp.solve_fokker_planck(model(name, stack), times))


def backward(name: str, stack: float, question: str) -> Job:
    return timed(lambda: QUESTIONS[question](pp.solve_backward(model(name, stack))))


def with_threads(count: int, stack: float) -> Job:
    """A solve in a host that gives BLAS so many threads."""
    from threadpoolctl import threadpool_limits

    job = forward("all-ins and a drift", stack, TIMES)
    threadpool_limits(count)
    return job


def many_times(count: int) -> Job:
    tournament, times = model("the paper's all-ins", 50), np.linspace(0, 3000, count)
    return timed(lambda: pp.solve_fokker_planck(tournament, times).leader)


def comparisons(scale: int) -> list[Comparison]:
    stack = 50 * scale
    terms = [Contender(name, partial(forward, name, stack, TIMES)) for name in TERMS]
    found = [Comparison(f"Terms, from a stack of {stack} blinds to deal 800", terms)]
    for name in list(TERMS)[:3:2]:
        contenders = [
            Contender("forward, to the last player", partial(forward, name, stack, 1e9)),
            *(Contender(each, partial(backward, name, stack, each)) for each in QUESTIONS),
        ]
        found.append(Comparison(f"Backward, its forward solve included: {name}", contenders))
    outputs = [Contender(f"{n:,} times", partial(many_times, n)) for n in (10, 1000 * scale)]
    threads = [Contender(f"{n} in the host", partial(with_threads, n, stack)) for n in (1, 4)]
    found.append(Comparison("All-ins and a drift, by the threads of BLAS", threads))
    return [*found, Comparison("The leader at many output times", outputs)]
