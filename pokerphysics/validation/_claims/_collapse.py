"""The simulated stacks, against the theory and against each other."""

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.simulation import Simulation
from pokerphysics.validation._claim import Measured, Topic
from pokerphysics.validation._lab import PAPER, Lab

topic = Topic("Simulated stacks")

POINTS = np.array([0.25, 0.5, 1, 2, 3])
_AT_POINTS = "at X = ¼, ½, 1, 2 and 3"
_ONE_BLIND = "The theory neglects the size of a blind. Moving each stack by one blind changes F by"


def cdf(run: Simulation, fraction: float) -> tuple[Array, Array]:
    """The simulated F at `POINTS` when `fraction` of the field is left, and its standard error."""
    snapshot = run.snapshot(fraction)
    at = np.abs(snapshot.edges - POINTS[:, None]).argmin(axis=1)
    return snapshot.cdf.value[at], snapshot.cdf.error[at]


def _gaps_from_law(lab: Lab, experiment: str, intensity: float) -> Measured:
    run = lab.simulation(experiment)
    values, errors = zip(*(cdf(run, fraction) for fraction in (0.5, 0.3, 0.1)), strict=True)
    return Measured(np.ravel(values - lab.law(intensity).cdf(POINTS)), np.ravel(errors), run.runs)


def _gaps_from_the_papers_run(lab: Lab, experiment: str, fraction: float = 0.1) -> Measured:
    run, paper = lab.simulation(experiment), lab.simulation("N0 = 10000")
    (ours, error), (theirs, other_error) = cdf(run, fraction), cdf(paper, fraction)
    return Measured(ours - theirs, np.hypot(error, other_error), min(run.runs, paper.runs))


@topic.claim(
    "Without all-ins, the stacks at 50%, 30% and 10% of the field collapse onto Wigner's law.",
    f"{PAPER}, Figure 1",
    quantity=f"simulated F less Eq. 9, {_AT_POINTS}, for each fraction",
    published=0,
    within=(0.018, f"{_ONE_BLIND} 0.018."),
)
def _collapse_without_all_ins(lab: Lab) -> Measured:
    return _gaps_from_law(lab, "N0 = 10000, q = 0", 0)


@topic.claim(
    "With all-ins, they collapse onto the solution of the scaling equation.",
    f"{PAPER}, Figure 2",
    quantity=f"simulated F less the solution, {_AT_POINTS}, for each fraction",
    published=0,
    within=(0.01, f"{_ONE_BLIND} 0.010."),
)
def _collapse_with_all_ins(lab: Lab) -> Measured:
    return _gaps_from_law(lab, "N0 = 10000", 2)


@topic.claim(
    "The distribution does not depend on the growth time t₀.",
    f"{PAPER}, Sections III and IV",
    quantity=f"F for t₀ = 500 less F for t₀ = 2000 at 10% of the field, {_AT_POINTS}",
    published=0,
    within=(0.01, f"{_ONE_BLIND} 0.020 at t₀ = 500 and 0.010 at t₀ = 2000."),
)
def _independent_of_growth_time(lab: Lab) -> Measured:
    return _gaps_from_the_papers_run(lab, "t0 = 500")


@topic.claim(
    "The late distribution does not depend on the starting stack x₀.",
    f"{PAPER}, Sections III and IV",
    quantity=f"F for 70 blinds less F for 100 at 3% of the field, {_AT_POINTS}",
    published=0,
    within=(
        0.003,
        "The start fades slowly. In the Fokker–Planck solution it leaves a gap of 0.0059 at 10% "
        "of the field, and 0.0027 at 3%.",
    ),
)
def _independent_of_starting_stack(lab: Lab) -> Measured:
    return _gaps_from_the_papers_run(lab, "x0 = 70", 0.03)


@topic.claim(
    "The distribution does not depend on the evaluation function e(c).",
    f"{PAPER}, Section II",
    quantity=f"F for e = c less F for e = cⁿ at 10% of the field, {_AT_POINTS}",
    published=0,
    within=(0.01, f"{_ONE_BLIND} 0.010, and the two rules make pots of different sizes."),
)
def _independent_of_evaluation(lab: Lab) -> Measured:
    return _gaps_from_the_papers_run(lab, "e(c) = c")
