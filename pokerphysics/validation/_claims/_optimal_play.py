"""Optimal shove or fold inside the tournament: for chips in deep fields, and for prizes."""

import math

import numpy as np
from numpy.typing import ArrayLike

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.solvers import ScalingLaw
from pokerphysics.validation._claim import OURS, Measured, Topic
from pokerphysics.validation._claims._reasons import EXACT, PARTICLES
from pokerphysics.validation._lab import PAPER, Lab

topic = Topic("Optimal play")

_RATIOS = (0.25, 0.5, 1, 2)
_QUANTILES = (np.arange(4000) + 0.5) / 4000
_BIN = 0.05  # of the summary of real stacks, in mean stacks
_CASE = "for 1,000 stacks of 20 blinds and 150 prizes"
_LATE, _FINISH = 200.0, 2000.0  # a deal shortly before the bubble, and one after every run's end


def _late_law(rate: float, ante: float, growth_time: float) -> ScalingLaw:
    """That of a tournament in which nothing is played but shove or fold for chips."""
    blinds, terms = pp.ExponentialBlinds(1, growth_time), [pp.ShoveOrFold(rate, ante)]
    return pp.solve_scaling(tournament=pp.Tournament(9, 50, blinds, 10, 0, 0, terms))


def _shape(law: ScalingLaw) -> Array:
    return np.append(law.moment(2), law.cdf(_RATIOS))


@topic.claim(
    "For deep stacks, optimal shove or fold is small pots and duels at the rate 8σ²/m². "
    "So its law has no free parameter.",
    OURS,
    quantity="the game's mean of X² and its F(X) at ¼, ½, 1 and 2, less the limit's: for 0.1 hands "
    "a deal, an ante of 1 and t₀ = 10⁶, and for 0.5 hands, an ante of 3 and t₀ = 2 × 10⁵",
    published=0,
    within=(1e-3, "An ante is still a thousandth of the mean stack."),
)
def _deep_shove_or_fold(lab: Lab) -> ArrayLike:
    games = _late_law(0.1, 1, 1e6), _late_law(0.5, 3, 2e5)
    return np.concatenate([_shape(law) - _shape(lab.deep_law) for law in games])


@topic.claim(
    "That law has a mean of X² of 1.2393, and F(X) = 0.0109, 0.1193, 0.5801 and 0.9579.",
    "Stored from a separate lattice prototype",
    quantity="the mean of X², and F(X) at ¼, ½, 1 and 2",
    published=(1.2393, 0.0109, 0.1193, 0.5801, 0.9579),
    within=(1e-3, "The prototype's error."),
)
def _deep_law(lab: Lab) -> ArrayLike:
    return _shape(lab.deep_law)


@topic.claim(
    "The share q of hands that go all-in falls as 1/√t₀. The paper assumes that, and optimal play "
    "gives it.",
    f"{PAPER}, Eq. 13",
    quantity="the power of t₀ in the mean share that is shoved, from t₀ = 4 × 10⁴ to 10⁶",
    published=-0.5,
    within=(2e-3, "The ante is not quite negligible beside the stacks."),
)
def _optimal_play_gives_q(_: Lab) -> ArrayLike:
    def shoved(growth_time: float) -> float:
        law = _late_law(0.1, 1, growth_time)
        assert law.depth is not None
        shorter = law.depth * law.ppf(1 - np.sqrt(_QUANTILES))
        return float(
            1 - formulas.shove_or_fold_for_chips(shorter, np.minimum(1, shorter))[0].mean()
        )

    return math.log(shoved(1e6) / shoved(4e4)) / math.log(1e6 / 4e4)


@topic.claim(
    "Real stacks are further from the law of optimal play than from the paper's or Wigner's.",
    OURS,
    quantity="whether its Kolmogorov–Smirnov distance is the largest of the three, in bins of 0.05",
    published=True,
    within=EXACT,
)
def _real_fields_do_not_play_one_card(lab: Lab) -> Measured:
    ratios = np.sort(lab.real_ratios)
    edges = np.arange(0, ratios[-1], _BIN)
    shares = ratios.searchsorted(edges, "right") / ratios.size
    ours, papers, wigners = (
        float(np.abs(law.cdf(edges) - shares).max())
        for law in (lab.deep_law, lab.law(2), lab.law(0))
    )
    note = f"The distances are {ours:.3f}, {papers:.3f} and {wigners:.3f}."
    return Measured(ours > max(papers, wigners), note=note)


@topic.claim(
    "Particles that play the equilibrium for prizes follow its course.",
    OURS,
    quantity=f"their players left over the solved 300, 165, 150 and 100, {_CASE}",
    published=1,
    within=PARTICLES,
)
def _particles_follow_the_equilibrium(lab: Lab) -> Measured:
    left = np.array([300, 165, 150, 100])
    times, runs = lab.equilibrium.evolution.time_at(left), 2000 if lab.full else 200
    run = pp.simulate_particles(lab.equilibrium.played, times, runs=runs, seed=lab.seed, step=0.03)
    return Measured(run.players_left.value / left, run.players_left.error / left, runs)


@topic.claim(
    "They win the prizes that it says their stacks are worth.",
    OURS,
    quantity=f"the mean prize over the value, for each quarter of the field at deal 200, {_CASE}",
    published=1,
    within=PARTICLES,
)
def _particles_win_the_values(lab: Lab) -> Measured:
    found, runs = lab.equilibrium, 10_000 if lab.full else 1000
    field = pp.solve_fokker_planck(found.played, _LATE, tol=1e-3)
    players = 4 * round(field.players_left[0] / 4)
    stacks = field.quantile((np.arange(players) + 0.5) / players)[0]
    run = pp.simulate_particles(
        found.played, _FINISH, runs=runs, seed=lab.seed, stacks=stacks, start=_LATE, step=0.03
    )
    places = (-run.exits).argsort(axis=1).argsort(axis=1)
    prizes = np.pad(found.payouts, (0, players))[places].reshape(runs, 4, -1).mean(axis=2)
    ratios = prizes / found.value(stacks, _LATE).reshape(4, -1).mean(axis=1)
    return Measured(ratios.mean(axis=0), ratios.std(axis=0, ddof=1) / runs**0.5, runs)
