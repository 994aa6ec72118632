"""Optimal play for prizes, against stored values, exact cases, particles and the other solvers."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics import formulas

FIELD = pp.Tournament(
    1000, 20, pp.ExponentialBlinds(1, 100), sigma=1, all_in_rate=0, terms=[pp.ShoveOrFold(0.1)]
)
LADDER = np.arange(1, 151) ** -0.8
LADDER *= 1000 / LADDER.sum()


@pytest.fixture(scope="module")
def ladder():
    return pp.solve_equilibrium(FIELD, LADDER)


def test_a_ladder_agrees_with_values_stored_from_a_separate_lattice_program(ladder):
    times = ladder.evolution.time_at([300, 165, 150, 100])
    assert times == pytest.approx([160.7, 222.9, 233.8, 273.5], abs=0.2)
    stacks = FIELD.blind_at(times[1]) * np.array([3, 12, 40])
    assert ladder.value(stacks, times[1]) == pytest.approx([2.063, 5.986, 13.03], rel=3e-3)
    assert ladder.exploitability < 1e-3


def test_the_values_of_the_field_add_up_to_the_prizes_that_are_left(ladder):
    assert ladder.value(20, 0) == pytest.approx(1, rel=1e-3)
    row = np.flatnonzero(ladder.evolution.times == 200)[0]
    stacks = ladder.evolution.quantile((np.arange(2000) + 0.5) / 2000)[row]
    total = ladder.value(stacks, 200).mean() * ladder.evolution.players_left[row]
    assert total == pytest.approx(1000, rel=2e-3)


def test_no_chips_are_worth_the_prize_for_the_place(ladder):
    times = ladder.evolution.time_at([150.5, 149.5, 20.5])
    assert ladder.value(0, times).tolist() == [0, LADDER[149], LADDER[20]]


def test_the_play_is_the_equilibrium_of_the_values(ladder):
    x, y, ante = 100, 30, FIELD.blind_at(220)
    u = ladder.value([x - y, x - ante, x + ante, 0, y - ante, 2 * y, y], 220)
    folds, equity = (u[1] - u[0]) / (u[2] - u[0]), (u[4] - u[3]) / (u[5] - u[3])
    assert ladder.call(y, x, 220) == pytest.approx(1 - max(folds, equity), abs=1e-4)
    assert ladder.push(x, y, 220) == pytest.approx((1 - folds) / (1 - equity), abs=1e-4)
    assert ladder.bubble_factor(y, x, 220) == pytest.approx(u[6] / (u[5] - u[6]), rel=1e-3)
    assert ladder.push(x, ante / 2, 220) == ladder.call(ante / 2, x, 220) == 1


def test_on_the_bubble_a_long_stack_pushes_a_shorter_one_around(ladder):
    time = ladder.evolution.time_at(152)
    pushes = ladder.push([[100], [300]], [100, 300], time)
    assert pushes[1, 0] > 1.3 * pushes[0, 1]
    assert ladder.bubble_factor(100, 300, time) > 1.3 > ladder.bubble_factor(300, 100, time) > 1


def test_particles_play_the_returned_strategy(ladder):
    time = float(ladder.evolution.time_at(150))
    run = pp.simulate_particles(ladder.played, time, runs=50, step=0.05)
    left = run.players_left
    assert abs(left.value[0] - 150) < 4 * left.error[0] + 0.5  # for chips it is 144.5


def test_tools_that_need_constant_rules_refuse_the_play(ladder):
    with pytest.raises(pp.InputError, match="played for prizes"):
        pp.solve_scaling(tournament=ladder.played)
    with pytest.raises(pp.InputError, match="played for prizes"):
        pp.symbolic.derive_model(ladder.played)


def test_a_result_pickles(ladder):
    copy = pickle.loads(pickle.dumps(ladder))
    assert copy.push(100, 30, 220) == ladder.push(100, 30, 220)
    assert copy.evolution.time_at(150) == ladder.evolution.time_at(150)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (lambda q: q.value(-1, 0), "stack must be at least 0"),
        (lambda q: q.push(10, 0, 0), "other must be above 0"),
        (lambda q: q.value(1e6, 0), "20,000 chips in play"),
        (lambda q: q.value(10, -1), "time must be"),
        (lambda q: q.value(2000, 600), "too few players"),
        (lambda q: q.value(8000, 300), "no one stack changes it"),
        (lambda q: q.call([1, 2], [1, 2, 3], 0), "shapes do not fit"),
    ],
)
def test_questions_beyond_the_model_are_refused(ladder, question, cause):
    with pytest.raises(pp.InputError, match=cause):
        question(ladder)


def test_a_winner_who_takes_all_leaves_the_play_for_chips():
    """Where both start as often, the chance of winning is the share of the chips."""
    terms = [pp.ShoveOrFold(lambda x, y: 0.4 * x * y / (x + y) ** 2, ante=2), pp.Duel(0.01)]
    field = replace(FIELD, players=20, blinds=pp.LevelBlinds(2.0 ** np.arange(9), 40), terms=terms)
    found, stacks = pp.solve_equilibrium(field, [400]), np.array([5.0, 20, 150])
    assert found.value(stacks, [[0], [45]]) == pytest.approx(np.tile(stacks, (2, 1)), rel=1e-9)
    folds, calls = formulas.shove_or_fold_for_chips(stacks / 2, 2)
    assert found.push(stacks, 200, 45) == pytest.approx(1 - folds)
    assert found.call(stacks, 200, 45) == pytest.approx(1 - calls)
    for_chips = pp.solve_fokker_planck(field, found.evolution.times[:3], tol=1e-3)
    assert found.evolution.players_left[:3] == pytest.approx(for_chips.players_left, rel=1e-3)


def test_a_satellite_with_late_entry_converges_and_agrees_with_the_backward_solver():
    field = replace(FIELD, players=150, terms=[*FIELD.terms, pp.LateEntry(50, until=20)])
    found = pp.solve_equilibrium(field, np.ones(60))
    bubble = found.evolution.time_at(60)
    assert bubble > 170  # 160 for chips
    assert found.value(100, bubble + 1) == pytest.approx(1)
    assert found.call(60, 100, bubble - 1) < 0.01 < 0.99 < found.push(100, 60, bubble - 1)
    prospects = pp.solve_backward(found.played, tol=1e-2)
    assert found.value([10, 20], 0) == pytest.approx(
        prospects.chance_of_top(60, [10, 20]), rel=0.01
    )


@pytest.mark.parametrize(
    ("changes", "payouts", "cause"),
    [
        ({"terms": [pp.Duel(0.01)]}, LADDER, "add a term such as ShoveOrFold"),
        ({"groups": [pp.Group("all", 1)]}, LADDER, "no groups"),
        ({"sigma": 0}, LADDER, "sigma=0"),
        ({"terms": [*FIELD.terms, pp.Rebuy(0.5, until=9)]}, LADDER, "Rebuy costs nothing"),
        ({"players": 9}, [1], "field to be large"),
        ({"players": 100}, LADDER, "number of prizes"),
        ({}, [0, 0], "number of prizes"),
        ({}, [3, 1, 2], "place 3 pays more than place 2"),
        ({}, np.ones(1000), "every place pays the same"),
    ],
)
def test_what_has_no_equilibrium_here_is_refused(changes, payouts, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.solve_equilibrium(replace(FIELD, **changes), payouts)
