from io import StringIO

import numpy as np
import pytest

from pokerphysics import InputError
from pokerphysics._readers import Options, read_chip_list
from pokerphysics.events import read_stack_lists, read_stacks

STACKS = [1_250_000, 480_500, 92_000, 7_500]
A, B, C, D = STACKS


def rows(template, style="{}", head="", foot=""):
    """The four stacks, a line each. `n` counts, `k` is in no order, and `bb` is in big blinds."""
    lines = [
        template.format(
            n=n,
            k=k,
            name=f"Player {'ABCD'[n - 1]}",
            bb=round(stack / 5000),
            x=style.format(stack) if "{" in style else f"{stack:,}".replace(",", style),
        )
        for n, (k, stack) in enumerate(zip((17, 3, 42, 8), STACKS, strict=True), 1)
    ]
    return head + "\n".join(lines) + "\n" + foot


LINES = [
    "{x}",
    "{n}. {name} – {x}",
    "{n}) Player {k}: {x}",
    "{n}. Player {k}, {x}",
    "{name} {x}",
    "Player {n} {x}",
    "{n} {name} {x}",
    "{n} Player {n} {x}",
    "{n} {name} Spain {x} ({bb})",
    "#{n} {name} (Paris, France) - {x} ({bb} BB)",
    "Seat {n}: {name} ({x} in chips)",
    "Table 2 Seat {n} Player {k} - {x} / {bb} bb",
    "- **{name}**: {x} chips",
    "{name} ({x})",
    "{x} {name}",
    "{n}\t{name}\t{x}",
    "{k}\t{name}\t{x}\t{bb}",
    "{n};Player, {k};{x}",
    "| {n} | {name} | **{x}** |",
    '{n},"Player, {k}","{x}"',
    '{name},"{x}",${k}00',
    "{name}    {x}    {bb}",
]


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("style", ["{}", ",", ".", " ", "\u202f", "'"])
def test_lines_without_a_header(line, style):
    assert read_stacks(StringIO(rows(line, style))).tolist() == STACKS


TITLES = [
    "Chip counts\n\n",
    "Top 4 chip counts:\n",
    "Winter Classic 2024\nChip counts, Day 2\n\n",
    "Event #12: $1,500 No-Limit Hold'em\nBlinds 2,500/5,000\nPlayers left: 4\n",
    "Exported: 2024-07-14 23:10\n\n",
    "Total chips in play: 1,830,000\n",
    "Counts on July 4,2024\n",
    "# made by the clock, version 3\n",
]
FOOTERS = [
    "Total: 1,830,000\nAverage stack: 457,500\n",
    "\nPlay resumes at 12:00 on level 21\n",
    "Source: the tournament desk\n",
    "Prize pool: $250,000\n",
]


@pytest.mark.parametrize(
    ("line", "header"),
    [
        ("{x}", ""),
        ("{n}. {name} – {x}", ""),
        ("{name}: {x}", ""),
        ("{name} {x}", ""),
        ("{name}\t{x}", ""),
        ('{name},"{x}"', "Name,Chips\n"),
        ("{n}\t{name}\t{x}", "Rank\tPlayer\tChip Count\n"),
    ],
)
@pytest.mark.parametrize(("head", "foot"), [(t, "") for t in TITLES] + [("", f) for f in FOOTERS])
def test_titles_and_footers_are_not_players(line, header, head, foot):
    text = rows(line, ",", head + header, foot)
    assert read_stacks(StringIO(text)).tolist() == STACKS


