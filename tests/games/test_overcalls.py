"""Shove or fold with three or more players, against a dealer who plays one hand at a time."""

import itertools
import pickle
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerphysics import ConvergenceError, InputError, Range, finishing_places, games, push_fold
from pokerphysics.games._push_fold import solve
from pokerphysics.games._push_fold.heads_up import HeadsUp
from pokerphysics.games._push_fold.regret_matching import judge
from pokerphysics.games._push_fold.seating import Seating
from pokerphysics.games._push_fold.tree import Tree
from pokerphysics.games._push_fold.valuation import Valuation
from pokerphysics.holdem._cards import COMBO_OF_CARDS, HAND_NAMES, HAND_OF_COMBO
from pokerphysics.holdem._evaluator import strengths

STACK = st.one_of(st.integers(1, 30), st.integers(1, 400)).map(lambda tenths: tenths / 10)
NOBODY = np.empty(0)


@pytest.fixture
def few_deals(monkeypatch):
    monkeypatch.setattr(solve, "_DEALS_PER_PLAYER", 60_000)


def plain_settle(stacks, ante, big_blind_ante, ranks):
    """The final stacks, worked out in chips of a twentieth of a big blind."""
    left, put = [round(20 * stack) for stack in stacks], [0] * len(stacks)

    def take(seat, chips):
        chips = min(max(round(chips), 0), left[seat])
        left[seat] -= chips
        return chips

    antes = [take(seat, 20 * ante) for seat in range(len(stacks))]
    put[-2:] = take(-2, 10), take(-1, 20)
    dead, playing = take(-1, 20 * big_blind_ante), np.flatnonzero(ranks)
    price = max(put[playing[0]] + left[playing[0]], *put)
    for seat in playing:
        put[seat] += take(seat, price - put[seat])
    put = [bet + ante for bet, ante in zip(put, antes, strict=True)]
    while any(put):
        payers = [seat for seat, bet in enumerate(put) if bet]
        layer, best = min(put[seat] for seat in payers), max(ranks[seat] for seat in payers)
        winners = [seat for seat in payers if ranks[seat] == best]  # all of them, if all folded
        for seat in payers:
            put[seat] -= layer
        for seat in winners:
            left[seat] += (layer * len(payers) + dead) / len(winners)
        dead = 0
    return np.array(left) / 20


def plain_worth(ends, stacks, others, payouts):
    """ICM, in which the busted finish in the order of the stacks that they started with."""
    if payouts is None:
        return ends
    alive = np.flatnonzero(ends > 1e-9)
    prizes = np.pad(np.array(payouts, float), (0, len(stacks) + len(others)))
    worth = np.zeros(len(stacks))
    worth[alive] = finishing_places([*ends[alive], *others], payouts).values[: alive.size]
    busted = sorted(set(range(len(stacks))) - set(alive), key=lambda seat: -stacks[seat])
    for seat in busted:
        places = [i for i, each in enumerate(busted) if stacks[each] == stacks[seat]]
        worth[seat] = prizes[alive.size + len(others) + np.array(places)].mean()
    return worth


def dealt_gains(solutions, deals, evaluate=strengths):
    """By (position, after), each deal's hand and its gain from going in. Also the first's payoffs.

    `solutions` has the ranges for each number of players who have folded.
    """
    s, players = solutions[0], len(solutions[0].stacks)
    cards = np.random.default_rng(5).random((deals, 52)).argsort(axis=1)
    holes = cards[:, 5 : 5 + 2 * players].reshape(deals, players, 2)
    hands = HAND_OF_COMBO[COMBO_OF_CARDS[holes[..., 0], holes[..., 1]]]
    shown = evaluate((1 << holes).sum(axis=2) | (1 << cards[:, :5]).sum(axis=1)[:, None])
    ranks = 1 + (shown[:, :, None] > shown[:, None, :]).sum(axis=2)
    coins = np.random.default_rng(6).random((deals, players))

    @cache
    def grid(before):
        if not any(before):
            is_last = len(before) >= len(solutions)
            return np.ones(169) if is_last else solutions[len(before)].push.grid().ravel()
        if (pusher := before.index(True)) >= len(solutions):
            return np.ones(169)
        after = list(itertools.compress(s.positions, before))[1:]
        return solutions[pusher].overcall(s.positions[len(before)], after).grid().ravel()

    @cache
    def worth(ranks):
        ends = plain_settle(s.stacks, s.ante, s.big_blind_ante, ranks)
        return plain_worth(ends, s.stacks, s.others, s.payouts)

    gains, values = defaultdict(list), []
    for hand, rank, coin in zip(hands.tolist(), ranks.tolist(), coins.tolist(), strict=True):

        def finish(acts, hand=hand, rank=rank, coin=coin):
            for seat in range(len(acts), players):
                acts += (bool(coin[seat] < grid(acts)[hand[seat]]),)
            return acts, worth(tuple(r * act for r, act in zip(rank, acts, strict=True)))

        acts, payoffs = finish(())
        values.append(payoffs[0])
        for seat in range(players if acts[0] else 1):
            flipped = finish((*acts[:seat], not acts[seat]))[1][seat]
            after = tuple(itertools.compress(s.positions[1:seat], acts[1:]))
            gain = (payoffs[seat] - flipped) * (1 if acts[seat] else -1)
            gains[s.positions[seat], after].append((hand[seat], gain))
    start = plain_worth(np.array(s.stacks), s.stacks, s.others, s.payouts)[0]
    return gains, np.array(values) - start


