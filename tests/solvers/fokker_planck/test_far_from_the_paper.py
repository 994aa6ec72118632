"""Models that a solver tuned to the paper's would get wrong without a word."""

import numpy as np
import pytest
from scipy.special import erf

import pokerphysics as pp
from benchmarks import sweep_models
from benchmarks.baselines import lattice

BLINDS = pp.ExponentialBlinds(1, 400)


def walk(sigma, function):
    return pp.Tournament(
        4000, 50, BLINDS, sigma=sigma, all_in_rate=0, terms=[pp.SmallPots(function)]
    )


@pytest.mark.parametrize(
    ("sigma", "knee", "tol", "left"), [(0.3, 2, 1e-4, 1863.99), (0.2, 3, 1e-3, 2192.80)]
)
def test_a_sigma_that_is_small_at_the_wall(sigma, knee, tol, left):
    result = pp.solve_fokker_planck(walk(sigma, lambda x: x / (knee + x / 3)), 400, tol=tol)
    assert result.players_left[0] == pytest.approx(left, rel=tol)


def test_a_brief_change_is_not_stepped_over(method):
    def rate(time, depth):
        return 0.05 if 1000 <= time < 1010 else 0.001

    tournament = pp.Tournament(
        10_000, 100, pp.ExponentialBlinds(1, 2000), sigma=1, all_in_rate=rate
    )
    result = pp.solve_fokker_planck(tournament, [1000, 1010, 6000], method=method)
    assert result.players_left[1] == pytest.approx(6246, abs=1)


def test_a_late_start_looks_at_the_field_that_has_played_until_then():
    prospects = pp.solve_backward(pp.Tournament(5000, 50, BLINDS, sigma=1.5), start=800)
    assert prospects.chance_of_top(500, stack=50) == pytest.approx(0.203, abs=1e-3)


def test_a_large_share_of_the_chips_is_sent_to_finishing_places():
    prospects = pp.solve_backward(pp.Tournament(1000, 50, BLINDS, sigma=1.5), tol=1e-3)
    with pytest.raises(pp.InputError, match="finishing_places"):
        prospects.chance_of_top(1, np.array([0.25, 0.5]) * 50_000)


@pytest.mark.parametrize("seed", [108, 1, 2, 3, 4, 5])
def test_a_random_model_of_each_kind_against_an_independent_solver(seed):
    tournament, deal, reference = sweep_models.case(seed)
    exact = 0.641618 if seed == 5 else reference()  # that one's lattice takes seconds
    assert abs(sweep_models.forward(tournament, deal, exact)) < 1


def test_waves_that_are_shorter_than_the_cells_are_averaged():
    """The reference is `benchmarks.baselines.walk`, on nodes that follow the waves."""
    result = pp.solve_fokker_planck(walk(1, lambda x: 2 + 2 * np.sin(x * x)), 400)
    assert (result.players_left[0], result.tol) == (pytest.approx(2463.6, rel=1e-4), 1e-4)


def test_half_stakes_with_no_small_pots_state_their_error():
    """Nobody can go out, but a mesh loses the shortest stacks."""
    terms = [pp.Duel(0.02, stake=0.5)]
    result = pp.solve_fokker_planck(pp.Tournament(1000, 50, BLINDS, 10, 0, 0, terms), 400, tol=2e-3)
    assert result.players_left[0] == pytest.approx(1000, rel=2e-3)


@pytest.mark.parametrize("start", [0, 777.3, 3999])
def test_a_change_of_one_deal_is_seen_wherever_it_falls(method, start):
    def sigma(time, depth):
        return 30 if start <= time < start + 1 else 1

    tournament = pp.Tournament(1000, 30, lambda time: 1.0, sigma=sigma, all_in_rate=0)
    left = pp.solve_fokker_planck(tournament, 4000, method=method).players_left
    assert left == pytest.approx(1000 * erf(30 / np.sqrt(2 * 4899)), rel=1e-4)


def test_thousands_of_tiny_rises_meet_the_tolerance():
    tournament = pp.Tournament(1000, 30, lambda time: 1.0003 ** (time // 1), 10, 1, 0)
    left = pp.solve_fokker_planck(tournament, 2000).players_left
    spread = np.sqrt(2 * np.sum(1.0003 ** (2 * np.arange(2000))))
    assert left == pytest.approx(1000 * erf(30 / spread), rel=1e-4)


def test_a_rate_in_a_band_narrower_than_the_cells_against_a_plain_lattice():
    def band(m):
        return np.where((m > 10) & (m < 10.5), 0.5, 0)

    blinds = pp.ExponentialBlinds(1, 50)
    tournament = pp.Tournament(1000, 12, blinds, sigma=1.5, all_in_rate=0, terms=[pp.Duel(band)])
    duel = (0, 0, lambda x, y: band(np.minimum(x, y)) / 2, lattice.duel(0, 0, 1)[3])
    exact = lattice.extrapolated(12, 50, 1.5, [1000], [duel], [20], h=0.5, reach=80, dt=0.5)
    left = pp.solve_fokker_planck(tournament, 20).players_left
    assert left == pytest.approx(exact[0], rel=3e-4)


def test_the_backward_equation_states_its_error():
    prospects = pp.solve_backward(walk(0.3, lambda x: x / (2 + x / 3)), tol=1e-3)
    assert abs(4000 * prospects.survival(400) / 1863.99 - 1) < 1e-3
    assert 0 < prospects.error_estimate < 1e-3


def test_three_players_are_sent_to_finishing_places():
    prospects = pp.solve_backward(pp.Tournament(3, 50, BLINDS), [400, 100, 100], tol=1e-2)
    for question in (
        lambda: prospects.value(400, [50, 30, 20]),
        lambda: prospects.survival(900, 400),
        lambda: prospects.lifetime(100),
    ):
        with pytest.raises(pp.InputError, match="finishing_places"):
            question()


def test_the_backward_equation_shows_its_progress():
    fractions = []
    prospects = pp.solve_backward(
        pp.Tournament(500, 50, BLINDS), tol=1e-2, progress=fractions.append
    )
    fractions.clear()
    prospects.chance_of_top(50)
    assert fractions == sorted(fractions)
    assert (len(fractions) > 2, fractions[-1]) == (True, 1)


def test_the_density_jumps_where_sigma_steps():
    """Below the entrants the flux is steady, so σ²P is a straight line through zero."""
    steps = [pp.SmallPots(lambda x: np.where(x < 4.3, 3, 0)), pp.Rebuy(1, until=1e4)]
    tournament = pp.Tournament(1000, 10, pp.LevelBlinds([1], 1), 10, 1, 0, steps)
    x = np.linspace(0, 8, 161)
    shares = pp.solve_fokker_planck(tournament, 3000).cdf(x)[0]
    exact = np.minimum(x, 4.3) ** 2 / 10 + np.maximum(x**2 - 4.3**2, 0)
    assert shares / shares[-1] == pytest.approx(exact / exact[-1], abs=2e-3)


def test_a_rule_for_a_thin_band_of_ratios_agrees_with_the_particles():
    """100 runs of `simulate_particles` left 424.3 ± 1 players. Without the rule 544 are left."""
    rule = pp.Encounter(
        lambda x, y: 1.0 * (abs(x / y - 1.51) < 0.01),
        [(0.5, np.minimum), (0.5, lambda x, y: -np.minimum(x, y))],
    )
    field = pp.Tournament(1000, 20, pp.ExponentialBlinds(1, 100), 10, 1.5, 0, [rule])
    assert pp.solve_fokker_planck(field, 100, tol=1e-2).players_left == pytest.approx(424.3, 1e-2)
