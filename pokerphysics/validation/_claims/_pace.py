"""How fast the field shrinks."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics.validation._claim import Measured, Topic
from pokerphysics.validation._claims._reasons import SAMPLING, SETTLED, SPECTRAL
from pokerphysics.validation._lab import GROWTH_TIME, PAPER, Lab, tournament

topic = Topic("The pace of a tournament")

_NO_ALL_INS = tournament(sigma=1, all_in_rate=0)
_PRINTED_DURATION = math.log(10_000) - math.log(GROWTH_TIME) / 2 + math.log(100)


@topic.claim(
    "Without all-ins the method of images gives the density.",
    f"{PAPER}, Eqs. 3–4",
    quantity="the largest gap between the solver and Eq. 4 at t₀, over the peak",
    published=0,
    within=(1e-5, "Ten times the solver's tolerance, which is set on the integral of the density."),
)
def _images(_: Lab) -> ArrayLike:
    x = np.linspace(0, 500, 201)
    exact = formulas.images_density(x, formulas.diffusion_time(GROWTH_TIME, 1, 1, GROWTH_TIME), 100)
    solved = pp.solve_fokker_planck(_NO_ALL_INS, [GROWTH_TIME], method="spectral").density(x)[0]
    return float(np.abs(solved / _NO_ALL_INS.players - exact).max() / exact.max())


@topic.claim(
    "That solution holds for any blinds, with τ = σ² ∫ b² dt.",
    f"{PAPER}, below Eq. 4",
    quantity="players left over the erf law, after blinds of 1, 3 and 8 for 100 deals each",
    published=1,
    within=SPECTRAL,
)
def _any_blinds(_: Lab) -> ArrayLike:
    stepped = pp.Tournament(1000, 50, pp.LevelBlinds([1, 3, 8], 100), sigma=1, all_in_rate=0)
    left = pp.solve_fokker_planck(stepped, [300], method="spectral").players_left
    return float(left[0] / (1000 * formulas.survival(100 * (1 + 9 + 64), 50)))


@topic.claim(
    "The initial density is δ(x − x₀).",
    f"{PAPER}, below Eq. 2",
    quantity="∫ P dx just after the start, for 10,000 players",
    published=1,
    within=(0.01, "A relative error of 1e-6."),
    corrected=(10_000, "P counts players, and Eq. 4 carries the factor N₀: it is N₀ δ(x − x₀)."),
)
def _initial_condition(_: Lab) -> ArrayLike:
    return pp.solve_fokker_planck(_NO_ALL_INS, [50], method="spectral").players_left


@topic.claim(
    "The scaling regime begins once τ ≫ 1.",
    f"{PAPER}, Eqs. 5–6",
    quantity="players left over the late-time law at τ = 100, for stacks of 100",
    published=1,
    within=(0.01, "At τ = 100, corrections of order 1/τ."),
    corrected=(
        0.1253,
        "The exact share left is erf(x₀/√(2τ)), so the condition is τ ≫ x₀².",
    ),
)
def _onset_of_scaling(_: Lab) -> ArrayLike:
    return float(formulas.survival(100.0, 100.0) / (100 * math.sqrt(2 / (math.pi * 100))))


@topic.claim(
    "Without all-ins the late field is 2x₀ exp(−t/t₀) / (σb₀√(πt₀)) of the first, and its mean "
    "stack is σb√(πt₀) / 2.",
    f"{PAPER}, Eqs. 6 and 8",
    quantity="the solver's values over these",
    published=(1, 1),
    within=SETTLED,
)
def _late_field_and_mean_stack(lab: Lab) -> ArrayLike:
    late = lab.evolution(0)
    mean_stack = late.tournament.blinds(late.times[-1]) * math.sqrt(math.pi * GROWTH_TIME) / 2
    left = late.players_left[-1] / late.tournament.players
    return [left * mean_stack / late.tournament.stack, late.mean_stack[-1] / mean_stack]


@topic.claim(
    "The field decays at the rate at which the blind grows, with or without all-ins.",
    f"{PAPER}, Eq. 6 and Section IV",
    quantity="the late decay rate times t₀, at intensities 0 and 2",
    published=(1, 1),
    within=SETTLED,
)
def _decay_rate(lab: Lab) -> ArrayLike:
    return [-np.diff(np.log(lab.evolution(a).players_left))[0] for a in (0, 2)]


@topic.claim(
    "Simulated fields decay at that rate too.",
    f"{PAPER}, Section IV",
    quantity="the decay rate times t₀, from 30% of the field to 10%",
    published=1,
    within=(0.03, "The equal start has not quite faded at 30%, and the blind is 1.3% of a stack."),
)
def _simulated_decay_rate(lab: Lab) -> Measured:
    run = lab.simulation("N0 = 10000")
    early, late = run.snapshot(0.3).time, run.snapshot(0.1).time
    rate = math.log(3) * GROWTH_TIME / (late.value - early.value)
    # The sum of the errors bounds that of the difference, whatever the correlation.
    return Measured(rate, rate * (early.error + late.error) / (late.value - early.value), run.runs)


@topic.claim(
    "A tournament lasts t₀ (ln N₀ − ½ ln t₀ + ln(x₀/b₀)).",
    f"{PAPER}, Eq. 7",
    quantity="the time to the last player over t₀, without all-ins and with σ = 1",
    published=_PRINTED_DURATION,
    within=(1e-5, "Ten times the solver's tolerance on the players left."),
    corrected=(
        _PRINTED_DURATION + math.log(2 / math.sqrt(math.pi)),
        "Setting N = 1 in Eq. 6 gives a further term, ln(2/(σ√π)).",
    ),
)
def _duration(_: Lab) -> ArrayLike:
    return pp.solve_fokker_planck(_NO_ALL_INS, [1], method="spectral").time_at(1) / GROWTH_TIME


@topic.claim(
    "Simulated tournaments typically last that long.",
    f"{PAPER}, Eq. 7",
    quantity="the mean duration over t₀, without and with all-ins",
    published=_PRINTED_DURATION,
    within=(0.4, "“Typically” is read as within one standard deviation of a single tournament."),
)
def _simulated_duration(lab: Lab) -> Measured:
    runs = [lab.simulation("N0 = 10000, q = 0"), lab.simulation("N0 = 10000")]
    return Measured.of([run.duration for run in runs], runs, scale=1 / GROWTH_TIME)


@topic.claim(
    "A player is in a called all-in q²(θ − 1) times a deal, which Eq. 13 makes 2/t₀.",
    f"{PAPER}, Eqs. 10–14",
    quantity="the simulated rate times t₀",
    published=2,
    within=SAMPLING,
    corrected=(
        1.917714,
        "That is the leading order in q. The exact rate is q (1 − (1 − q)^(θ−1)).",
    ),
)
def _all_in_rate(lab: Lab) -> Measured:
    run = lab.simulation("N0 = 10000")
    return Measured.of([run.all_in_rate], [run], scale=GROWTH_TIME)


@topic.claim(
    "With q from Eq. 13, all-ins alone would shrink the field in a time of 2t₀.",
    f"{PAPER}, Eqs. 12–13",
    quantity="that time over t₀ at 2, 6 and 10 seats, by counting who is knocked out at every "
    "table, for t₀ = 2 × 10⁷",
    published=2,
    within=(1e-3, "Eq. 13 is the leading order in q, which is about 1e-4 here."),
)
def _optimal_q(_: Lab) -> Measured:
    def shrinking_time(seats: int, growth_time: float) -> float:
        q, all_in = formulas.optimal_all_in_probability(seats, growth_time), range(1, seats + 1)
        # Each of those who are all-in is as likely to win, and knocks out all the shorter ones.
        knockouts = [np.mean(range(players)) for players in all_in]
        return float(seats / np.dot(stats.binom.pmf(all_in, seats, q), knockouts) / growth_time)

    note = f"At the paper's t₀ and 10 seats it is {shrinking_time(10, GROWTH_TIME):.3f}."
    return Measured([shrinking_time(seats, 2e7) for seats in (2, 6, 10)], note=note)


@topic.claim(
    "All-ins and small pots then eliminate players equally fast.",
    f"{PAPER}, Section IV",
    quantity="the share of late eliminations that all-ins cause",
    published=0.5,
    within=(1e-3, "The solver's error, and what is left of the equal start after 10 growth times."),
)
def _half_the_eliminations(_: Lab) -> ArrayLike:
    times = [10 * GROWTH_TIME, 11 * GROWTH_TIME]
    late = pp.solve_fokker_planck(tournament(10**6), times, method="spectral")
    return np.diff(late.lost_to_all_ins) / -np.diff(late.players_left)
