"""A number that could be a stack or a level is used, is labelled as none, or is refused."""

import re
from collections import Counter
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerphysics import InputError
from pokerphysics._readers import Options, read_chip_list, read_levels
from pokerphysics.events import read_stacks

NICKNAMES = (
    "Ann|Bob Baker|Max|Min|Big Blind|Small Blind|Dealer|UTG+1|Chip Leader|Short Stack|Count|Day"
    "|Level|Ante|Chips|Player|Average Joe|Total Fish|Page|Cash|Top|Table|Mean|Sum|Total|Average"
    "|Player#4101|R2D2|Blinds|Source|May|Prize|Rank|Final Table|Round"
)
LABELS = "|Total chips|Average stack|Players left|Prize pool|Day 2|Player 77|Out|Photo|50 Cent"


def fields(names):
    player = st.tuples(
        st.sampled_from(names.split("|")), st.integers(1, 4000).map(lambda k: 25 * k)
    )
    return st.lists(player, min_size=2, max_size=6, unique_by=lambda pair: pair[0])


def is_labelled(name, chips, line):
    """Whether the row may be left out: it is named as a figure and has no rank or seat."""
    figures = "Total|Sum|Average|Mean|Count|Blind|Ante|Level|Chips|Leader|Stack|Min|Max|Prize|left"
    is_label = re.search(rf"{figures}|Table|Day 2|Source|Photo", name)
    is_label = is_label or (name in ("Page", "Day", "Top", "Round") and chips < 1000)
    return is_label and not re.search("Joe|Fish", name) and not line.startswith(("Seat", "{n}."))


@settings(max_examples=200)
@given(
    fields(NICKNAMES + LABELS),
    st.sampled_from(["", "Chip counts\n", "header"]),
    st.sampled_from(
        [
            "{name},{x}",
            '{name},"{x:,}"',
            "{name}\t{x}",
            "{n}\t{name}\t{x:,}",
            "{name} {x:,}",
            "{name}: {x}",
            "{n}. {name} – {x:,}",
            "- {name} ({x:,})",
            "{x} {name}",
            "Seat {n}: {name} ({x} in chips)",
        ]
    ),
)
def test_every_stack_is_read_or_its_line_is_named(players, head, line):
    if head == "header":
        head = line.replace(":,", "").format(n="Rank", name="Player", x="Chips") + "\n"
    rows = [line.format(n=n, name=name, x=x) for n, (name, x) in enumerate(players, 1)]
    try:
        reading, message = read_chip_list(StringIO(head + "\n".join(rows)), Options()), ""
    except InputError as error:
        message = str(error)
    if message:
        assert re.search(r"line \d", message)
        return
    expected = [x for name, x in players if not is_labelled(name, x, line)]
    assert Counter(expected) <= Counter(reading.value.chips.tolist())


@settings(max_examples=80)
@given(fields(NICKNAMES), st.sampled_from(",;\t"))
def test_names_mean_nothing_above_a_total_that_adds_up(players, separator):
    stacks = [x for _, x in players]
    rows = [("player", "chips"), *players, ("Total", sum(stacks))]
    text = "\n".join(f"{name}{separator}{x}" for name, x in rows)
    assert read_stacks(StringIO(text)).tolist() == stacks


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("name", NICKNAMES.split("|"))
def test_a_header_makes_a_player_of_any_name_but_a_figures(name, place):
    names = ["Cy", "Di"]
    names.insert(place, name)
    text = "player,chips\n{},5000\n{},7000\n{},11000\n".format(*names)
    is_footer = place == 2 and re.fullmatch("Count|Level|Ante|Chips|Mean|Blinds|Prize", name)
    if is_footer or name in ("Sum", "Total", "Average"):
        with pytest.raises(InputError, match=f"line {place + 2}: .*named like a figure"):
            read_stacks(StringIO(text))
    else:
        players = read_chip_list(StringIO(text), Options()).value
        assert (players.chips.tolist(), list(players.names)) == ([5000, 7000, 11000], names)