@pytest.mark.parametrize(
    "text",
    [
        rows("{x}", ",", "CHIPS\n"),
        rows("{name},{x}", ",", "name,chips\n"),
        rows("{name},{x}", ","),
        rows("Player, {name},{x}", head="name,chips\n"),
        rows("Player, {name},{x}", ",", "name,chips\n"),
        rows("{name}, {x}", head="Name, Stack\n"),
        rows("{n},{x}"),
        rows("900{k}123,{name},{k},{x},{bb},15000", head="ID,Name,Table,ChipCount,BB,Prize\n"),
        rows("{name},50000,{x},{bb}", head="Name,Starting stack,Stack,Stack (BB)\n"),
        rows("{name},{x}", head="Name,Chips\n", foot="Total,1830000\nAverage,457500\n"),
        rows("{name},{x}", head="Name,Chips\n", foot=",1830000\nPlayers left,4\n"),
        rows("{name};{x},00", ".", "sep=;\nSpieler;Chips\n"),
        rows("{name};{x}", ".", "Nimi;Pelimerkit\n"),
        rows("{n} {name} {x} {k}0,000", ",", "Rank Player Chips Prize\n"),
        rows("{n:<6}{name:<12}{x:>9}  {k}000", ",", "Rank  Player          Chips  Prize\n"),
        rows("{n}\n{name}\nSpain\n{x}\n{bb}", ","),
        rows("{name}\n{x}", ","),
        rows("| {name} | {x} ({bb} BB) |", ",", "```\n| Player | Stack |\n|:--|--:|\n", "```"),
        f"Name,Chips\nTable 1,\nA,{A}\nB,{B}\n\nTable 2,\nName,Chips\nC,{C}\nD,{D}\n",
        f"Name,Chips,,Name,Chips\nA,{A},,C,{C}\nB,{B},,D,{D}\n",
        f"Name,Chips\nAverage Joe,{A}\nMax,{B}\nTotal Fish,{C}\nChip,{D}\n",
        f"Player Day {A}\nAverage Joe {B}\nMax {C}\nPlayer Page {D}\n",
        f'Name,Chips\n"Ace" Player,{A}\n"Open quote,{B}\nC,{C}\nD",{D}\n',
        f"Name,Chips\nA,{A}\nE,0\nB,{B}\nF,busted\nC,{C}\nD,{D}\n",
        f"Player A {A}\nPlayer 77 {B}\nPlayer99 {C}\nPlayer 2000 – {D}\n",
        f"Seat,Name,Chips\n1,A,{A}\n2,,\n3,B,{B}\n4,Empty,\n5,C,{C}\n6,D,{D}\n",
        f"Name,Chips,Status\nA,{A},in\nE,,out\nB,{B},in\nC,{C},in\nD,{D},in\n",
        "1,250,000\n0.4805M\n92 000\n7,5k\n",
        rows("{n},{x}", head=",chips\n"),
        "1.25M\n480,5k\n$92 000\n7.5e3\n",
        f"{A}, {B}, {C}, {D}",
        f"{A},{B},{C},{D}",
        f"{A} {B} {C} {D}",
        f"A\tB\tC\tD\n{A}\t{B}\t{C}\t{D}",
        f"{STACKS}",
        f'{{"event": "Day 2", "payouts": [900, 500], "stacks": {STACKS}}}',
        f'{{"A": {A}, "B": "480,500", "C": {C}.0, "D": {D}}}',
        f'{{"name": ["A", "B", "C", "D"], "chips": {STACKS}}}',
        f'{{"chips": {{"0": {A}, "1": {B}, "2": {C}, "3": {D}}}}}',
        f'[["name", "chips"], ["A", {A}], ["B", {B}], ["C", {C}], ["D", {D}]]',
        rows('{{"seat": {k}, "player": {{"name": "{name}"}}, "chipCount": {x}}}'),
    ],
)
def test_files_as_people_save_them(text):
    assert read_stacks(StringIO(text)).tolist() == STACKS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,Chips\nA,100\nB,-5\n", "line 3: '-5' is negative"),
        ("Player A 100\nPlayer B -500\n", "line 2: '-500' is negative"),
        ("100\n200\nnan\n", "line 3: .*'nan'.*finite"),
        ("inf\n100\n200\n", "line 1: .*'inf'.*finite"),
        ("A: 1000\nB: 2000\nC: NaN\n", "line 3: .*finite"),
        ("[100, null, 300]", "item 2"),
        ("[100, Infinity]", "item 2: .*finite"),
        ("100\n1e999\n", "line 2: .*limit"),
        ("Name,Chips\nA,100\nB,\nC,300\n", "line 3: it has no chips"),
        ("Name,Chips\nA,100\nB,200\nC,\n", "line 4: it has no chips"),
        ("Name,Chips\nA,100\nB,#REF!\n", "line 3: .*#REF!"),
        ("45000\n30000\n12O00\n", "line 3: .*12O00"),
        ("Player 1 45,000\nPlayer 2 30,000\nPlayer 3\nPlayer 4 9,000\n", "line 3"),
        ("1. A 45,000\n2. B 30,000\n3. C\n", "line 3"),
        ("A 45,000\nB 30,000 12\nC 9,000\n", "line 2"),
        ("A 45,000\nB 30 500\nC 9,000\n", "line 2"),
        ("Ann 6 100 000\nPlayer 7 250 000\nBob 8 400 000\n", "line 2: .*unclear where the count"),
        ("Ann 180 000\nAgent 7 250 000\nBob 320 000\n", "line 2: .*unclear where the count"),
        ("Player 7 250 000\n", "line 1: .*unclear where the count"),
        ("A,500\nB,500\nC,1000\nD,1500\nE,500\nKaikki,4000\n", "line 6: .*sum of the others"),
        ("A 45,300\nB 12,750\nC 9,025\nThe lot 67,075\n", "line 4: .*sum of the others"),
        ("Field,4025\nA,525\nB,500\nC,1000\nD,1500\nE,500\n", "line 1: .*sum of the others"),
        ("A,45000,52000\nB,30000,11000\n", r"line 1: .*2 \(45000\), 3.*column="),
        ("Name,Day 1 chips,Day 2 chips\nA,100,200\nB,300,400\n", "line 2: .*column="),
        ("A,45000,C,900\nB,30000,D,700\n", "column="),
        ("A,\nB,30000\nC,900\n", "line 1: it has no chips"),
        ("A,about 45000\nB,30000\nC,900\n", "line 1: .*about 45000"),
        ("A 45,500\nB 30,50\nC 9,250\n", "line 1: .*decimal="),
        ("Name,Prize\nA,1000\nB,500\n", "no column looks like chips"),
        ("Name,Chips,Prize\nA,,1000\nB,,500\n", "holds no chip counts"),
        ("Name,Seat,Chips\nA,1,900\nB,C,3,45000\n", "line 3: it has 4 cells"),
        ("Name,Chips,Notes\nA,45,000\nB,30,500\n", "line 2: .*quotes"),
        ("1,500\n2,300\n3,250\n", "line 1: .*decimal="),
        ("1,250k\n3,100k\n", "line 1: .*decimal="),
        ("45.000\n12.50\n30.000\n", "line 1: .*decimal="),
        ("1.250.000\n191.2\n", "line 2: .*decimal mark"),
        ("Name;Chips\nA;1,25,00\n", "line 2: .*misplaced separator"),
        ("Name,Chips\nA,1\nB,5\nC,3\nName,Chips\nA,4\nB,2\nC,3\n", "line 6: .*several lists"),
        ("Rank,Chips\n1,900\n2,500\n1,800\n2,700\n", "line 4: .*several lists"),
        ("1. A 900\n2. B 500\n3. C 100\nDay 2\n1. B 800\n2. A 700\n", "line 5: .*several lists"),
        ("[[900, 500, 100], [800, 400, 300]]", "sheet=|column="),
        ("Name,Chips\nA,0\n", "nobody has chips"),
        ("Name,Chips\n", "no rows"),
        ("", "no rows"),
        ("Licence\nCopyright 2024 the authors\nUse it as you like.\n", "no chip counts"),
    ],
)
def test_what_cannot_be_read_is_refused_by_line(text, message):
    with pytest.raises(InputError, match=message):
        read_stacks(StringIO(text))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("A,45000,52000\nB,30000,11000\n", {"column": 3}, [52000, 11000]),
        ("Name,Day 1,Day 2\nA,100,200\nB,300,400\n", {"column": "day 2"}, [200, 400]),
        ("Nimi,Eilen,Nyt\nA,100,200\nB,300,400\n", {"column": "Nyt"}, [200, 400]),
        ("1,500\n2,300\n3,250\n", {"decimal": "."}, [1500, 2300, 3250]),
        ("1,250k\n3,100k\n", {"decimal": ","}, [1250, 3100]),
        ("12,5\n30,25\n7\n", {"decimal": ","}, [12.5, 30.25, 7]),
        ("1.250\n2.500\n", {"decimal": "."}, [1.25, 2.5]),
        ("Player 1,500\nPlayer 2,300\nPlayer 3,4000\n", {}, [500, 300, 4000]),
        ("1.250\n2.500\n", {}, [1250, 2500]),
        ("[1.125, 2.375]", {}, [1.125, 2.375]),
        ("1.125M\n950k\n", {}, [1_125_000, 950_000]),
        ("12.5\n33.125\n7.25\n", {}, [12.5, 33.125, 7.25]),
        ("Name;Chips\nA;12,50,000\n", {}, [1_250_000]),
        ("Name,Chips (k)\nA,45\nB,12.5\n", {}, [45_000, 12_500]),
        ("Ann 180 000\nPlayer 7 250 000\nBob 320 000\n", {}, [180_000, 250_000, 320_000]),
        ("Player 7 250 000\nPlayer 3 90 000\nPlayer 12 800 000\n", {}, [250_000, 90_000, 800_000]),
        ("1 Fish 7 250 000\n2 Fish 3 120 000\n3 Ann 95 000\n", {}, [250_000, 120_000, 95_000]),
        ("Ann 7 250 000\nBob 3 120 000\nCy 950 000\n", {}, [7_250_000, 3_120_000, 950_000]),
        ("Ann 1 250 000\nBob 2 300 000\n", {}, [1_250_000, 2_300_000]),
        ("Ann 125 500\nBob 9 000\nCy 7 500\n", {}, [125_500, 9000, 7500]),
        ("Ann 180 000\nPlayer 7 250 000\nBob 320 000\nAll 750 000", {}, [180e3, 250e3, 320e3]),
        ("".join(f"{n} 100 500\n" for n in "ABCDEFGHIJKL") + "Total 1 206 000", {}, [100_500] * 12),
        ("Ann: 7 250 000\nBob: 120 000\nCy: 95 000\n", {}, [7_250_000, 120_000, 95_000]),
        ("A 1,000\nB 2,000\nAll 3,000\n", {}, [1000, 2000]),
        ("A 1,000\nB 2,000\nC 3,000\n", {}, [1000, 2000, 3000]),
        ("100\n200\n300\n600\n", {}, [100, 200, 300, 600]),
        ("5\n10\n20\n30\n40\n\n105\n", {}, [5, 10, 20, 30, 40]),
    ],
)
def test_options_and_the_rest_of_the_column_settle_doubt(text, options, expected):
    assert read_stacks(StringIO(text), **options).tolist() == expected


