"""The two doors to FiPy: a term of the user's own, and the whole model for the user's own loop."""

import math
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import eigh_tridiagonal
from scipy.signal import fftconvolve
from scipy.special import erf
from scipy.stats import norm

import pokerphysics as pp
from pokerphysics.solvers._finite_volume import assembly

fipy = assembly.import_fipy()
STEADY = pp.Tournament(1000, 20, pp.LevelBlinds([1], 1), sigma=1, all_in_rate=0)
DEEP = pp.Tournament(10_000, 3000, pp.ExponentialBlinds(1, 2000), sigma=1, all_in_rate=0)
EXAMPLES = Path(__file__).parents[3] / "examples"


def test_a_convection_term_gives_the_survival_of_a_drifting_walk():
    def drift(density, time):
        return -fipy.CentralDifferenceConvectionTerm((-0.02,))

    result = pp.solve_fokker_planck(STEADY, 400, extra_term=drift, tol=1e-3)
    exact = norm.cdf((20 - 8) / 20) - math.exp(0.8) * norm.cdf((-20 - 8) / 20)
    assert result.players_left == pytest.approx(1000 * exact, rel=1e-3)


@pytest.mark.parametrize("scheme", ["", "Upwind", "VanLeer", "ExplicitUpwind"])
def test_every_scheme_of_convection_moves_the_stacks_without_blurring_them(scheme):
    term = getattr(fipy, f"{scheme}ConvectionTerm")
    result = pp.solve_fokker_planck(
        replace(DEEP, stack=100), 100, extra_term=lambda density, time: -term((0.2,))
    )
    exact = norm.ppf([0.1, 0.9], 120, math.sqrt(1000 * math.expm1(0.1)))
    assert result.quantile([0.1, 0.9])[0] == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize(
    "quitting",
    [
        lambda density, time: fipy.ImplicitSourceTerm(-1e-5 * time),
        lambda density, time: -1e-5 * time * density,
        lambda density, time: -1e-5 * time * density.value,
    ],
)
def test_a_source_may_depend_on_time(quitting):
    result = pp.solve_fokker_planck(STEADY, 400, extra_term=quitting, tol=1e-3)
    exact = math.erf(20 / math.sqrt(800)) * math.exp(-0.8)
    assert result.players_left == pytest.approx(1000 * exact, rel=1e-3)
    assert result.chip_error == pytest.approx(1 - math.exp(-0.8), rel=1e-3)
    assert result.losses_by_term["extra_term"] < result.lost_to_blinds


def test_a_term_that_acts_only_for_a_while_is_not_stepped_over():
    def exodus(density, time):
        return -0.01 * (600 <= time < 650) * density.value

    result = pp.solve_fokker_planck(replace(STEADY, stack=100), 1000, extra_term=exodus, tol=1e-3)
    exact = 1000 * erf(100 / math.sqrt(2000)) * math.exp(-0.5)
    assert result.players_left == pytest.approx(exact, rel=1e-3)


def test_players_whom_a_source_adds_do_not_undo_rebuys():
    tournament = replace(STEADY, stack=100, terms=[pp.Rebuy(1, 200)])
    result = pp.solve_fokker_planck(
        tournament, 100, tol=1e-3, extra_term=lambda p, time: norm.pdf(p.mesh.x.value, 100, 10)
    )
    assert (result.players_left[0], result.entries[0]) == pytest.approx((1100, 0), abs=0.1)


def test_the_mesh_grows_to_receive_jumps():
    def double_or_nothing(density, time):
        x = density.mesh.x.value
        doubled = fipy.CellVariable(density.mesh, value=np.interp(x / 2, x, density.value) / 4)
        return fipy.ImplicitSourceTerm(-1e-3) + 1e-3 * doubled

    result = pp.solve_fokker_planck(replace(DEEP, stack=500), 1000, extra_term=double_or_nothing)
    assert result.players_left == pytest.approx(1e4 / math.exp(0.5), rel=1e-4)
    assert result.chip_error < 1e-3


def test_the_papers_kernel_as_a_source_gives_the_papers_answer():
    def all_ins(density, time):
        """Cells i and j sum to face i + j + 1, and differ by face i − j."""
        p, size = density.value, density.value.size
        sums, differences = np.append(0, fftconvolve(p, p)), fftconvolve(p, p[::-1])[size - 1 :]
        faces = sums[: size + 1] / 4 + np.append(differences, 0) / 2
        doubled = np.repeat(p * (p[::-1].cumsum()[::-1] - p / 2), 2)[:size] / 4
        return 1e-3 * (((faces[:-1] + faces[1:]) / 2 + doubled) / p.sum() - p)

    tournament = replace(DEEP, stack=1000)
    result = pp.solve_fokker_planck(tournament, 2000, extra_term=all_ins, tol=1e-3)
    built_in = pp.solve_fokker_planck(replace(tournament, all_in_rate=1e-3), 2000)
    assert result.players_left == pytest.approx(built_in.players_left, rel=1e-3)


