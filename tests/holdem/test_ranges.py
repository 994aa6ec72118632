import pickle
import re
import runpy
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerphysics import InputError, Range
from pokerphysics.holdem._cards import COMBO_NAMES, HAND_NAMES

UTG = "55+,ATs+,KTs+,QTs+,JTs,T9s,ATo+,KQo"

tokens = st.tuples(
    st.sampled_from(HAND_NAMES)
    | st.sampled_from(COMBO_NAMES)
    | st.sampled_from(["T9s-54s", "30%"]),
    st.sampled_from(["", "", "+"]),
    st.sampled_from(["", "", ":0.5", ":1e-7", ":33%", ":0"]),
).map(lambda parts: parts[0] + parts[1] * (parts[0] in HAND_NAMES) + parts[2])
ranges = st.lists(tokens, max_size=25).map(",".join).map(partial(Range, dialect="shorthand"))


@pytest.mark.parametrize(
    ("text", "meaning", "combos"),
    [
        ("22", "2s2h,2s2d,2s2c,2h2d,2h2c,2d2c", 6),
        ("JJ+", "JJ,QQ,KK,AA", 24),
        ("66-88", "88,77,66", 18),
        ("AT", "ATs,ATo", 16),
        ("AQ+", "AQs,AQo,AKs,AKo", 32),
        ("ATs+", "ATs,AJs,AQs,AKs", 16),
        ("A5s-A2s", "A5s,A4s,A3s,A2s", 16),
        ("T9s-65s", "T9s,98s,87s,76s,65s", 20),
        ("64o-86o", "86o,75o,64o", 36),
        ("AKs+", "AKs", 4),
        ("ATs+,KTs+,QJs+,JTs+", "ATs+,KTs+,QJs,JTs", 36),
        ("64s+", "64s,65s", 8),
        ("AA,[50.0]KK, AhKh[/50.0],QQ,[5]22[/5]", "AA,KK:.5,AhKh:.5,QQ,22:.05", 25),
        ("{ TT+, AKs }", "TT+,AKs", 34),
        ("QQ:1/4", "QQ:0.25", 6),
        ("QQ+,KK,AsAh,QQ+", "QQ+", 18),
        ("QQ+,KK:0", "QQ,AA", 12),
        ("a10s+ 1010;kqO", "ATs+,TT,KQo", 34),
        (" A5s – A2s ,\n 55 + ", "A5s-A2s,55+", 76),
        ("k♥ a♥, 10♠️9♢, As Ks : 50 %", "AhKh,Ts9d,AsKs:0.5", 3),
        ("AKs AsQs", "AKs,AsQs", 5),
        ("top 3 %", "88+", 42),
        ("0.01%", "AA", 6),
        ("1%-2%", "QQ-JJ", 12),
        ("random", "100%", 1326),
        ("10%:0.10", "top 10%:10%", 134),
    ],
)
def test_standard_notation(text, meaning, combos):
    assert Range(text) == Range(meaning)
    assert len(Range(text)) == combos


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("KK,JJ@50,AQs@25", "KK,JJ:0.5,AQs:0.25"),
        ("Ah Kh @ 12.5%, 22+@1, AA@100", "AhKh:0.125,22+:0.01,AA"),
        ("QQ@0.5%,JJ@0", "QQ:0.005"),
        ("KQ-76s,99+", "KQs-76s,99+"),
        ("A5o-A2, K9-K6s@50", "A5o-A2o,K9s-K6s:0.5"),
        ("3d3c: 1,Jh9h: 1.004,Qs8s: 0.5", "3d3c,Jh9h,Qs8s:0.5"),
        ("AA:100.3%,KK@100.01,[100.2]QQ[/100.2]", "QQ+"),
    ],
)
@pytest.mark.parametrize("dialect", ["standard", "shorthand"])
def test_notation_of_other_programs(text, meaning, dialect):
    assert Range(text, dialect=dialect) == Range(meaning)


def test_a_plus_keeps_every_suit_of_each_kicker():
    assert "AhQs" in Range("AJo+")
    assert "AhQh" not in Range("AJo+")
    assert len(Range("AJo+")) == 36


@pytest.mark.parametrize("text", ["QQ:0.01", "QQ:1%", "QQ:.01", "QQ,QQ:1e-2"])
def test_a_weight_of_one_percent(text):
    assert Range(text).count() == pytest.approx(0.06, abs=1e-16)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("AT", "ATo+,ATs+"),
        ("A85", "A8o+,A5s+"),
        ("k108", "KTo+,K8s+"),
        ("765", "76o,76s,75s"),
        ("65s+", "AKs-65s"),
        ("QTs", "QTs"),
        ("ATs+,99", "ATs+,99"),
        ("55+, AT,KQT, QTs, JTs, T9s", UTG + ",QJs:0"),
    ],
)
def test_shorthand(text, meaning):
    assert Range(text, dialect="shorthand") == Range(meaning)


@pytest.mark.parametrize(
    ("text", "combos", "percent"),
    [
        ("JJ+, AK", 40, 3),
        ("88+, AJ, KQ", 106, 8),
        ("55+, AT, KJT, QJT, JTs", 184, 14),
        ("22+, AT2, KT, QT, JT", 270, 20),
        ("22+, A2, K98, Q98, J98, T98, 65s+", 462, 35),
        ("22+, A2, K82, Q82, J7, T76, 976, 875, 765, 54s+", 666, 50),
    ],
)
def test_published_percentages(text, combos, percent):
    hands = Range(text, dialect="shorthand")
    assert (len(hands), round(hands.percent())) == (combos, percent)


