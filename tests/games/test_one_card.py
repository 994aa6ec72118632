import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics.games import _one_card

DECKS = st.sampled_from(["standard", "distinct", "independent"])
BETS = st.one_of(
    st.fractions(F(1, 10), 12, max_denominator=10), st.fractions(F(1, 1000), 10_000)
).filter(lambda bet: bet.denominator < 10**40)
ADVICE = "2, 3:1/2, Q+"


@pytest.mark.parametrize(
    ("deck", "bet", "value", "bets", "calls"),
    [
        ("distinct", 1, "23/234", "1 1/3 0 0 0 0 0 0 0 1 1 1 1", "0 0 0 0 0 1/3 1 1 1 1 1 1 1"),
        ("distinct", 2, "17/156", "1 1/2 0 0 0 0 0 0 0 0 1 1 1", "0 0 0 0 0 0 0 1/2 1 1 1 1 1"),
        ("standard", 1, "196/1989", "1 1/3 0 0 0 0 0 0 0 1 1 1 1", "0 0 0 0 0 7/12 1 1 1 1 1 1 1"),
        ("standard", 2, "145/1326", "1 1/2 0 0 0 0 0 0 0 0 1 1 1", "0 0 0 0 0 0 0 11/16 1 1 1 1 1"),
        ("independent", 2, "37/338", "1 1/2 0 0 0 0 0 0 0 0 1 1 1", "0 0 0 0 0 0 0 3/4 1 1 1 1 1"),
    ],
)
def test_thirteen_ranks(deck, bet, value, bets, calls):
    solution = pp.one_card(bet=bet, deck=deck)
    assert solution.value == F(value)
    assert " ".join(map(str, solution.bets)) == bets
    assert " ".join(map(str, solution.calls)) == calls


@given(bet=BETS, ranks=st.integers(2, 16), deck=DECKS)
def test_no_best_response_gains_anything(slow_one_card, bet, ranks, deck):
    solution = pp.one_card(bet, ranks=ranks, deck=deck)
    game = slow_one_card(bet, ranks, deck)
    assert game.best_for_bettor(solution.calls) == solution.value
    assert game.best_for_caller(solution.bets) == solution.value
    for number in (solution.value, solution.exploitability, *solution.bets, *solution.calls):
        assert type(number) is F
        assert 0 <= number <= 1
    assert list(solution.calls) == sorted(solution.calls)
    assert solution.bets[-1] == solution.calls[-1] == 1


@given(bet=BETS, ranks=st.integers(2, 9), deck=DECKS, start=st.integers(-1, 12))
def test_exact_steps_recover_from_any_floating_point_start(bet, ranks, deck, start):
    game = _one_card._game(bet, ranks, deck)
    bets, calls = _one_card._exact_equilibrium(game, start)
    assert game.exploitability(bets, calls) == 0
    assert tuple(calls) == pp.one_card(bet, ranks=ranks, deck=deck).calls


def test_a_deck_larger_than_the_linear_program_is_still_exact():
    solution = pp.one_card("1/2", ranks=5400, deck="independent")
    assert solution.value == pp.von_neumann("1/2").value
    assert sum(solution.bets[:2700]) / 5400 == pp.von_neumann("1/2").bluff_below


@pytest.mark.parametrize("bet", ["0.001", 2, 10_000])
def test_a_large_deck_starts_beside_its_lowest_calling_rank(bet):
    lowest = np.flatnonzero(pp.one_card(bet, ranks=3001).calls)[0]
    assert abs(3001 * _one_card._folded_share(F(bet), 3001, "standard") - lowest) < 2


def test_the_plot_has_one_step_for_each_run_of_ranks():
    heights, edges, _ = pp.plots.one_card_strategy(pp.one_card(2))[0].patches[0].get_data()
    assert (heights.tolist(), edges.tolist()) == ([1, 0.5, 0, 1], [0.5, 1.5, 2.5, 10.5, 13.5])


def test_value_converges_to_von_neumanns_at_second_order():
    errors = [abs(pp.one_card(2, ranks=n).value - F(1, 9)) for n in (100, 1000)]
    assert errors[1] < 1e-7
    assert np.log10(float(errors[0] / errors[1])) == pytest.approx(2, abs=0.1)


@given(data=st.data(), bet=BETS, deck=DECKS)
def test_grade_matches_the_slow_game(slow_one_card, data, bet, deck):
    strategy = st.lists(st.fractions(0, 1, max_denominator=6), min_size=5, max_size=5)
    bets, calls = data.draw(strategy), data.draw(strategy)
    solution, game = pp.one_card(bet, ranks=5, deck=deck), slow_one_card(bet, 5, deck)
    grade = solution.grade(bets=bets, calls=calls)
    assert grade.value == game.value(bets, calls)
    assert game.value(bets, grade.counter_calls) == game.best_for_caller(bets)
    assert game.value(grade.counter_bets, calls) == game.best_for_bettor(calls)
    assert grade.bettor_exploitability == solution.value - game.best_for_caller(bets)
    assert grade.caller_exploitability == game.best_for_bettor(calls) - solution.value


def test_the_thirteen_card_advice_is_optimal_if_most_of_the_time_means_eleven_in_sixteen():
    solution = pp.one_card(bet=2)
    assert solution.grade(bets=ADVICE).bettor_exploitability == 0
    assert solution.grade(calls="9:11/16, T+").caller_exploitability == 0
    assert solution.grade(calls="9:3/4, T+").caller_exploitability == F(1, 1326)


def test_every_way_to_write_a_strategy_means_the_same():
    solution = pp.one_card(bet=1)
    listed = [1, 0.5, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
    forms = [
        "2,3:.5,T+",
        "2,3:50%,T+",
        "a - 10, 3 : 1/2, 2,",
        {"2": 1, 3: "1/2", "T+": 1},
        np.array(listed),
    ]
    assert {solution.grade(bets=form) for form in forms} == {solution.grade(bets=listed)}
    assert solution.grade(bets="").value == 0


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("2,X", "cannot read 'X'"),
        ("2 3", "cannot read '2 3'"),
        ("Q+,K", "rank K twice"),
        ("3:2", "probability of 3"),
        ("3:", "probability of 3"),
        ([1, 0], "13 probabilities"),
        ([float("nan")] * 13, "each of bets"),
        (0.5, "must be text"),
    ],
)
def test_a_bad_strategy_is_refused(strategy, message):
    with pytest.raises(pp.InputError, match=message):
        pp.one_card().grade(bets=strategy)


@pytest.mark.parametrize(
    "arguments", [{"bet": 0}, {"bet": 1e9}, {"ranks": 1}, {"ranks": 10**9}, {"deck": "tarot"}]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(pp.InputError, match=next(iter(arguments))):
        pp.one_card(**arguments)


def test_a_solution_can_be_pickled():
    solution = pp.one_card()
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_the_square_of_payoffs_averages_to_the_value():
    game = pp.one_card(2, deck="independent")
    square, _, _ = pp.plots.one_card_game(game)
    payoffs = square.images[0].get_array()
    assert payoffs.mean() == pytest.approx(float(game.value))
    assert (payoffs[-1, 0], payoffs[0, -1]) == (-3, 1)  # a two bluffs into an ace, or folds to one