@pytest.mark.parametrize("kind", ["DiffusionTerm", "ExplicitDiffusionTerm"])
def test_stiff_diffusion_takes_few_steps(kind):
    result = pp.solve_fokker_planck(
        STEADY, 400, extra_term=lambda density, time: getattr(fipy, kind)(0.5)
    )
    assert result.players_left == pytest.approx(1000 * erf(20 / 40), rel=1e-4)
    assert len(result._trajectory.steps) < 40


def test_diffusion_may_depend_on_the_stack():
    def square_root_pots(density, time):  # ∂²(xP/20)/∂x²
        return fipy.DiffusionTerm(density.mesh.faceCenters[0] / 20) + fipy.ConvectionTerm((0.05,))

    result = pp.solve_fokker_planck(STEADY, [100, 400], extra_term=square_root_pots)
    assert result.players_left == pytest.approx([817.264, 429.114], rel=1e-4)


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (lambda density, time: fipy.DiffusionTerm(-1.0), "diffusion in extra_term is -1"),
        (lambda density, time: np.log(density.mesh.x.value - 5), "source in extra_term is nan"),
        (lambda density, time: fipy.TransientTerm(), "leave its TransientTerm out"),
        (lambda density, time: density.value[:3], "one value for each cell"),
        (lambda density, time: density.vaule, "raised AttributeError"),
    ],
)
def test_a_bad_extra_term_is_refused(term, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.solve_fokker_planck(STEADY, 400, extra_term=term)


def stepped(model, until, steps, equation=None):
    for step in range(steps):
        model.time.value = until * (step + 0.5) / steps
        model.density.updateOld()
        (equation or model.equation).solve(model.density, dt=until / steps, solver=model.solver)
    return model.players_left


def test_fipys_own_steps_converge_to_our_solution_with_every_kind_of_term():
    terms = [
        pp.Drift(lambda stack: 0.5 * stack / (50 + stack)),
        pp.SmallPots(lambda stack: np.sqrt(stack / 10)),
        pp.Duel(0.01, stake=0.5),
        pp.Rebuy(0.5, until=60),
        pp.LateEntry(200, until=60),
    ]
    tournament = pp.Tournament(1000, 30, pp.ExponentialBlinds(1, 400), sigma=1.5, terms=terms)
    exact = pp.solve_fokker_planck(tournament, 120).players_left[0]
    coarse, fine = (stepped(pp.solvers.fipy_model(tournament, 2400, 800), 120, n) for n in (8, 16))
    assert (coarse - exact) / (fine - exact) == pytest.approx(2, abs=0.15)
    assert 2 * fine - coarse == pytest.approx(exact, rel=1e-3)


def test_the_model_takes_a_further_term_and_says_when_its_mesh_is_too_short():
    plain, thinned = (pp.solvers.fipy_model(STEADY, 200, 200) for _ in range(2))
    equation = thinned.equation - fipy.ImplicitSourceTerm(-1e-3)
    ratio = stepped(thinned, 40, 4, equation) / stepped(plain, 40, 4)
    assert ratio == pytest.approx(math.exp(-0.04), rel=1e-3)
    with pytest.raises(pp.InputError, match="more cells"):
        pp.solvers.fipy_model(STEADY, extent=1e6)
    with pytest.raises(pp.InputError, match="larger extent"):
        stepped(pp.solvers.fipy_model(STEADY, 60, 30), 400, 4)


def test_the_examples_drift_keeps_the_chips_and_helps_the_leader():
    example = runpy.run_path(str(EXAMPLES / "skill_drift.py"))
    fair, bullied = (
        pp.solve_fokker_planck(example["tournament"], 100, tol=1e-2, extra_term=term)
        for term in (None, example["skill_drift"])
    )
    assert bullied.chip_error < 1e-3
    assert bullied.leader[0] > 1.05 * fair.leader[0]


def test_a_convection_loses_no_players_of_its_own():
    term = fipy.CentralDifferenceConvectionTerm
    result = pp.solve_fokker_planck(STEADY, 400, extra_term=lambda p, time: term((0.02,)), tol=1e-3)
    assert result.losses_by_term["extra_term"] == 0
    assert result.losses_by_term["small pots"] == pytest.approx(1000 - result.players_left)


def test_a_residual_term_is_the_source_that_fipy_makes_of_it():
    def quitting(density, time):
        width = density.mesh.dx  # FiPy takes a residual over a whole cell for a source
        return fipy.ResidualTerm(fipy.ImplicitSourceTerm(-1e-3 / width, var=density))

    result = pp.solve_fokker_planck(STEADY, 25, extra_term=quitting, tol=1e-2)
    assert result.players_left == pytest.approx(1000 * erf(8**0.5) * math.exp(-0.025), rel=1e-3)


def test_a_term_that_acts_for_one_deal_is_seen():
    def exodus(density, time):
        return -0.2 * (613.4 <= time < 614.4) * density.value

    result = pp.solve_fokker_planck(replace(STEADY, stack=100), 1000, extra_term=exodus, tol=1e-3)
    exact = 1000 * erf(100 / math.sqrt(2000)) * math.exp(-0.2)
    assert result.players_left == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize(("width", "since", "until"), [(0.03, 0, 50), (0.2, 20, 40), (20, 41, 42)])
def test_a_source_far_beyond_the_field_is_found_however_narrow_or_brief(width, since, until):
    def source(density, time):
        z = (density.mesh.cellCenters.value[0] - 700) / width
        rate = 60 / (until - since) * (since <= time < until)
        return rate * np.exp(-z * z / 2) / (width * math.sqrt(2 * math.pi))

    result = pp.solve_fokker_planck(replace(STEADY, stack=50), 50, extra_term=source, tol=1e-2)
    assert result.players_left == pytest.approx(1060, rel=1e-3)
    assert result.players_left * result.mean_stack == pytest.approx(50_000 + 700 * 60, rel=2e-3)


def test_a_sink_that_steps_between_two_cells():
    def quitting(density, time):
        return -0.01 * (density.mesh.cellCenters.value[0] > 24.3) * density.value

    x = np.arange(1, 801) / 10
    rates, modes = eigh_tridiagonal(-100 - 0.01 * np.heaviside(x - 24.3, 0.5), np.full(799, 50.0))
    exact = 1000 * modes[199] * np.exp(50 * rates) @ modes.sum(axis=0)
    result = pp.solve_fokker_planck(STEADY, 50, extra_term=quitting, tol=1e-3)
    assert result.players_left == pytest.approx(exact, rel=3e-4)


@pytest.mark.parametrize("deal", [20, 21])
def test_a_sink_that_is_both_narrow_and_brief(deal):
    def sink(density, time):
        inside = np.diff(density.mesh.faceCenters.value[0].clip(23, 23.1)) / density.mesh.dx
        return -0.2 * inside * density.value * (deal <= time < deal + 1)

    t = deal + 0.5  # to first order in the sink, the density is that of the method of images
    images = np.exp(-((23.05 - np.array([20, -20])) ** 2) / (2 * t)) @ [1, -1]
    result = pp.solve_fokker_planck(STEADY, 25, extra_term=sink)
    lost = 0.2 * 0.1 * 1000 * images / math.sqrt(2 * math.pi * t)
    assert result.losses_by_term["extra_term"] == pytest.approx(lost, rel=0.03)


def test_a_band_whose_edges_no_cells_can_place_is_refused():
    with pytest.raises(pp.ConvergenceError, match="mean of the source between its faces"):
        pp.solve_fokker_planck(
            STEADY, 400, extra_term=lambda p, time: 5.0 * (abs(p.mesh.x.value - 700) < 0.1)
        )


def test_the_first_solves_may_come_from_several_threads():
    program = """
import sys, warnings
from concurrent.futures import ThreadPoolExecutor
import pokerphysics as pp
t, before = pp.Tournament(100, 20, pp.LevelBlinds([1], 1), all_in_rate=0), list(sys.argv)
def solve(rate):
    term = lambda density, time: -rate * density
    return pp.solve_fokker_planck(t, 10, extra_term=term, tol=1e-2).players_left[0]
with ThreadPoolExecutor(3) as pool:
    together = list(pool.map(solve, [0.01, 0.02, 0.03]))
assert together == list(map(solve, [0.01, 0.02, 0.03]))
assert type(sys.argv) is list and sys.argv == before
warnings.warn("the host's own")
"""
    command = [sys.executable, "-c", program, "--cache-dir=x"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "the host's own" in done.stderr) == (0, True), done.stderr


def test_fipys_coupled_equations_take_groups_and_any_encounter():
    raid = pp.Encounter(0.02, [(0.7, lambda x, y: y / 2), (0.3, lambda x, y: -x)], who="a")
    groups = [pp.Group("a", 0.3, 0.6), pp.Group("b", 0.7)]
    terms = [raid, pp.Rebuy(0.5, 100, who="b"), pp.Drift(0.1, who="b")]
    tournament = replace(STEADY, all_in_rate=0.02, terms=terms, groups=groups)

    def left(steps):
        model = pp.solvers.fipy_model(tournament, 1200, 600)
        for _ in range(steps):
            for group in model.groups.values():
                group.density.updateOld()
            model.equation.solve(dt=40 / steps, solver=model.solver)
        return np.array([model.groups["a"].players_left, model.players_left])

    exact = pp.solve_fokker_planck(tournament, 40, tol=1e-3)
    expected = [exact.groups["a"].players_left[0], exact.players_left[0]]
    assert 2 * left(16) - left(8) == pytest.approx(expected, rel=2e-3)
    with pytest.raises(pp.InputError, match="sigma above 0"):
        pp.solvers.fipy_model(replace(tournament, sigma=0))
