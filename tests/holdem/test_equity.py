import threading
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pokerphysics import ConvergenceError, InputError, Range, equity
from pokerphysics.holdem import _equity
from pokerphysics.holdem._cards import CARD_NAMES, COMBO_NAMES

EARLY = "55+,ATs+,KTs+,QTs+,JTs,T9s,ATo+,KQo"
LATE = "22+,A2s+,ATo+,KTs+,KTo+,QTs+,QTo+,JTs,JTo"
EXACT = [
    (["AsAh", "KdKc"], "", ["29603/36432", "6829/36432"]),
    (["AhKh", "QsQd"], "", ["197833/428076", "230243/428076"]),
    (["AsKd", "AhKc"], "", ["1/2", "1/2"]),
    (["AsAh", "KdKc", "8h7h"], "", ["843247/1370754", "243931/1370754", "141788/685377"]),
    (["AA,KK,QQ,JJ,AKs,AKo", "TT,99,AQs,KQs"], "", ["334987/496320", "161333/496320"]),
    (["AhKh", "QsQd"], "Qh7h2c", ["23/90", "67/90"]),
    (["9s8s", "AdAc"], "Ts7s2d3h", ["15/44", "29/44"]),
    (["AA,KK,AKs,AKo", "QQ,JJ,88,AQs,KQs,T9s"], "Kd8s2cQs", ["2900/4521", "1621/4521"]),
]


def assert_matches(result, sums):
    for player, (hands, expected) in enumerate(zip(result.hands, sums, strict=True)):
        assert set(hands.combos) == set(expected)
        rows = np.array([expected[combo] for combo in hands.combos], dtype=float)
        ours = np.column_stack([hands.wins, hands.ties, hands.equities])
        np.testing.assert_allclose(ours, rows[:, 1:] / rows[:, :1], rtol=0, atol=1e-12)
        np.testing.assert_allclose(hands.probabilities, rows[:, 0] / rows[:, 0].sum(), rtol=1e-12)
        overall = [result.wins[player], result.ties[player], result.equities[player]]
        np.testing.assert_allclose(overall, rows[:, 1:].sum(axis=0) / rows[:, 0].sum(), atol=1e-13)


def both_ways(ranges, **options):
    """The equity by the compiled loops, and by the direct count of small spots."""
    for limit in (0, 10**7):
        with mock.patch.object(_equity, "MAX_DIRECT_HANDS", limit):
            result = equity(ranges, **options)
        yield result


@pytest.mark.parametrize(("ranges", "board", "fractions"), EXACT)
def test_exact_fractions_to_the_last_bit(ranges, board, fractions):
    result = equity(ranges, board=board)
    assert result.equities.tolist() == [float(Fraction(text)) for text in fractions]
    assert (result.method, result.runs, result.standard_errors.any()) == ("exact", None, False)


@pytest.mark.parametrize(("board", "expected"), [("9h6cJh", 0.53685250), ("", 0.54972219)])
def test_wide_ranges(board, expected):
    assert equity([EARLY, LATE], board=board).equities[0] == pytest.approx(expected, abs=5e-9)


@pytest.mark.parametrize(
    ("ranges", "board", "dead"),
    [
        (["AKs,2s2d:0.3", "QhJh,AsKs:0.01"], "Qs7s2c", ""),
        (["AhKh,AdKd,AcKc", "QhQd,QhQc,QdQc"], "Ts8s5s", ""),
        (["AhKh", "QsQd,9h8h:0.5", "AdKd"], "Qh7h2d", "3h"),
        (["AK:0.7,55", "AKs,JJ:0.2"], "JsTs5h5d", "As"),
        (["AKs", "AKs,QQ:0.5", "AQs"], "JsTs5s2s", ""),
        (["AA,KK", "AKs", "QQ+:0.1", "65s"], "2c3c4c5d9c", ""),
    ],
)
def test_against_brute_force(slow_equity, ranges, board, dead):
    ranges = [Range(text) for text in ranges]
    sums = slow_equity(ranges, board, dead)
    for result in both_ways(ranges, board=board, dead=dead):
        assert_matches(result, sums)