def test_the_reading_says_what_was_read_and_left_out():
    reading = read_chip_list(StringIO("Name,Chips\nA,300\nB,0\nC,100\nTotal,400\n"), Options())
    assert (reading.rows, reading.column, reading.total) == (2, "column 'Chips'", 400)
    assert tuple(map(str, reading.notes)) == (
        "skipped totals and other figures on line 5",
        "dropped 1 busted player with 0 chips, on line 3",
    )
    assert reading.value.stacks.dtype == np.float64


@pytest.mark.parametrize(
    "text",
    [
        '{"id": "one", "stacks": [3, 2, 1]}\n{"id": "two", "stacks": [5, 4]}\n',
        '{"one": [3, 2, 1], "two": [5, 4]}',
        "[3, 2, 1]\n[5, 4]\n",
        "event,chips\none,3\ntwo,5\none,2\none,1\ntwo,4\n",
    ],
)
def test_several_lists_are_never_merged(text):
    assert [list(stacks) for stacks in read_stack_lists(StringIO(text))] == [[3, 2, 1], [5, 4]]
    assert read_stacks(StringIO(text), sheet=2).tolist() == [5, 4]
    with pytest.raises(InputError, match=r"2 separate tables.*sheet=.*read_stack_lists"):
        read_stacks(StringIO(text))
