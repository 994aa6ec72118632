import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerphysics import ConvergenceError, InputError, Range, games, push_fold
from pokerphysics.games._push_fold import logit_path, solve
from pokerphysics.holdem._cards import HAND_NAMES, HAND_SIZES
from pokerphysics.holdem._matchups import matchups

DEALT = HAND_SIZES / 1326
STACK = st.one_of(st.integers(1, 30), st.integers(1, 400)).map(lambda tenths: tenths / 10)


def strategy_of(s):
    return np.array([hands.grid().ravel() for hands in (s.push, *s.calls)])


def harville(stacks, payouts):
    """ICM by listing every order of finishing."""
    values = np.zeros(len(stacks))
    for order in map(list, itertools.permutations(range(len(stacks)))):
        chips = np.array(stacks, dtype=float)[order]
        values[order] += np.prod(chips[:-1] / chips[::-1].cumsum()[:0:-1]) * np.array(payouts)
    return values


def test_ten_big_blinds_give_the_published_shares():
    """The chart's shares, 58.4% and 37.3%, to within a part of each player's one mixed hand."""
    s = push_fold([10, 10])
    assert s.push.percent() == pytest.approx(58.4, abs=0.15)
    assert s.calls[0].percent() == pytest.approx(37.3, abs=0.15)
    assert round((s.push | "43s").percent(), 1) == 58.4
    assert round((s.calls[0] - "Q6s").percent(), 1) == 37.3


@pytest.mark.parametrize("depth", [1.2, 2, 3.7, 6, 10, 14.5, 25, 200, 997])
def test_heads_up_neither_player_can_do_better(depth):
    s = push_fold([depth + 3, depth])
    (x, y), (wins, ties, losses) = strategy_of(s), matchups() * DEALT[:, None]
    deals, showdown = wins + ties + losses, depth * (wins - losses)
    shove, call = showdown @ y + deals @ (1 - y), -x @ showdown
    upper = np.maximum(shove, -0.5 * DEALT).sum()
    lower = -np.maximum(call, -x @ deals).sum() - 0.5 * DEALT @ (1 - x)
    assert [lower, upper] == pytest.approx([s.value, s.value], abs=1e-10)
    assert s.exploitability < 1e-10
    assert s.gains[0].ravel() == pytest.approx(shove / DEALT + 0.5, abs=1e-9)
    assert s.gains[1].ravel() == pytest.approx(call / (x @ deals) + 1, abs=1e-6)


def test_the_logit_path_ends_where_the_linear_program_does(monkeypatch):
    exact = push_fold([7, 11], ante=0.1)
    monkeypatch.setattr(solve, "minimax", logit_path.logit_limit)
    path = push_fold([7, 11], ante=0.1)
    assert strategy_of(path) == pytest.approx(strategy_of(exact), abs=1e-3)
    assert path.value == pytest.approx(exact.value, abs=1e-7)


@pytest.mark.parametrize("payouts", [(65, 35, 0), (1, 1, 0)])
@pytest.mark.parametrize(("stacks", "spot"), [([8, 12, 5], "folded"), ([12, 5], "others")])
def test_the_blinds_play_exactly_for_prizes(stacks, spot, payouts):
    """A stack of 7.9 has folded here, or sits at another table. The ends are worked by hand."""
    s = push_fold(stacks, 0.1, payouts, **{spot: 1 if spot == "folded" else [7.9]})
    ante = 0.1 * (spot == "folded")
    folded, stolen, *showdowns = (
        harville((7.9, small, 17 + ante - small), payouts)[1:]
        for small in (11.4, 13.1 + ante, 17 + ante, 12 + ante / 2, 7)
    )
    (x, y), deals = strategy_of(s), matchups() * DEALT[:, None]
    at_stake = np.einsum("op,ohg->phg", np.array(showdowns) - stolen, deals)
    shove, call = at_stake[0] @ y / DEALT + stolen[0] - folded[0], x @ at_stake[1]
    gains = np.array([shove, call / (x @ deals.sum(axis=0))])
    assert s.gains.reshape(2, -1) == pytest.approx(gains, abs=1e-6)
    assert ((strategy_of(s) - 0.5) * gains).min() > -1e-4 * sum(payouts)
    assert s.exploitability < 1e-5 * sum(payouts)
    assert s.players_left == 3


def test_bubble_factors():
    s = push_fold([8, 12, 5], payouts=[65, 35], folded=1)
    now, won, lost = (harville((8, 17 - x, x), (65, 35, 0))[2] for x in (5, 10, 0))
    assert s.bubble_factors == pytest.approx([(now - lost) / (won - now)])
    assert push_fold([12, 5]).bubble_factors == (1,)
    safe = push_fold([1, 900], payouts=[1] * 150, others=[2] * 200)
    assert safe.bubble_factors == (np.inf,)