@pytest.mark.parametrize(
    "token",
    ["AY", "2x", "AAs", "A5s-K2s", "A5s-A2o", "QQ@150", "QQ@", "QQ@0.5", "QQ:1.02",
     "22-A2", "Ah", "AK♠", "QQ++", "15", "150%", "9%-5%", "5A2",
     "AhKh+", "QQ:2", "QQ:-1", "QQ:nan", "QQ:", "QQ:0.5:0.5", ":0.5", "AhAh", "QQ:1/0", "QQ:3/2",
     "[50]AA", "[50]AA[/25]"],
)  # fmt: skip
@pytest.mark.parametrize("dialect", ["standard", "shorthand"])
def test_a_bad_token_is_named(token, dialect):
    with pytest.raises(InputError, match=re.escape(token)) as error:
        Range(f"KK,{token},22", dialect=dialect)
    assert "shorthand" not in str(error.value)


@pytest.mark.parametrize("text", ["65s+", "22+,ATs+,65s+:0.5", "KQs+,65s+", "AKs-76s:0.5,65s+"])
def test_a_plus_with_two_readings_is_refused(text):
    with pytest.raises(InputError, match=r"two readings; write (65|KQ)s .* AKs-(65|KQ)s"):
        Range(text)


def test_shorthand_is_suggested_where_it_fits():
    with pytest.raises(InputError, match=r"'A85'.*shorthand"):
        Range("22+,A85")


@settings(max_examples=300)
@given(st.text("AKT5210aksſKohx♥+-:%.e ,", max_size=8))
def test_any_text_is_read_or_refused(text):
    try:
        hands = Range(text, dialect="shorthand")
    except InputError:
        return
    assert Range(str(hands)) == hands


@pytest.mark.parametrize(
    "text", [UTG, "99-66,A5s-A2s,T9s-65s", "AA,AhKh,QQ:0.5", "100%", "100%:0.25", ""]
)
def test_compact_form(text):
    assert str(Range(text)) == text


def test_compact_shorthand():
    assert Range("55+,A8o+,A5s+,KQ,T9s").notation(dialect="shorthand") == "55+,A85,KQ,T9s"


@given(ranges)
def test_notation_reads_back(hands):
    assert Range(str(hands)) == Range(str(hands), dialect="shorthand") == hands
    assert Range(hands.notation(dialect="shorthand"), dialect="shorthand") == hands
    assert Range.from_weights(dict(zip(hands, hands.weights, strict=True))) == hands
    assert hash(pickle.loads(pickle.dumps(hands))) == hash(hands)


@given(ranges, ranges)
def test_set_operations(a, b):
    assert set(a | b) == set(a) | set(b)
    assert set(a & b) == set(a) & set(b)
    assert (a | b).count() + (a & b).count() == pytest.approx(a.count() + b.count())
    assert (a - b).count() == pytest.approx(a.count() - (a & b).count())
    assert (~a).count() == pytest.approx(1326 - a.count())
    assert a & b <= a <= a | b
    assert (np.float64(0.5) * a).count() == a.count() / 2


@pytest.mark.parametrize(
    ("text", "dead", "combos"),
    [("66", "6h", 3), ("66", "6h6d", 1), ("AKs", "Ah", 3), ("AKs", "AhKh", 3), ("AKo", "Ah", 9),
     ("AKo", "AhKh", 6), ("AKo", "AhKd", 7)],
)  # fmt: skip
def test_blockers(text, dead, combos):
    assert len(Range(text).without(dead)) == Range(text).count(dead=dead) == combos


def test_percent_and_grid_count_live_combos():
    assert Range("100%").percent(dead="AhKd2c") == 100
    assert Range("AA").percent(dead="Ah") == 100 * 3 / 1275
    grid = Range("AA,AhKh,AsKs,32o:0.5").grid(dead="As")
    assert (grid[0, 0], grid[0, 1], grid[12, 11]) == (1, 1 / 3, 0.5)
    assert np.count_nonzero(grid) == 3


def test_a_range_cannot_be_changed_through_its_arrays():
    hands = Range("AA")
    hands.weights[:], hands.cards[:] = 0, 0
    assert hands == Range("AA")
    assert hands.cards[0].tolist() == [12, 25]


@pytest.mark.parametrize(
    "call",
    [
        lambda: Range(None),
        lambda: Range("AA", dialect="other"),
        lambda: Range("AA," * 40_000),
        lambda: Range("AA") * 2,
        lambda: Range.from_weights({"AhKh": 2}),
        lambda: Range.from_weights({"AKs": 1}),
        lambda: Range.from_weights([1]),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call()


def test_the_shipped_order_of_hands_is_what_the_script_computes():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "order_hands.py"))
    assert script["source"]() == script["TARGET"].read_text()


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("22+, Ax, Kxs", "22+,A2+,K2s+"),
        ("Kx+", "A2+,K2+"),
        ("QXo+:0.5", "A2o+:0.5,K2o+:0.5,Q2o+:0.5"),
        ("Kxs - 10xs", "K2s+,Q2s+,J2s+,T2s+"),
        ("3*", "32"),
    ],
)
def test_x_is_any_lower_kicker(text, same):
    assert Range(text) == Range(text, dialect="shorthand") == Range(same)
