"""The rules of a deal and of the room, followed deal by deal."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerphysics import ExponentialBlinds, LevelBlinds, Tournament, simulate
from pokerphysics.simulation._cards import random, reference

METHODS = ["fast", "reference"]
tournaments = st.builds(
    Tournament,
    players=st.integers(2, 60),
    stack=st.sampled_from([0.3, 1, 2.5, 6]),
    blinds=st.sampled_from(
        [ExponentialBlinds(1, 5), ExponentialBlinds(0.1, 3), LevelBlinds([0.1, 1, 30], 4)]
    ),
    seats=st.integers(2, 10),
)
probabilities = st.sampled_from([0, 0.02, 0.3, 1])


def stacks_by_player(room):
    seated = ~np.isnan(room.stacks)
    return dict(zip(room.players[seated].tolist(), room.stacks[seated].tolist(), strict=True))


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=30)
@given(tournament=tournaments, q=probabilities, seed=st.integers(0, 1000))
def test_every_deal_keeps_the_invariants(replay, method, tournament, q, seed):
    after = replay(tournament, method, seed, q)
    duration = simulate(tournament, 1, method=method, seed=seed, q=q).durations[0]
    previous = stacks_by_player(after(0))
    chips = sum(previous.values())
    assert sorted(previous) == list(range(tournament.players))
    for deal in range(duration + 1):
        room = after(deal)
        stacks = stacks_by_player(room)
        sizes = room.sizes[room.sizes > 0]
        assert sum(stacks.values()) == chips
        assert min(stacks.values()) > 0
        assert stacks.keys() <= previous.keys()
        assert sizes.sum() == len(stacks)
        assert sizes.size == -(-len(stacks) // tournament.seats)
        assert sizes.max() - sizes.min() <= 1
        assert (room.blinders[: sizes.size] < sizes).all()
        assert (len(stacks) == 1) == (deal == duration)
        previous = stacks


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=25)
@given(tournament=tournaments, q=probabilities, seed=st.integers(0, 1000))
def test_statistics_match_a_plain_count_of_every_deal(replay, method, tournament, q, seed):
    result = simulate(tournament, 1, method=method, seed=seed, q=q, snapshots=[1, 0.5])
    after = replay(tournament, method, seed, q)
    history = [stacks_by_player(after(deal)) for deal in range(result.durations[0] + 1)]
    leaders = []
    for stacks in history:
        most = max(stacks.values())
        if most > history[0][0] and not (leaders and stacks.get(leaders[-1]) == most):
            leaders.append(min(player for player in stacks if stacks[player] == most))
    scaled = [np.array(list(s.values())) / np.mean(list(s.values())) for s in history]
    sampled = [scaled[min(time, len(scaled) - 1)] for time in result.times]
    time = next(t for t, x in enumerate(scaled) if x.size <= tournament.players / 2)
    half, x = result.snapshot(0.5), scaled[time]

    assert result.leaders.value == len(set(leaders))
    assert result.lead_changes.value == len(leaders) - 1
    assert result.r_max_per_run.value == pytest.approx(max(x.max() for x in scaled))
    assert result.r_max.value == pytest.approx(max(x.max() for x in sampled))
    assert result.players_left.value.tolist() == [x.size for x in sampled]
    assert result.leader_ratio.value == pytest.approx([x.max() for x in sampled])
    assert result.stacks(1).tolist() == [1] * tournament.players
    assert half.time.value == time
    assert half.stacks == pytest.approx(x)
    assert half.leader_ratios == pytest.approx([x.max()])
    assert half.second_moment.value == pytest.approx(np.mean(x**2))
    assert (half.cdf.value >= (x[:, None] <= half.edges - 1e-9).mean(axis=0) - 1e-12).all()
    assert (half.cdf.value <= (x[:, None] <= half.edges + 1e-9).mean(axis=0) + 1e-12).all()
    assert np.cumsum(half.pdf.value) * 0.05 == pytest.approx(half.cdf.value[1:])


@pytest.mark.parametrize("method", METHODS)
def test_the_blind_goes_round_the_table(replay, method):
    after = replay(Tournament(4, 1000, LevelBlinds([1], 1)), method, q=0)
    assert [after(deal).blinders[0] for deal in range(6)] == [0, 1, 2, 3, 0, 1]


@pytest.mark.parametrize("method", METHODS)
def test_each_deal_uses_the_blind_of_its_level(replay, method):
    tournament = Tournament(2, 100, LevelBlinds([1, 3, 7], [2, 1, 1]))
    after = replay(tournament, method, q=0, evaluation=lambda card, bets: 1)
    stacks = np.array([after(deal).stacks[0, 0] for deal in range(7)])
    assert abs(np.diff(stacks)) * 100 / stacks[0] == pytest.approx([1, 1, 3, 7, 7, 7])


@pytest.mark.parametrize("method", METHODS)
def test_decimal_chips_leave_no_dust(method):
    def durations(chip):
        tournament = Tournament(20, 3 * chip, LevelBlinds([chip, 3 * chip], 10))
        return simulate(tournament, 50, method=method).durations.tolist()

    assert durations(0.1) == durations(1) == durations(0.7)


@pytest.mark.parametrize(
    ("bets", "cards", "winnings"),
    [
        ([5, 5, 0], [0.2, 0.4, 0.9], [0, 10, 0]),  # a folded card wins nothing
        ([1, 0, 0], [0.1, 0.4, 0.9], [1, 0, 0]),  # the blinder gets the blind back
        ([0, 1, 0], [0.5, 0.0, 0.0], [0, 1, 0]),  # even with the lowest card of all
        ([2, 9, 5], [0.9, 0.3, 0.8], [6, 4, 6]),  # a main pot, a side pot and an unmatched bet
        ([2, 9, 5], [0.9, 0.8, 0.3], [6, 10, 0]),
        ([2, 9, 5], [0.1, 0.3, 0.8], [0, 4, 12]),
    ],
)
def test_side_pots(bets, cards, winnings):
    stacks, bets, cards = np.pad([bets, bets, cards], ((0, 0), (0, 7)))
    reference.showdown(stacks, bets, cards)
    assert stacks.tolist() == winnings + [0] * 7


def test_the_generator_is_numpys_sfc64_and_a_quiet_deal_takes_one_word(replay):
    generator = np.random.SFC64()
    start = random.streams(7, range(5))[3:4].view(np.uint64)
    generator.state = {**generator.state, "state": {"state": start}}
    generator.random_raw(20)
    room = replay(Tournament(10, 1000, LevelBlinds([1], 1)), "fast", seed=7, q=0)(20, run=3)
    assert room.rng.tolist() == generator.state["state"]["state"].tolist()


def test_no_two_runs_or_seeds_share_a_stream():
    words = np.concatenate([random.streams(seed, range(1000)) for seed in range(10)])
    words = words.view(np.uint64)
    assert np.unique(words).size == words.size