@pytest.mark.parametrize("ranges", [["AKs,6s5s:0.3", "AsQh,QdQc"], ["AhKh", "QsJs,QdJd", "5c5h"]])
def test_preflop_against_brute_force_on_a_short_deck(slow_equity, ranges):
    ranges = [Range(text) for text in ranges]
    kept = "AsKsQsJsTs6s5sAhKhQhJh5hQdJdQc5c"
    dead = "".join(card for card in CARD_NAMES if card not in kept)
    sums = slow_equity(ranges, "", dead)
    for result in both_ways(ranges, dead=dead):
        assert_matches(result, sums)


weighted = st.dictionaries(
    st.sampled_from(COMBO_NAMES[:300]), st.sampled_from([1, 0.5, 0.01]), min_size=2, max_size=4
).map(Range.from_weights)


@settings(max_examples=30)
@given(
    st.lists(weighted, min_size=2, max_size=3),
    st.lists(st.sampled_from(CARD_NAMES), min_size=5, max_size=6, unique=True),
)
def test_random_spots_against_brute_force(slow_equity, ranges, cards):
    board, dead = "".join(cards[1:]), cards[0]
    sums = slow_equity(ranges, board, dead)
    assume(sums[0])
    for result in both_ways(ranges, board=board, dead=dead):
        assert_matches(result, sums)


@pytest.mark.parametrize(
    ("ranges", "board", "dead"),
    [
        (["QQ+,AKs:0.5", "A5s,76s,TT"], "", ""),
        (["AhKh,QQ", "AQ:0.25,JJ"], "", "2h"),
        ([EARLY, LATE], "9h6hJh", ""),
    ],
)
def test_sweeping_and_listing_agree(monkeypatch, ranges, board, dead):
    results = []
    for sweep in (True, False):
        monkeypatch.setattr(_equity, "_sweep_is_quicker", lambda *_, sweep=sweep: sweep)
        results.append(equity(ranges, board=board, dead=dead))
    for swept, listed in zip(*(result.hands for result in results), strict=True):
        assert swept.combos == listed.combos
        for name in ("probabilities", "wins", "ties"):
            np.testing.assert_allclose(getattr(swept, name), getattr(listed, name), atol=1e-11)


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_when_two_of_three_tie_only_they_split(method):
    result = equity(["AsKd", "7c2d", "AhKc"], board="AdKh9s5c3h", method=method, runs=1000)
    assert result.equities.tolist() == [0.5, 0, 0.5]
    assert (result.wins.tolist(), result.ties.tolist()) == ([0, 0, 0], [1, 0, 1])


def test_a_weight_of_one_percent_counts_as_one_percent():
    result = equity(["KsKd", "AA:0.01,QQ"], board="2c3d7h8s9c")
    assert result.equities[0] == pytest.approx(1 / 1.01, abs=1e-15)


def test_tiny_weights_survive_the_removal_of_heavy_ones():
    for result in both_ways(["AhAs,AhAd", "AhKh,KK:1e-300,99:3e-300"], board="2c3d7h8s9c"):
        assert result.equities[0] == pytest.approx(6 / 15, abs=1e-15)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["TT+,AK", "QQ+,AJs+:0.3", "AQ+,KK:0.1"], "Ts8s5d"),
        (["AA:0.002,AhKh", "AK,AQ", "A2s+"], "2c7d9h"),
    ],
)
def test_sampling_is_unbiased_and_its_errors_are_honest(ranges, board):
    exact = equity(ranges, board=board).equities
    samples = [equity(ranges, board=board, method="sampled", runs=2000, seed=s) for s in range(200)]
    z = np.array([(sample.equities - exact) / sample.standard_errors for sample in samples])
    assert np.abs(z.mean(axis=0)).max() < 4 / np.sqrt(200)
    assert np.abs(z.std(axis=0) - 1).max() < 4 / np.sqrt(400)


