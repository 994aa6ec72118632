from io import StringIO

import pytest

from pokerphysics import InputError
from pokerphysics._readers import Options, read_chip_list
from pokerphysics.events import read_stack_lists, read_stacks

STACKS = [2400, 1150, 4700, 8250]
HAND = """PokerStars Hand #{0}: Tournament #5550001, $5+$0.50 USD Hold'em - Level IV (50/100)
Table '5550001 4' 6-max Seat #2 is the button
Seat 1: Ann (2400 in chips)
Seat 2: Bob (1150 in chips) is sitting out
Seat 3: Cy (4700 in chips) out of hand (moved from another table into small blind)
Seat 5: Di ({1} in chips)
Di: posts small blind 50
Ann: posts big blind 100
*** HOLE CARDS ***
Di: raises 200 to 300
Uncalled bet (200) returned to Di
*** SUMMARY ***
Total pot 200 | Rake 0
Seat 1: Ann (big blind) folded before Flop
Seat 5: Di (small blind) collected (200)

"""


@pytest.mark.parametrize(
    "line",
    [
        "Seat {n}: {name} ({x} in chips)",
        "Seat {n}: {name} ({x:,} in chips, $2.50 bounty)",
        "Seat {n}: {name} (${x:,}.00 in chips) DEALER",
        "Seat {n}: {name} ({x}, 2.25€ bounty)",
        "Seat {n}: {name} ( {x:,} )",
        "Seat {n}: {name} ( ${x} USD )",
        "Seat {n}: {name} ({x}€), is sitting out",
        "Seat {n} - {name} ({x} in chips)",
    ],
)
@pytest.mark.parametrize(
    "names",
    [
        ("Ann", "Bob", "Cy", "Di"),
        ("UTG+1", "Small Blind", "Big Blind [ME]", "Total"),
        ("Player#4101", "90210", "Player 77000", "7 up"),
        ("Ann (2)", "a, b", "won", "Seat 4"),
    ],
)
def test_seat_lines(line, names):
    seats = zip((1, 2, 4, 9), names, STACKS, strict=True)
    text = "Table '5550001 4' 9-max Seat #2 is the button\n"
    text += "\n".join(line.format(n=n, name=name, x=x) for n, name, x in seats)
    players = read_chip_list(StringIO(text), Options()).logged()
    assert (players.chips.tolist(), players.names) == (STACKS, names)


def test_only_the_seats_that_open_a_hand_are_stacks():
    assert read_stacks(StringIO(HAND.format(2001, 8250))).tolist() == STACKS


def test_each_hand_is_a_list():
    text = HAND.format(2001, 8250) + HAND.format(2002, 900)
    assert [stacks[-1] for stacks in read_stack_lists(StringIO(text))] == [8250, 900]
    with pytest.raises(InputError, match=r"2 separate tables.*sheet="):
        read_stacks(StringIO(text))
    assert read_stacks(StringIO(text), sheet=2)[-1] == 900


@pytest.mark.parametrize(
    "line",
    [
        "Seat {n}: {name} ({x:,})",
        "Seat {n}: {name} - {x:,} (45)",
        "Seat {n}: {name} {x} (45)",
        "Seat {n}: {name} (34) - {x:,}",
    ],
)
def test_the_tables_of_a_seat_draw_are_one_list(line):
    rows = [line.format(n=i % 2 + 1, name="ABCD"[i], x=x) for i, x in enumerate(STACKS)]
    text = "\n".join(["Table 1", *rows[:2], "Table 2", *rows[2:]])
    assert read_stacks(StringIO(text)).tolist() == STACKS


def test_a_seat_number_that_comes_again_is_never_dropped():
    table = (
        "Table {} Seat #1 is the button\nSeat 1: {} ($0.15 in chips)\nSeat 2: {} ($400 in chips)\n"
    )
    text = table.format(1, "A", "B") + table.format(2, "C", "D").replace("0.15", "250")
    assert read_stacks(StringIO(text)).tolist() == [0.15, 400, 250, 400]


def test_quoted_names_on_their_own_lines_are_one_list():
    assert read_stacks(StringIO('#1 "Ace" (5000)\n#2 "Kid" (3000)')).tolist() == [5000, 3000]


def test_a_damaged_seat_is_refused():
    with pytest.raises(InputError, match="line 6: found no count"):
        read_stacks(StringIO(HAND.format(2001, "82S0")))


def test_the_stacks_of_pokernow():
    line = 'Player stacks: #1 "Ann @ k2Lm" (1840) | #3 "Max @ Zp0q" (6.25) | #7 "9 @ r8-t" (0)'
    log = 'entry,at,order\n"""Ann @ k2Lm"" calls 20",2024-01-01T19:00:00Z,171\n'
    log += '"{}",2024-01-01T19:00:00Z,170\n'.format(line.replace('"', '""'))
    for text in (line, log):
        players = read_chip_list(StringIO(text.replace("6.25", "620")), Options()).value
        assert (players.chips.tolist(), players.names) == ([1840, 620, 0], ("Ann", "Max", "9"))
    assert read_stacks(StringIO(line)).tolist() == [1840, 6.25]
    assert len(read_stack_lists(StringIO(f"{line}\nAnn folds\n{line}"))) == 2


@pytest.mark.parametrize(
    ("seat", "gap"),
    [
        ("Seat {n}: {name} ({x} in chips)", ""),
        ("Seat {n}: {name} ({x} in chips) is sitting out", " "),
        ("Seat {n}: {name} ({x})", ", "),
        ("Seat {n}: {name} [ {x:,} ]", "\n"),
        ("Seat {n}: {name} ({x}, 12000 bounty)", "\n"),
        ("Seat {n}: {name} ({x}) (${n}5)", "\n"),
        ("Seat {n}: {name} - {x:,}", "\n"),
        ("#{n} {name} ({x})", " | "),
    ],
)
def test_other_ways_to_write_the_seats(seat, gap):
    seats = zip((1, 2, 4, 9), ("Ann", "Max", "Small Blind", "Big Blind"), STACKS, strict=True)
    text = gap.join(seat.format(n=n, name=name, x=x) for n, name, x in seats)
    assert read_stacks(StringIO(text)).tolist() == STACKS
