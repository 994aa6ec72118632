"""The computations that several claims and figures share, each done at most once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics._support.types import Array, Progress
from pokerphysics.events import StackFit
from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.tournament import Tournament
from pokerphysics.simulation import ParticleSimulation, Simulation
from pokerphysics.solvers import (
    Equilibrium,
    Evolution,
    FixedPointSolution,
    ScalingLaw,
    iterate_scaling,
)

PAPER = "Sire (2007)"
GROWTH_TIME = 2000.0
FIELD_SIZES = (100, 1000, 10_000)
BINNED_STACKS = Path(__file__).parents[1] / "data" / "late_stage_stacks_binned.csv"
FRACTIONS = (0.5, 0.4, 0.3, 0.2, 0.1, 0.03)


def tournament(
    players: int = 10_000,
    stack: float = 100,
    growth_time: float = GROWTH_TIME,
    *,
    sigma: float | None = None,
    all_in_rate: float | None = None,
) -> Tournament:
    """The tournament of the paper's figures, unless told otherwise. The first blind is 1."""
    blinds = ExponentialBlinds(1, growth_time)
    return Tournament(players, stack, blinds, sigma=sigma, all_in_rate=all_in_rate)


def particles(
    model: Tournament, times: ArrayLike, seed: int, full: bool, stacks: Array | None = None
) -> ParticleSimulation:
    """The particles of a quick or a full report, with a step whose bias is under 1%."""
    runs = 400 if full else 40
    return pp.simulate_particles(model, times, runs=runs, seed=seed, stacks=stacks, step=0.02)


@dataclass(frozen=True)
class Experiment:
    """Tournaments to simulate, with the number of runs in a quick and in a full report."""

    tournament: Tournament
    runs: tuple[int, int]
    q: float | None = None
    evaluation: Callable[[float, int], float] | None = None
    reference: bool = False

    def cost(self, full: bool) -> float:
        """Roughly proportional to the time taken."""
        return self.runs[full] * (self.tournament.players + 500) * (10 if self.reference else 1)


_ROUGH = tournament(players=60, stack=12, growth_time=40)  # short stacks on most deals
EXPERIMENTS = {
    "N0 = 10000": Experiment(tournament(), (120, 10_000)),
    "N0 = 1000": Experiment(tournament(1000), (600, 15_000)),
    "N0 = 500": Experiment(tournament(500), (1000, 10_000)),
    "N0 = 100": Experiment(tournament(100), (300, 10_000)),
    "N0 = 10000, q = 0": Experiment(tournament(), (40, 10_000), q=0),
    "N0 = 1000, q = 0": Experiment(tournament(1000), (100, 5000), q=0),
    "N0 = 100, q = 0": Experiment(tournament(100), (200, 10_000), q=0),
    "t0 = 500": Experiment(tournament(stack=50, growth_time=500), (30, 1000)),
    "x0 = 70": Experiment(tournament(stack=70), (20, 1000)),
    "e(c) = c": Experiment(tournament(stack=150), (20, 1000), evaluation=lambda card, _: card),
    "rough, fast": Experiment(_ROUGH, (4000, 50_000), q=0.15),
    "rough, reference": Experiment(_ROUGH, (4000, 50_000), q=0.15, reference=True),
    # Further points for Figure 4. An experiment's place in this table sets its seed.
    "N0 = 3000": Experiment(tournament(3000), (100, 2000)),
    "N0 = 300": Experiment(tournament(300), (300, 5000)),
    "N0 = 3000, q = 0": Experiment(tournament(3000), (40, 2000), q=0),
    "N0 = 300, q = 0": Experiment(tournament(300), (100, 5000), q=0),
}


class Lab:
    """One report's settings and its cache. `progress` follows the simulations, which dominate."""

    def __init__(self, *, full: bool, seed: int, data: Sequence[Array], progress: Progress) -> None:
        self.full, self.seed, self.data = full, seed, data
        self.seeds: dict[str, int] = {}
        self.simulation = cache(self._simulation)
        self.evolution = cache(self._evolution)
        self.reference_case = cache(self._reference_case)
        self.law: Callable[[float], ScalingLaw] = cache(pp.solve_scaling)
        self._progress, self._done = progress, 0.0

    def _simulation(self, name: str) -> Simulation:
        """The named experiment. Each has a seed of its own, so that any two are independent."""
        experiment = EXPERIMENTS[name]
        share = experiment.cost(self.full) / sum(e.cost(self.full) for e in EXPERIMENTS.values())
        self.seeds[name] = 100 * self.seed + list(EXPERIMENTS).index(name)
        result = pp.simulate(
            experiment.tournament,
            experiment.runs[self.full],
            seed=self.seeds[name],
            method="reference" if experiment.reference else "fast",
            snapshots=(*FRACTIONS, 2 / experiment.tournament.players),
            q=experiment.q,
            evaluation=experiment.evaluation,
            progress=lambda fraction: self._progress(self._done + share * fraction),
        )
        self._done += share
        return result

    def _evolution(self, intensity: float) -> Evolution:
        """A field so large that it is still there at 24 and 25 growth times, with σ = 1."""
        rate = intensity / GROWTH_TIME
        huge = tournament(10**12, sigma=1, all_in_rate=rate)
        times = [24 * GROWTH_TIME, 25 * GROWTH_TIME]
        return pp.solve_fokker_planck(huge, times, method="spectral")

    def _reference_case(self, method: str) -> Evolution:
        """The paper's tournament with σ = 1, at ½, 1 and 3 growth times."""
        times = [GROWTH_TIME / 2, GROWTH_TIME, 3 * GROWTH_TIME]
        return pp.solve_fokker_planck(tournament(sigma=1), times, method=method)

    @cached_property
    def plain_iteration(self) -> FixedPointSolution:
        """The scaling equation solved by the paper's own method."""
        return iterate_scaling()

    @cached_property
    def deep_law(self) -> ScalingLaw:
        """The law of optimal shove or fold for chips, in the limit of deep stacks."""
        duels = pp.Duel(lambda shorter: formulas.deep_shove_or_fold_rate(1.0, shorter))
        return pp.solve_scaling(
            tournament=replace(tournament(sigma=1, all_in_rate=0), terms=[duels])
        )

    @cached_property
    def equilibrium(self) -> Equilibrium:
        """The play of 1,000 short stacks for 150 prizes that fall as a power of the place."""
        field = replace(
            tournament(1000, 20, 100, sigma=1, all_in_rate=0), terms=[pp.ShoveOrFold(0.1)]
        )
        return pp.solve_equilibrium(field, np.arange(1, 151) ** -0.8)

    @cached_property
    def fit(self) -> StackFit:
        """The fit to the user's chip lists."""
        return pp.fit_stacks(self.data, seed=self.seed)

    @cached_property
    def real_ratios(self) -> Array:
        """Real stacks over their list's mean: the user's, or else those of the shipped summary.

        Each of those stands in the middle of its bin. The figures' bins are unions of the
        summary's, so their counts are exact.
        """
        if self.data:
            return self.fit.ratios
        above, up_to, counts = np.loadtxt(BINNED_STACKS, delimiter=",", skiprows=1, unpack=True)
        return np.repeat((above + up_to) / 2, counts.astype(int))
