"""A file with two readings is refused by its line, and one that a person is sure of is read."""

from io import StringIO

import pytest

from pokerphysics import InputError
from pokerphysics.events import read_observations, read_payouts, read_stacks, read_structure

STACKS = [45_000, 30_500, 12_250, 9000, 7500, 3000]
PASTED = "Ann 45,000\nBob 30,500\nCy 12,250\nDi 9,000\nEd 7,500\nFlo 3,000\n"
BARE = "".join(f"{stack}\n" for stack in STACKS)
HEADED = "Name,Chips\n" + PASTED.replace(",", "").replace(" ", ",")
SHEET = "Level,SB,BB,Min\n1,50,100,30\n2,100,200,30\n3,150,300,30\n4,200,400,30\n5,300,600,30\n"


@pytest.mark.parametrize(
    ("lines", "thousands"),
    [
        ("Ann 1 250 000|Bob 6 100 000|Cy 3 400 000", [1250, 6100, 3400]),
        ("Ann 4 250 000|Bob 3 300 000|Cy 2 100 000|Di 1 200 000", [4250, 3300, 2100, 1200]),
        ("3 250 000|2 300 000|1 100 000", [3250, 2300, 1100]),
        ("1 300 000|2 250 000|3 100 000", [300, 250, 100]),
        ("Ann 6 100 000|Agent 7: 250 000|Bob 8 400 000", [6100, 250, 8400]),
        ("Ann 6 100 000|Agent: 7 250 000|Bob 8 400 000", [6100, 7250, 8400]),
        ("Ann 6\xa0100\xa0000|Viper 7 250\xa0000|Bob 8\xa0400\xa0000", [6100, 250, 8400]),
        ("Ann 6 100 000|Agent 7 250 000|Total 13 350 000", [6100, 7250]),
        ("A 6 100 000 (61 BB)|Agent 7 250 000 (72 BB)|B 8 400 000 (84 BB)", [6100, 7250, 8400]),
        (
            "Ann 9 100 000|Agent 7 250 000|Bob 6 400 000|Cy 2 400 000|Di 900 000",
            [9100, 7250, 6400, 2400, 900],
        ),
    ],
)
def test_the_list_shows_where_a_spaced_count_starts(lines, thousands):
    assert (read_stacks(StringIO(lines.replace("|", "\n"))) / 1000).tolist() == thousands


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        ("Ann 6 100 000|Agent 7 250 000|Bob 8 400 000", 2),
        ("Ann 6 100 000|Area 51 250 000|Bob 48 400 000|Cy 9 000 000", 2),
        ("Player 7 250 000|Player 3 900 000|Viper 1 400 000", 3),
        ("Ann 6 100 000 (61 BB)|Viper 7 250 000 (3 BB)|Bob 8 400 000 (84 BB)", 2),
        ("A 9 100 000|B 6 400 000|C 2 400 000|D 1 900 000|E 1 100 000|Viper 7 250 000", 6),
        ("Ann 1 250 000|Bob 2 300 000|Cy 3 100 000|Di 4 200 000", 1),
        ("1 250 000|2 300 000|3 100 000", 1),
    ],
)
def test_a_number_that_may_end_a_name_is_refused(lines, line):
    with pytest.raises(InputError, match=f"line {line}: .*unclear where the count starts"):
        read_stacks(StringIO(lines.replace("|", "\n")))