def test_ten_colliding_ranges_are_sampled_with_a_seed():
    first, again, other = (equity(["8%"] * 10, runs=20_000, seed=seed) for seed in (1, 1, 2))
    assert (first.method, first.runs, first.seed) == ("sampled", 20_000, 1)
    assert first.equities.tolist() == again.equities.tolist() != other.equities.tolist()
    assert np.all(np.abs(first.equities - 0.1) < 4 * first.standard_errors)


def test_a_sample_with_too_few_deals_is_refused():
    with pytest.raises(ConvergenceError, match="more runs"):
        equity(["AsKs,2c2d:1e-9", "AsQs,AsJs,KsQs"], method="sampled", runs=1000)


def test_a_deal_is_found_where_the_first_choices_fail():
    result = equity(["AsAh,KsKh", "KsQs,KhQs"], board="2c3d7h8s9c")
    assert result.hands[0].combos == ("AsAh",)


@pytest.mark.parametrize(
    ("ranges", "method"),
    [(["AhKh", "QQ"], "exact"), (["30%", "QQ+"], "exact"), (["AA", "KK"], "sampled")],
)
def test_progress_rises_to_one(ranges, method):
    seen = []
    equity(ranges, method=method, runs=200_000, progress=seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 1


@pytest.mark.parametrize(
    ("ranges", "method"),
    [
        (["10%:0.3", "8%"], "exact"),
        (["AK:0.3,JJ", "AQ,99", "55"], "exact"),
        (["AA", "KK"], "sampled"),
    ],
)
def test_threads_do_not_change_a_bit(ranges, method):
    batches = []
    one = equity(ranges, method=method, runs=250_000, workers=1, progress=batches.append)
    three = equity(ranges, method=method, runs=250_000, workers=3)
    assert len(batches) > 1
    assert one.hands[0].equities.tolist() == three.hands[0].equities.tolist()


def test_an_interrupt_stops_the_threads():
    before = threading.active_count()
    interrupt = mock.Mock(side_effect=KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        equity(["AA", "KK"], method="sampled", runs=10**8, workers=2, progress=interrupt)
    assert threading.active_count() <= before


@pytest.mark.parametrize(
    ("ranges", "options", "message"),
    [
        (["AA", "KK"], {"board": "AsAhAd"}, "player 1's range, 'AA', has no combo left"),
        (["AA", ""], {}, "player 2's range is empty"),
        (["AA"] * 3, {}, "cannot be dealt together"),
        (["A2+"] * 5, {"method": "sampled"}, "cannot be dealt together"),
        (["88+"] * 10, {"dead": "AhKhQhJhTh"}, "cannot be dealt together"),
        (["AhKh", "AhQd"], {}, "Ah is repeated, in player 1's hand and in player 2's hand"),
        (["AhKh", "QQ"], {"board": "Kh7h2c"}, "Kh is repeated"),
        (["AA", "QQ"], {"board": "2c2c3d"}, "2c is repeated"),
        (["AA", "QQ"], {"board": "2c4c3d", "dead": "3d"}, "3d is repeated"),
        (["AA", "QQ"], {"board": "2c3d"}, "0, 3, 4 or 5 cards"),
        (["any", "any"], {"dead": CARD_NAMES[:44]}, "too few"),
        (["any"] * 3, {"method": "exact"}, "too many deals"),
        (["AA"], {}, "2 to 10"),
        (["any"] * 11, {}, "2 to 10"),
        ("AA,KK", {}, "a list of ranges"),
        (["AA", "KK"], {"method": "guess"}, "method"),
        (["AA", "KK"], {"runs": 0}, "runs"),
    ],
)
def test_impossible_spots_are_refused(ranges, options, message):
    with pytest.raises(InputError, match=message):
        equity(ranges, **options)


def test_the_error_of_a_combo_that_is_seldom_drawn_holds():
    spot = {"ranges": ["any", "22+,Ax"], "board": "Qh7h2c"}
    exact = equity(**spot).hands[0]
    truth = dict(zip(exact.combos, exact.equities, strict=True))
    few = equity(**spot, method="sampled", runs=3000).hands[0]  # under three draws a combo
    misses = np.abs(few.equities - [truth[combo] for combo in few.combos])
    assert np.mean(misses <= 2 * few.standard_errors) > 0.95
