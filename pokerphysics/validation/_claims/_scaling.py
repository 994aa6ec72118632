"""The scaling equation and its solution."""

import numpy as np
from numpy.typing import ArrayLike

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics.solvers import _inspection
from pokerphysics.validation._claim import Topic
from pokerphysics.validation._claims._reasons import EXACT, ROUNDING, SETTLED, WHOLE_PERCENT
from pokerphysics.validation._lab import GROWTH_TIME, PAPER, Lab

topic = Topic("The universal stack distribution")

_PLAIN = (1e-4, "The error of the plain iteration, which does not impose this relation.")


@topic.claim(
    "The stack distribution decays exponentially, at the rate μ ≈ 1.562.",
    f"{PAPER}, Eq. 19",
    quantity="μ, with X in mean stacks",
    published=1.562,
    within=(5e-4, "Half a unit in the last printed digit."),
)
def _tail_rate(lab: Lab) -> ArrayLike:
    return lab.law(2).mu


@topic.claim(
    "That rate applies to X = x/x̂, the variable of Eq. 18.",
    f"{PAPER}, Eqs. 17–19",
    quantity="the tail rate, with X in units of x̂",
    published=1.562,
    within=(5e-4, "Half a unit in the last printed digit."),
    corrected=(0.67138, "The mean stack is 2.32677 x̂, and 0.67138 × 2.32677 = 1.562."),
)
def _units_of_the_tail_rate(lab: Lab) -> ArrayLike:
    return lab.law(2).mu / lab.law(2).mean_over_xhat


@topic.claim(
    "The last integral of the scaling equation has the coefficient ½.",
    f"{PAPER}, Eq. 18",
    quantity="the coefficient that the solvers use",
    published=0.5,
    within=EXACT,
    corrected=(
        1,
        "Eq. 14 multiplies every term of Eq. 15 by 2. With ½ an all-in would destroy chips, and "
        "neither half of Eq. 19 would hold.",
    ),
)
def _coefficient_in_equation_18(_: Lab) -> ArrayLike:
    return float(formulas.scaling_coefficients(2)[3] * formulas.kernel_weights()[2])


@topic.claim(
    "The scale of the stacks is x̂ = σb√t₀ / 2.",
    f"{PAPER}, Eq. 17",
    quantity="x̂ / σb√t₀, from the late mean stack of the Fokker–Planck solution",
    published=0.5,
    within=SETTLED,
    corrected=(0.5**0.5, "Only x̂ = σb√(t₀/2) gives f″ the unit coefficient that it has in Eq. 18."),
)
def _scale_in_equation_17(lab: Lab) -> ArrayLike:
    late = lab.evolution(2)
    depth = late.mean_stack[-1] / late.tournament.blinds(late.times[-1])
    return float(depth / lab.law(2).mean_over_xhat / GROWTH_TIME**0.5)


@topic.claim(
    "The density starts as X/2.",
    f"{PAPER}, Eq. 19",
    quantity="f′(0), in units of x̂",
    published=0.5,
    within=_PLAIN,
)
def _slope_at_zero(lab: Lab) -> ArrayLike:
    plain = lab.plain_iteration
    slope = np.gradient(plain.pdf[:3], plain.x[:3], edge_order=2)[0]
    return float(slope / lab.law(2).mean_over_xhat ** 2)


@topic.claim(
    "The tail has the amplitude 2μ.",
    f"{PAPER}, Eq. 19",
    quantity="the amplitude over the rate, of an exponential fitted from 24 to 27 mean stacks",
    published=2,
    within=(1e-3, "The tail is not yet a pure exponential there."),
)
def _tail_amplitude(lab: Lab) -> ArrayLike:
    plain = lab.plain_iteration
    tail = (plain.x > 24) & (plain.x < 27)
    slope, intercept = np.polyfit(plain.x[tail], np.log(plain.pdf[tail]), 1)
    return float(np.exp(intercept) / -slope)


@topic.claim(
    "The most common stack is around 55% of the mean.",
    f"{PAPER}, Section IV",
    quantity="the mode of f",
    published=0.55,
    within=(0.025, "“Around” is read as “to the nearest 5%”."),
)
def _mode(lab: Lab) -> ArrayLike:
    return lab.law(2).mode


@topic.claim(
    "Half the mean stack is ahead of 25% of the field.",
    f"{PAPER}, Section IV",
    quantity="F(½)",
    published=0.25,
    within=WHOLE_PERCENT,
)
def _share_below_half_the_mean(lab: Lab) -> ArrayLike:
    return lab.law(2).cdf(0.5)


@topic.claim(
    "Twice the mean stack is ahead of 90% of the field.",
    f"{PAPER}, Section IV",
    quantity="F(2)",
    published=0.9,
    within=WHOLE_PERCENT,
    corrected=(0.913, "The equation gives 91.3%, and the simulations about 91%."),
)
def _share_below_twice_the_mean(lab: Lab) -> ArrayLike:
    return lab.law(2).cdf(2)


@topic.claim(
    "A player survives a called all-in with probability ¾, and no chips are lost.",
    f"{PAPER}, Eq. 15",
    quantity="the shares of the players and of the chips that the kernel keeps, for a random field",
    published=(0.75, 1),
    within=ROUNDING,
)
def _three_quarters_survive(lab: Lab) -> ArrayLike:
    before = np.pad(np.random.default_rng(lab.seed).random(499), (1, 500))
    after, stacks = _inspection.all_in_kernel(before), np.arange(1000)
    # Of two stacks on one node, one is a little longer, and is not out though it lands on zero.
    left = after.sum() + before @ before / before.sum() / 4
    return [left / before.sum(), after @ stacks / (before @ stacks)]


@topic.claim(
    "Without all-ins the stacks settle to Wigner's law.",
    f"{PAPER}, Eq. 9",
    quantity="the largest gap between the late Fokker–Planck density and Eq. 9",
    published=0,
    within=SETTLED,
)
def _wigners_law(lab: Lab) -> ArrayLike:
    x = np.linspace(0, 5, 101)
    return float(np.abs(lab.evolution(0).rescaled(x)[-1] - formulas.wigner_pdf(x)).max())


@topic.claim(
    "Wigner's law is the first excited state of the harmonic oscillator.",
    f"{PAPER}, Section III",
    quantity="the level of the state, derived in SymPy",
    published=1,
    within=EXACT,
)
def _first_excited_state(_: Lab) -> ArrayLike:
    return float(pp.symbolic.derive("wigner").results["level"])