def z_score(differences):
    return np.mean(differences) / np.std(differences) * np.sqrt(len(differences))


@pytest.mark.parametrize(
    ("stacks", "options", "shares"),
    [
        ([10, 10, 10], {}, [32.4, 18.4, 23.1, 13.9]),
        ([15, 2, 15], {}, [29.4, 83.4, 17.1]),
        ([15, 4, 15], {"big_blind_ante": 1}, [40.5, 56.6, 28.9]),
        ([20, 10, 3, 20], {"payouts": [50, 30, 20]}, [42.3, 1.4, 27.8, 0.9]),
    ],
)
def test_the_shares_of_a_separate_prototype(monkeypatch, stacks, options, shares):
    """That prototype sampled deals too, and is good to about 1.5 points."""
    monkeypatch.setattr(solve, "_DEALS_PER_PLAYER", 200_000)
    s = push_fold(stacks, **options)
    found = [hands.percent() for hands in (s.push, *s.calls, s.overcall("BB", after=["SB"]))]
    assert found[: len(shares)] == pytest.approx(shares, abs=3)


@pytest.mark.usefixtures("few_deals")
@pytest.mark.parametrize(
    ("stacks", "options"),
    [
        ([6, 1.5, 3, 9], {"big_blind_ante": 1}),
        ([2.5, 5, 4], {"ante": 0.2, "payouts": [50, 25, 15, 10], "others": [1.5, 6]}),
    ],
)
def test_gains_are_those_of_real_deals(stacks, options):
    later = len(stacks) - 1 if "payouts" in options else 1
    solutions = [push_fold(stacks, **options, folded=folded) for folded in range(later)]
    s, (gains, values) = solutions[0], dealt_gains(solutions, 15_000)
    assert abs(z_score(values - s.value)) < 4
    assert set(gains) == {*((name, ()) for name in s.positions), *s.overcalls}
    shoves = len(gains[s.positions[1], ()])
    for (position, after), samples in gains.items():
        claimed = np.array([s.gain(name, position, after) for name in HAND_NAMES])
        hands, dealt = np.array(samples).T
        claimed = claimed[hands.astype(int)]
        assert abs(z_score(dealt - claimed)) < 4
        assert abs(z_score((dealt - claimed) * (claimed - claimed.mean()))) < 4
        if after:
            assert s.overcalls[position, after] == pytest.approx(hands.size / shoves, abs=0.025)


def test_sampling_agrees_with_exact_equities_to_its_standard_errors():
    """The ranges are poor ones, so that the exploitability is large."""
    stacks = np.array([5.0, 12, 7])
    seating, valuation = Seating.posted(stacks, 0.1, 0), Valuation(stacks, NOBODY, np.r_[6.0, 4, 0])
    ranges = np.array([Range(text).grid().ravel() for text in ("A2+,K2s+,22+:0.5", "40%")])
    exact = HeadsUp.at(seating, valuation).play(ranges)
    exact.strategy[2] = 1  # the big blind gets a walk
    sampled = judge(Tree.at(seating, 1, valuation), exact.strategy, 400_000, lambda _: None)
    z = (sampled.gains - exact.gains)[1::2] / sampled.gain_errors[1::2]
    assert np.abs(z).max() < 5
    assert 0.7 < np.sqrt(np.mean(z**2)) < 1.4
    assert sampled.enters[1::2] == pytest.approx(exact.enters[1::2], abs=2e-3)
    assert sampled.value == pytest.approx(exact.value, abs=0.02)
    assert exact.exploitability > 10 * sampled.exploitability_error
    assert abs(sampled.exploitability - exact.exploitability) < 4 * sampled.exploitability_error


@given(
    st.lists(st.tuples(STACK, st.integers(0, 3)), min_size=2, max_size=6),
    st.sampled_from([0, 0.1, 0.3]),
    st.booleans(),
)
def test_side_pots_and_prizes_for_any_showdown(seats, ante, big_blind_ante):
    stacks, ranks = map(np.array, zip(*seats, strict=True))
    ranks[-1] += not ranks.any()
    seating, others = Seating.posted(stacks, ante, big_blind_ante), np.array([0.7, 25])
    prizes = np.arange(stacks.size + 2.0)[::-1] ** 2
    ends = plain_settle(stacks, ante, big_blind_ante, ranks)
    assert seating.settle(ranks[:, None])[:, 0] == pytest.approx(ends)

    valuation = Valuation(stacks, others, prizes)
    tree, outcome, best = Tree.at(seating, 0, valuation), 0, 0
    for rank in ranks[tree.deepest_first]:
        outcome = 4 * outcome + (rank and 2 + np.sign(rank - best))
        best = max(best, rank)
    before, after = (plain_worth(each, stacks, others, prizes) for each in (stacks, ends))
    assert valuation.unit * tree.payoffs[:, outcome] == pytest.approx(after - before, abs=1e-7)