def test_the_rest_of_the_field_makes_the_bubble():
    ladder = np.linspace(10, 2, 30)
    far, near, paid = (push_fold([10, 10], 0, ladder, others=[10] * n) for n in (200, 29, 20))
    assert near.calls[0].percent() < paid.calls[0].percent() < far.calls[0].percent()
    assert (far.players_left, len(paid.payouts)) == (202, 22)


def test_prizes_in_proportion_to_chips_change_only_the_unit():
    chips, prizes = push_fold([9, 6]), push_fold([9, 6], payouts=[70, 30, 0])
    assert strategy_of(prizes) == pytest.approx(strategy_of(chips))
    assert prizes.gains == pytest.approx(chips.gains * 40 / 15)


def test_a_path_that_stops_short_is_refused(monkeypatch):
    monkeypatch.setattr(logit_path, "_MAX_STEPS", 1)
    with pytest.raises(ConvergenceError, match="no equilibrium"):
        push_fold([10, 10], payouts=[2, 1], others=[10])


@settings(max_examples=15)
@given(st.lists(STACK, min_size=3, max_size=5), st.sampled_from([0, 0.1]))
def test_any_two_blinds_are_solved(stacks, ante):
    s = push_fold(stacks[:2], ante, [3, 2], big_blind_ante=0 if ante else 1, others=stacks[2:])
    assert s.exploitability < 1e-5


@pytest.mark.parametrize(
    ("stacks", "ante", "committed"),
    [
        ([0.4, 10], 0, ("SB", "BB")),
        ([10, 0.4], 0, ("SB", "BB")),
        ([0.8, 10], 0, ("BB",)),
        ([1.1, 10], 0.1, ("BB",)),
        ([10, 1.1], 0.1, ("BB",)),
        ([1.2, 10], 0.1, ()),
    ],
)
def test_a_player_with_nothing_to_decide_is_committed(stacks, ante, committed):
    s = push_fold(stacks, ante)
    assert (s.committed, s.push) == (committed, Range("100%"))
    assert s.value == pytest.approx(0, abs=1e-9 if committed else 1e-3)


def test_folded_players_leave_their_antes():
    s = push_fold([3, 40, 10, 10], 0.25, folded=2)
    assert s.positions == ("SB", "BB")
    assert s.push.percent() > push_fold([10, 10], 0.25).push.percent() + 3


def test_the_chart():
    chart = games.push_fold_chart(deepest=7.2, step=0.5)
    assert chart.depths.tolist() == [*np.arange(1.5, 7.1, 0.5), 7.2]
    assert chart.frequencies[7].reshape(2, -1) == pytest.approx(strategy_of(push_fold([5, 5])))
    labels = dict(zip(HAND_NAMES, chart.labels[0].flat, strict=True))
    assert [labels[hand] for hand in ("AA", "J2o", "63s", "32o")] == ["7.2+", "4.5", "7*", "–"]


def test_a_solution_is_frozen_and_can_be_pickled():
    s = push_fold([10, 10])
    assert pickle.loads(pickle.dumps(s)).calls == s.calls
    assert s.gain("9dAh") == s.gain("a9o") == s.gains[0, 5, 0]
    with pytest.raises(ValueError, match="read-only"):
        s.gains[0] = 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: push_fold(10), "2 to 9 players"),
        (lambda: push_fold([10] * 10), "2 to 9 players"),
        (lambda: push_fold([10, 0]), "each of stacks"),
        (lambda: push_fold([10, float("nan")]), "NaN"),
        (lambda: push_fold([5000, 3000]), "Divide the chips by the big blind"),
        (lambda: push_fold([10, 10], ante=25), "ante, in big blinds,"),
        (lambda: push_fold([10, 10], big_blind_ante=-1), "big_blind_ante"),
        (lambda: push_fold([10, 10], payouts=[30, 70]), "first place first"),
        (lambda: push_fold([10, 10], payouts=[5, 5]), "the same prize"),
        (lambda: push_fold([10, 10], payouts=[5, 3, 2]), "as others, or only the 2 prizes still"),
        (lambda: push_fold([10, 10], others=[5]), "give payouts too"),
        (lambda: push_fold([10, 10], 0, [2, 1], others=[5, 0]), "each of others"),
        (lambda: push_fold([10, 10], 0, [2, 1], others=[5000]), "others are in big blinds"),
        (lambda: push_fold([10, 10], 0, [2, 1], others=[5] * 2001), "at most 2,000 stacks"),
        (lambda: push_fold([10, 10], progress=True), "progress must be a function"),
        (lambda: push_fold([10, 10, 10], folded=2), "folded"),
        (lambda: push_fold([0.1, 10, 10], 0.1, folded=1), "BTN is all-in"),
        (lambda: push_fold([10, 10]).gain("A9"), "one hand"),
        (lambda: push_fold([10, 10]).gain("AA", "BTN"), "'SB', 'BB'"),
        (lambda: games.push_fold_chart(step=1e-9), "at most 1,000 depths"),
        (lambda: games.push_fold_chart(deepest=1), "deepest"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
