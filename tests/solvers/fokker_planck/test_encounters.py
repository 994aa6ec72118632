"""Any rule between two players, against a lattice prototype's values and the paper's fast paths."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

import pokerphysics as pp
from pokerphysics.solvers._finite_volume import resolution

TIMES = [50, 100, 200]


def model(*terms, **changes):
    plain = pp.Tournament(1000, 20, pp.ExponentialBlinds(1, 100), sigma=1.5, all_in_rate=0)
    return replace(plain, terms=terms, **changes)


def shorter(share):
    return lambda x, y: share * np.minimum(x, y)


def edge(x, y):
    return 0.5 + 0.1 * (x - y) / (x + y)


ALL_IN = pp.Encounter(0.01, [(0.5, shorter(1)), (0.5, shorter(-1))])
BULLY = pp.Encounter(
    lambda x, y: 0.02 * x / (x + y),
    [(edge, np.minimum), (lambda x, y: 1 - edge(x, y), shorter(-1))],
)
THREE_SIZES = pp.Encounter(0.03, [(0.2, shorter(1)), (0.3, shorter(-0.5)), (0.5, shorter(-0.25))])


@pytest.mark.parametrize(
    ("tournament", "left"),
    [
        (model(ALL_IN), [636.463, 358.047, 119.919]),
        (model(BULLY), [629.771, 350.492, 115.6606]),
        (model(THREE_SIZES), [667.989, 380.883, 130.1587]),
        (model(pp.ShoveOrFold(0.1), sigma=1), [830.104, 539.339, 202.385]),
    ],
)
def test_the_values_of_a_lattice_prototype(tournament, left):
    result = pp.solve_fokker_planck(tournament, TIMES)
    assert result.players_left == pytest.approx(left, rel=1e-4)
    assert result.chip_error < 1e-10


@pytest.mark.parametrize(
    "blinds", [pp.ExponentialBlinds(1, 100), pp.LevelBlinds([1, 2, 3, 5], 40), lambda t: 1 + t / 40]
)
def test_each_fast_path_gives_the_answer_of_the_table(blinds, method):
    extras = pp.Rebuy(0.5, until=60), pp.LateEntry(200, until=90)
    general = pp.solve_fokker_planck(model(ALL_IN, *extras, blinds=blinds), TIMES)
    fast = pp.solve_fokker_planck(
        model(pp.Duel(0.02), *extras, blinds=blinds), TIMES, method=method
    )
    assert general.players_left == pytest.approx(fast.players_left, rel=1e-4)
    assert general.lost_to_all_ins == pytest.approx(fast.lost_to_all_ins, rel=2e-4)
    assert general.quantile([0.1, 0.9]) == pytest.approx(fast.quantile([0.1, 0.9]), rel=1e-3)


def test_frequent_antes_are_small_pots():
    """Bets of a twentieth of a blind, 200 times a deal, are stiff, and shorter than a cell."""

    def ante(sign):
        return lambda x, y: sign * np.minimum(0.05, np.minimum(x, y))

    antes = pp.Encounter(200, [(0.5, ante(1)), (0.5, ante(-1))])
    result = pp.solve_fokker_planck(model(antes, sigma=1), TIMES, tol=1e-3)
    walk = pp.solve_fokker_planck(model(sigma=2**0.5), TIMES, method="spectral")
    assert result.players_left == pytest.approx(walk.players_left, rel=2e-3)
    assert len(result._trajectory.steps) < 200


@settings(max_examples=4)
@given(st.floats(0.05, 1), st.floats(0, 1), st.floats(2, 30))
def test_an_unfair_rule_keeps_the_chips_and_accounts_for_the_players(share, chance, cap):
    outcomes = [(chance, lambda x, y: np.minimum(y, cap)), (1 - chance, lambda x, y: -share * x)]
    result = pp.solve_fokker_planck(model(pp.Encounter(0.01, outcomes)), 100, tol=1e-2)
    assert result.players_left * result.mean_stack == pytest.approx(20_000, rel=1e-10)
    assert result.players_left + sum(result.losses_by_term.values()) == pytest.approx(1000)


def test_a_kind_of_ones_own_is_solved_as_its_parts_and_reported_under_its_name():
    class Maniacs(pp.terms.Term):
        def parts(self):
            return [pp.Duel(0.05), pp.SmallPots(1.0)]

    own, parts = (
        pp.solve_fokker_planck(model(*terms), 100) for terms in ([Maniacs()], Maniacs().parts())
    )
    assert own.players_left == parts.players_left
    lost = parts.losses_by_term
    assert own.losses_by_term["Maniacs"] == pytest.approx(lost["Duel"] + lost["SmallPots"])


@pytest.mark.parametrize("solve", [pp.solve_fokker_planck, pp.solve_backward])
@pytest.mark.parametrize(
    ("outcomes", "cause"),
    [([(0.9, np.minimum)], "chances of mine"), ([(1, 3)], "of mine has a gain")],
)
def test_an_impossible_rule_is_refused_with_both_stacks(solve, outcomes, cause):
    with pytest.raises(pp.InputError, match=f"{cause}.* blinds starts it with one of"):
        solve(model(pp.Encounter(0.01, outcomes, name="mine")))


def test_the_backward_equation_of_an_unfair_rule_adds_up_to_the_field():
    stacks = np.repeat([4.0, 15, 41], 300)
    left = pp.solve_fokker_planck(model(BULLY), 100, stacks=stacks).players_left[0]
    chances = pp.solve_backward(model(BULLY), stacks, tol=1e-3).survival(100, stacks)
    assert chances.sum() == pytest.approx(left, rel=1e-3)


@pytest.mark.parametrize("first", [model(), model(BULLY), model(sigma=0, all_in_rate=0.02)])
def test_a_stage_starts_from_the_end_of_another(first):
    whole = pp.solve_fokker_planck(first, [30, 100])
    early = pp.solve_fokker_planck(first, [10, 30])
    for start, rest in ((None, early), (30, whole)):
        later = pp.solve_fokker_planck(first, [30, 100], stacks=rest, start=start)
        assert later.players_left == pytest.approx(whole.players_left, rel=2e-4)
        assert later.players_left * later.mean_stack == pytest.approx(20_000, rel=1e-10)


def test_a_stage_may_change_the_rules():
    switch = model(all_in_rate=lambda time, depth: 0.05 * (time >= 40))
    early = pp.solve_fokker_planck(model(), 10, method="spectral")
    later = pp.solve_fokker_planck(model(all_in_rate=0.05), 90, stacks=early, start=40)
    whole = pp.solve_fokker_planck(switch, 90, method="spectral")
    assert later.players_left == pytest.approx(whole.players_left, rel=1e-4)
    with pytest.raises(pp.InputError, match="has ended"):
        pp.solve_fokker_planck(model(), stacks=early, start=1e4)


@pytest.mark.parametrize("terms", [[pp.Duel(0.02)], [ALL_IN]])
def test_with_all_ins_alone_stacks_stay_multiples_of_the_start(terms):
    result = pp.solve_fokker_planck(model(*terms, sigma=0), [50, 200, 600])
    assert result.players_left == pytest.approx([657.8115, 254.28514, 30.242159], rel=1e-4)
    assert result.lost_to_all_ins == pytest.approx(1000 - result.players_left)
    assert (result.quantile([0.1, 0.5, 0.99]) % 20 == 0).all()
    assert result.cdf(39)[0] == result.cdf(20)[0] > 0.5


def test_ties_among_given_stacks_against_the_equations_on_whole_multiples():
    i, j = np.meshgrid(np.arange(1, 80), np.arange(1, 80), indexing="ij")
    m, chance = np.minimum(i, j), edge(i, j)

    def rate(_, n):
        pairs = (0.02 * i / (i + j) * np.outer(n, n) / n.sum()).ravel()
        moves = (
            (i + m, chance),
            (j - m, chance),
            (i - m, 1 - chance),
            (j + m, 1 - chance),
            (i, -1),
            (j, -1),
        )
        return sum(np.bincount(to.ravel(), pairs * np.ravel(c), 160) for to, c in moves)[1:80]

    start = np.bincount([1, 2], [300, 200], 79)
    exact = solve_ivp(rate, (0, 100), start, rtol=1e-8, atol=1e-8).y[:, -1].sum()
    tournament, stacks = model(BULLY, sigma=0), np.repeat([15, 22.5], [300, 200])
    assert pp.solve_fokker_planck(tournament, 100, stacks=stacks).players_left == pytest.approx(
        exact, rel=1e-4
    )
    prospects = pp.solve_backward(tournament, stacks, tol=1e-2)
    assert prospects.survival(100, stacks).sum() == pytest.approx(exact, rel=1e-2)
    with pytest.raises(pp.InputError, match=r"multiple of 7\.5 chips"):
        prospects.survival(100, 16)


def test_ties_that_no_mesh_can_keep_are_refused():
    odd = pp.Encounter(0.02, [(0.5, shorter(1)), (0.5, shorter(-0.3))])
    with pytest.raises(pp.ConvergenceError, match=r"ties.*sigma above 0"):
        pp.solve_fokker_planck(model(odd, sigma=0), 100)
    with pytest.raises(pp.InputError, match='sigma=0 needs method="fipy"'):
        pp.solve_fokker_planck(model(pp.Duel(0.02), sigma=0), 100, method="spectral")


PUSHES = pp.Encounter(
    lambda x, y: np.where(x < 10, 0.03, 0.003), [(0.5, shorter(1)), (0.5, shorter(-1))]
)


def test_tables_blended_under_a_function_s_blinds_agree_with_one_held_in_blinds():
    both = [model(PUSHES, blinds=b) for b in (model().blinds, lambda t: np.exp(t / 100))]
    held, blended = (pp.solve_fokker_planck(each, 100, tol=1e-3) for each in both)
    assert blended.players_left == pytest.approx(held.players_left, 3e-4)
    assert blended.chip_error < 1e-10
    held, blended = (pp.solve_backward(each, tol=1e-2) for each in both)
    assert blended.survival(100, [8, 30]) == pytest.approx(held.survival(100, [8, 30]), held.tol)


def test_cells_that_rise_with_the_levels_agree_with_a_table_for_each(monkeypatch):
    levels = model(PUSHES, blinds=pp.LevelBlinds([1, 1.5, 2, 2, 3, 2.5, 5, 8], 25))
    risen = pp.solve_fokker_planck(levels, TIMES)
    monkeypatch.setattr(resolution, "_SPREAD_OUT", np.inf)
    fixed = pp.solve_fokker_planck(levels, TIMES)
    assert 0 < abs(risen.players_left / fixed.players_left - 1).max() < 1e-4