@pytest.mark.parametrize(
    ("stacks", "ante", "big_blind_ante", "ranks", "ends"),
    [
        ([10, 10], 0, 1, [1, 2], [1, 19]),  # the big-blind ante need not be matched
        ([10, 1.4], 0, 1, [1, 2], [9, 2.4]),  # the blind is paid before it
        ([10, 10, 0.3], 0, 0, [1, 0, 2], [9.9, 9.5, 0.9]),  # a side pot of 0.2
        ([10, 10, 0.3], 0, 0, [1, 2, 3], [0, 19.4, 0.9]),
        ([10, 10, 0.1], 0.2, 0, [1, 0, 2], [10.5, 9.3, 0.3]),  # all-in for half an ante
        ([3, 10, 10], 0, 0, [1, 3, 2], [0, 16, 7]),  # callers match the shove, and no more
        ([0.6, 10, 10], 0, 0, [3, 2, 1], [1.8, 9.8, 9]),  # or the big blind, if that is more
    ],
)
def test_pots_worked_by_hand(stacks, ante, big_blind_ante, ranks, ends):
    seating = Seating.posted(np.array(stacks, float), ante, big_blind_ante)
    assert seating.settle(np.array([ranks]).T)[:, 0] == pytest.approx(ends)


@pytest.mark.usefixtures("few_deals")
@settings(max_examples=6)
@given(st.lists(STACK, min_size=3, max_size=4), st.sampled_from([0, 0.1]), st.booleans())
def test_any_table_is_solved(stacks, ante, prizes):
    s = push_fold(stacks, ante, [3, 2] if prizes else None, big_blind_ante=0 if ante else 1)
    assert 0 <= s.second_caller <= s.called <= 1 + 1e-12
    assert np.isfinite(s.gains).all()
    for name, hands in zip(s.positions, (s.push, *s.calls), strict=True):
        assert name not in s.committed or hands == Range("100%")


@pytest.mark.usefixtures("few_deals")
def test_a_committed_blind_is_in_every_pot():
    s = push_fold([20, 20, 0.3, 20])
    assert (s.committed, s.called) == (("SB",), pytest.approx(1))
    assert list(s.overcalls) == [("BB", ("BTN",))]
    assert s.overcall("BB", ["SB"]) == s.overcall("BB", []) == s.calls[2]
    assert s.overcall("BB", ["SB", "BTN"]) == s.overcall("BB", "BTN") != s.calls[2]
    assert s.overcall("SB", ["BTN"]) == Range("100%")
    assert s.gain("72o") < 0  # against the small blind alone it would gain
    with pytest.raises(InputError, match="between CO and BB, who are BTN, SB; got 'CO'"):
        s.overcall("BB", ["CO"])
    with pytest.raises(InputError, match="one of 'BTN', 'SB', 'BB'"):
        s.overcall("CO", [])


@pytest.mark.usefixtures("few_deals")
def test_the_same_table_gives_the_same_result_in_every_form():
    done = []
    s, again = push_fold([8, 12, 5], progress=done.append), push_fold([8, 12, 5])
    assert done == sorted(done)
    assert done[-1] == 1
    assert pickle.loads(pickle.dumps(s)).to_frame().equals(again.to_frame())
    gain, data = s.gain("A9o", "BB", after=["SB"]), s.to_xarray()
    assert s.to_frame().loc["A9o", "BB after SB gain"] == gain != s.gain("A9o", "BB")
    assert data.overcall_gain.sel(overcall="BB after SB", hand="A9o") == gain


def test_more_deals_are_tried_before_a_poor_result_is_refused(monkeypatch):
    monkeypatch.setattr(solve, "_DEALS_PER_PLAYER", 3_000)
    done = []
    assert push_fold([10, 10, 10], progress=done.append).exploitability < 0.01
    assert done.count(1) > 1
    monkeypatch.setattr(solve, "_DEALS_PER_PLAYER", 20)
    with pytest.raises(ConvergenceError, match="could still gain"):
        push_fold([10, 10, 10])


def test_a_chart_of_three_players():
    found = games.push_fold_chart(3, deepest=10, step=5)
    labels = dict(zip(HAND_NAMES, found.labels[0].flat, strict=True))
    assert [labels[hand] for hand in ("A5o", "K7o", "72o")] == ["10+", "5", "–"]
    errors = dict(zip(HAND_NAMES, found.deepest_errors[0].flat, strict=True))
    assert (errors["A5o"], errors["72o"]) == (0, 0)
    assert labels["J7s"] == "~10+"  # 27 times the deals fold it at 10, by under 0.05 big blinds
    assert errors["J7s"] >= 5
    assert "BTN deepest error" in found.to_frame()