@pytest.mark.parametrize(
    "text",
    [
        PASTED + "\nRake 500",
        PASTED + "Total chips in play: 1,500,000",
        PASTED + "Total: 6",
        PASTED + "Total 107k",
        PASTED + "Total chips: 107,250\nAverage 17,875\nBlinds 500/1,000\nBig blind 1,000",
        PASTED.replace("Cy", "Page"),
        PASTED.replace("Di", "Total 87,750\nTable 102\nDi") + "Total 19,500\nGrand total 107,250",
        PASTED.replace("Flo", "\nFlo") + "Total 107,250",
        "Winter Classic 2025\n" + PASTED.replace(",", ""),
        "".join(f"{n}. {s}\n" for n, s in enumerate(PASTED.splitlines(), 1)).replace(
            "1. Ann", "**1. Ann**"
        ),
        "Deepstack 500\n" + HEADED,
        "Venue,Club\nFee,10\n\n" + HEADED,
        HEADED.replace("Flo", "\nFlo"),
        HEADED + "Good luck everyone",
        BARE + "\n107250",
        "Entries\n1,204\nName\nChips\n" + PASTED.replace(" ", "\n"),
    ],
)
def test_what_is_plainly_no_stack_is_left_out(text):
    assert read_stacks(StringIO(text)).tolist() == STACKS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PASTED + "\nZoe 4,700", "line 8: .*set apart"),
        ("Field 1,204\n\n" + PASTED, "line 1: .*set apart"),
        (HEADED + "\nHouse,500", "line 9: .*set apart"),
        (PASTED + "Total 150,000", "line 7: the total is 150,000, .* add up to 107,250"),
        (HEADED + "Total,107350", "line 8: the total is 107,350"),
        ("Total: 150,000\n" + HEADED, "line 1: the total is 150,000"),
        (HEADED + "Total,107250\nTotal,214500", "line 9: the total is 214,500"),
        (BARE + "Total: 80,000", "line 7: the total is 80,000"),
        (BARE + "107250", "line 7: .*sum of the others"),
        ("300\n200\n100\n600", "line 4: .*sum of the others"),
        (HEADED + "Total,900", "line 8: .*named like a figure"),
        (HEADED.replace("Cy", "Subtotal"), "line 4: .*named like a figure"),
        (HEADED + "Big blind,1000", "line 8: .*named like a figure"),
        (PASTED + "Short Stack 8,000", "line 7: .*named like a figure"),
        (HEADED + "Zoe", "line 8: it has no chips"),
        (HEADED + "Jimmy Page 4500", "line 8: .*unlike the other lines"),
        ("Ann Lee 2025\n" + PASTED, "line 1: .*unlike the other lines"),
        ("Zoe,5000\n" + HEADED, "line 1: .*above its header"),
        (PASTED + "Gus 4,000 Hal 2,000", "line 7: .*two numbers"),
        (PASTED + "Gus: 4000, Hal: 2000", "line 7: .*two numbers"),
        ("Ann 45k\nBob 30\nCy 12k", "line 2: .*add its k"),
        ("Ann\n5,000\nBob\nSpain\n3,000\nCy\nPeru\n2,000\nDi\nItaly\n1,500", "line 2: .*unlike"),
        ("Seat 1: A (900 in chips)\nSeat 2: B is sitting out", "line 2: found no count"),
    ],
)
def test_what_may_be_a_stack_or_not_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_stacks(StringIO(text))


@pytest.mark.parametrize(
    ("remark", "breaks"),
    [
        ("10 minute break after each hour", [0, 10, 0, 10, 0]),
        ("Hourly 5 minute breaks", [0, 5, 0, 5, 0]),
        ("10 min break after every level", [10, 10, 10, 10, 0]),
        ("15-minute break every two levels", [0, 15, 0, 15, 0]),
        ("Colour up at every break", [0] * 5),
        ("Chip race each break", [0] * 5),
        ("Antes start after the first break", [0] * 5),
        ("Rebuys 500/1000", [0] * 5),
        ("Page 1/2", [0] * 5),
    ],
)
def test_a_remark_under_a_sheet(remark, breaks):
    assert read_structure(StringIO(SHEET + remark)).breaks.tolist() == breaks


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHEET + "Break after each hour", "line 7: .* does not say how long"),
        ("Breaks every few levels\n" + SHEET, "line 1: .* does not say when"),
        (SHEET + "Then 400/800", "line 7: .*unlike the other lines"),
        ("50/100 20m\nBreak 10m, then 100/200", "line 2: .*blinds that no level has"),
        ("0-20 50/100\n20-40 100/200\n50-65 150/300", "line 3: it starts at minute 50"),
        ("level,big_blind,minutes,clock_minutes\n3,200,80,80\n4,300,100,100", "line 2: .*how long"),
    ],
)
def test_a_sheet_with_two_readings_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_structure(StringIO(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1st $500\n2nd $300\n3rd $450", [500, 300, 450]),
        ("$1,000 Freeroll\n500\n300\n200", [500, 300, 200]),
        ("Total prize pool $5,000\n1st $500\n2nd $300", [500, 300]),
        ("1st 60%\n2nd 40%\nTotal $900", [60, 40]),
        ("Place,Winners,Prize\n1,1,500\n2,2,100\nTotal,3,700", [500, 100, 100]),
        ("1st $500\n2nd $300\nTotal $1,000", "line 3: the total is 1,000"),
        ("1st 50%\n2nd 30%\nTotal 100%", "line 3: the total is 100"),
        ("1st $500\n2nd $300\n3rd-5th $450", "line 3: .*shared among them"),
        ("500\n200\n300", "line 3: the prizes rise"),
        ("Ann $500\n300\n200", "line 1: .*unlike the other lines"),
        ("1st $500\n2nd $300\nFinal table $100", "line 3: .*unlike the other lines"),
    ],
)
def test_payouts(text, expected):
    if isinstance(expected, list):
        assert read_payouts(StringIO(text)).tolist() == expected
    else:
        with pytest.raises(InputError, match=expected):
            read_payouts(StringIO(text))


def test_a_count_of_players_in_another_form_is_refused():
    text = "level,left\n1,90\n2,80\n"
    assert read_observations(StringIO(text + "Page 1 of 2")).players_left.tolist() == [90, 80]
    with pytest.raises(InputError, match=r"line 4: .*unlike the other lines"):
        read_observations(StringIO(text + "Level 3: 61 left"))