@pytest.mark.parametrize(
    ("foot", "last"),
    [
        ("F,40000\nTotal,80000", 40_000),
        ("All,40000\nAverage,8000", 5000),
        ("Overall,40000", 5000),
        ("All In,900", 900),
        (",40000", 5000),
        ("Total,40000\nAverage,8000\nPlayers left,5", 5000),
        ("Prize pool,2500", 5000),
        ("Max,15000", 15_000),
        ("Min,5000\nMax,15000", 5000),
        ("Photo: the club,", 5000),
    ],
)
def test_figures_are_left_out(foot, last):
    text = "player,chips\nA,5000\nB,5000\nC,10000\nD,15000\nE,5000\n" + foot
    assert read_stacks(StringIO(text))[-1] == last


@pytest.mark.parametrize(
    "credit",
    [
        "*picture supplied by the organiser",
        "Photo: Ann Archer",
        "(c) 2024 the club",
        "Counts courtesy of Studio 54",
        "via the club",
        "_Thanks to our dealers_",
    ],
)
@pytest.mark.parametrize("line", ["- {}: {:,}", "{} {}", "{}\t{}", "{},{}"])
def test_a_credit_under_a_list(line, credit):
    stacks = [12_400_000, 9_150_000, 3_275_000]
    text = "\n".join([*map(line.format, ("Ann", "Bob", "Cy"), stacks), credit])
    assert read_stacks(StringIO(text)).tolist() == stacks


@pytest.mark.parametrize(
    "text",
    [
        "1. Ann Lee – 5,000\n2. Player 7 – busted\n3. Cy – 900",
        "1 Ann Lee 5,000 (5 BB)\n2 Player 7 0\n3 Cy 900 (1 BB)",
        "Ann Lee: 5,000, Player 7: 0, Cy: 900",
        "Rank,Name,Country,Chips\n1,Ann Lee,ES,5000\n2,Player 7,BR,out\n3,Cy,CA,900",
        "First name,Last name,Chips\nAnn,Lee,5000\nPlayer,7,0\nCy,,900",
        "Ann Lee\tPlayer 7\tCy\n5000\t0\t900",
        '{"Ann Lee": 5000, "Player 7": 0, "Cy": 900}',
        '{"Ann Lee": {"chips": 5000}, "Player 7": {"chips": 0}, "Cy": {"chips": 900}}',
    ],
)
def test_names_and_busted_players_are_kept(text):
    players = read_chip_list(StringIO(text), Options()).value
    assert players.names == ("Ann Lee", "Player 7", "Cy")
    assert players.chips.tolist() == [5000, 0, 900]


@settings(max_examples=80)
@given(
    st.lists(
        st.sampled_from(
            [
                "{}/{}",
                "{}-{}",
                "Blinds {}/{}",
                "then {}/{}",
                "{}/{} last rebuy",
                "Break, then {}/{}",
                "Day 2 starts at {}/{}",
                "Total {}/{}",
            ]
        ),
        min_size=2,
        max_size=6,
    ),
    st.lists(st.sampled_from(["\n", "\n", ", ", " ", "; ", "\t"]), min_size=6, max_size=6),
)
def test_every_level_is_read_or_its_line_is_named(levels, separators):
    text, lines = "", {}
    for k, level in enumerate(levels):
        lines[100 << k] = text.count("\n") + 1
        text += level.format(50 << k, 100 << k) + separators[k]
    try:
        reading, message = read_levels(StringIO(text), Options(level_minutes=20)), ""
    except InputError as error:
        message = str(error)
    if message:
        assert re.search(r"line \d", message)
    else:
        assert set(reading.value["big_blinds"]) == lines.keys()


@pytest.mark.parametrize(
    ("line", "foot"),
    [
        ("{} has {:,} chips", "Total has 8,250 chips"),
        ("{} {:,}", "Photo by J. Smith / Club News 2024"),
        ("{} {:,}", "Photograph: Studio 2000"),
        ("{} {:,}", "Data from the club (2024)"),
        ("{},{}", "Blinds resume at 5,000/10,000"),
    ],
)
def test_a_last_line_with_a_number_that_is_no_stack(line, foot):
    stacks = [2400, 1150, 4700]
    text = "\n".join([*map(line.format, ("Ann", "Bob", "Cy"), stacks), foot])
    assert read_stacks(StringIO(text)).tolist() == stacks


@pytest.mark.parametrize("last", ["\nMax", "Level 42", "Big Blind 2"])
def test_a_header_makes_a_player_of_the_last_row(last):
    assert read_stacks(StringIO(f"player,chips\nAnn,2400\nBob,1150\n{last},4700"))[-1] == 4700
