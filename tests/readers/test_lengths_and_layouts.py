"""Blind sheets with several levels on a line, spans of minutes, and lengths in other units."""

import json
from io import StringIO

import pytest

from pokerphysics import InputError
from pokerphysics.events import Structure, read_structure

BLINDS = [50, 100, 150, 200, 600, 2000]


@pytest.mark.parametrize(
    "text",
    [
        "Friday game, 20 minute levels\n25/50, 50/100, 75/150\n100/200, 300/600, 1000/2000",
        "20 minute levels\n25/50,50/100,75/150\n100/200,300/600,1000/2000",
        "20 minute levels\n25/50 50/100\n75/150 100/200\n300/600 1,000/2,000",
        "20 minute levels\n25-50; 50-100; 75-150; 100-200\n300-600; 1k-2k",
        "20 minute levels\n25/50\t100/200\n50/100\t300/600\n75/150\t1000/2000",
        "20 minute levels\n1 25/50   4 100/200\n2 50/100   5 300/600\n3 75/150   6 1000/2000",
        "20 minute levels\n25/50, 50/100\n75/150\n100/200\n300/600\n1000/2000",
        "Blinds: $25/$50 → $50/$100 → $75/$150 → $100/$200 → $300/$600 → $1k/$2k, 20 min levels",
        "20-minute levels: 25/50, 50/100, 75/150, 100/200, 300/600, 1,000/2,000.",
        "Level 1: 25/50 (20 min) | Level 2: 50/100 (20 min) | Level 3: 75/150 (20 min)\n"
        "Level 4: 100/200 (20 min) | Level 5: 300/600 (20 min) | Level 6: 1k/2k (20 min)",
    ],
)
def test_several_levels_on_a_line(text):
    assert read_structure(StringIO(text)) == Structure(BLINDS, 20)


def test_the_limits_of_a_game_are_no_levels():
    text = "1 50/100 100/200\n2 100/200 200/400\n3 200/400 400/800"
    assert read_structure(StringIO(text), level_minutes=20).big_blinds.tolist() == [100, 200, 400]


@pytest.mark.parametrize(
    ("head", "line", "pause"),
    [
        ("", "{a}-{b} ${sb}/${bb}", "{a}-{b} Break"),
        ("", "{a} - {b} min: {sb}-{bb}", "{a} - {b} min: break"),
        ("", "Minutes {a} to {b}: {sb}/{bb}", "Minutes {a} to {b}: break"),
        ("", "{a1}–{b}\t{sb}\t{bb}", "{a1}–{b}\tBreak"),
        ("", "{sb}/{bb} ({a}-{b} min)", "Break ({a}-{b} min)"),
        ("Time,Blinds\n", "{a}-{b},{sb}/{bb}", "{a}-{b},Break"),
        ("Minutes;SB;BB\n", "{a}-{b};{sb};{bb}", "{a}-{b};Break;"),
        ("Time Blinds\n", "{a}-{b} {sb}/{bb}", "{a}-{b} Break"),
    ],
)
def test_levels_labelled_by_spans_of_minutes(head, line, pause):
    rows = [(0, 20, 100), (20, 40, 200), (40, 50, 0), (50, 65, 300), (65, 80, 400)]
    lines = [
        (line if bb else pause).format(a=a, a1=a + 1, b=b, sb=bb // 2, bb=bb) for a, b, bb in rows
    ]
    expected = Structure([100, 200, 300, 400], [20, 20, 15, 15], breaks=[0, 10, 0, 0])
    assert read_structure(StringIO(head + "\n".join(lines))) == expected


def test_a_break_fills_a_gap_between_spans_and_an_open_one_repeats():
    text = "0-20 50/100\n20-40 100/200\n10 minute break\n50-65 150/300\n65+ 200/400"
    sheet = read_structure(StringIO(text + "\nPayouts for 10-19 players"))
    assert (sheet.minutes.tolist(), sheet.breaks.tolist()) == ([20, 20, 15, 15], [0, 10, 0, 0])


def test_spans_that_do_not_start_with_the_game():
    sheet = read_structure(StringIO("20-40 50/100\n40-60 100/200\n60-80 200/400"))
    assert sheet == Structure([100, 200, 400], 20)


def test_blinds_that_chain_are_no_spans():
    sheet = read_structure(StringIO("1-2\n2-4\n4-8"), level_minutes=20)
    assert sheet.big_blinds.tolist() == [2, 4, 8]


@pytest.mark.parametrize(
    ("heading", "cells", "unit", "minutes"),
    [
        ("Duration (h:mm)", "2:00|2:00|3:00", None, [120, 120, 180]),
        ("Length [hh:mm]", "1:00|3:30|4:00", None, [60, 210, 240]),
        ("Time (mm:ss)", "2:00|1:30|1:00", None, [2, 1.5, 1]),
        ("Time (min:sec)", "12:15|12:15|10:00", None, [12.25, 12.25, 10]),
        ("Hours", "1|1.5|3:00", None, [60, 90, 180]),
        ("Duration", "10|20|30|40", None, [10, 20, 30, 40]),
        ("durationSeconds", "180|120|120", None, [3, 2, 2]),
        ("Duration", "900|900|600", None, [15, 15, 10]),
        ("Duration", "300|180|90", None, [5, 3, 1.5]),
        ("Duration", "900000|600000", None, [15, 10]),
        ("Duration", "1:00|1:30|2:00", None, [60, 90, 120]),
        ("Duration", "2:00:00|2:00:00", None, [120, 120]),
        ("Duration", "180|180|120", "seconds", [3, 3, 2]),
        ("Duration", "2:00|2:00|1:30", "mm:ss", [2, 2, 1.5]),
        ("Duration", "2:00|2:00|3:00", "h:mm", [120, 120, 180]),
        ("Minutes", "900|900|600", "seconds", [15, 15, 10]),
    ],
)
def test_the_unit_of_the_lengths(heading, cells, unit, minutes):
    rows = [f"{100 * n},{cell}" for n, cell in enumerate(cells.split("|"), 1)]
    sheet = read_structure(StringIO("\n".join([f"BB,{heading}", *rows])), length_unit=unit)
    assert sheet.minutes.tolist() == minutes


@pytest.mark.parametrize("text", ["Duration\n100,120", "Duration\n100,2:00", "Minutes\n100,1:30"])
def test_a_length_with_two_readings_is_refused(text):
    with pytest.raises(InputError, match=r"line 2: .* may be \d+ minutes or .*length_unit="):
        read_structure(StringIO(f"BB,{text}\n200,{text.split(',')[1]}"))


@pytest.mark.parametrize(
    ("text", "minutes", "breaks"),
    [
        ("BB,Duration\n100,120\nBreak,20\n200,120", 120, [20, 0]),
        ("BB,Duration\n100,2:00\nBreak,0:20\n200,2:00", 120, [20, 0]),
        ("BB,Duration\n100,180\nBreak,300\n200,180", 3, [5, 0]),
        ("2-hour levels\nBB,Duration\n100,120\n200,120", 120, [0, 0]),
        ("Start,BB,Duration\n19:00,100,2:00\n19:02,200,2:00", 2, [0, 0]),
        ("Start,BB,Minutes\n19:00,100,20\n19:20,Break,\n19:35,200,20", 20, [15, 0]),
        ("BB,Minutes\n100,20\nOvernight break,\n200,20", 20, [0, 0]),
        ("15-minute break every 2 hours\nBB,Minutes\n100,20\n200,20", 20, [0, 0]),
        ("BB,Minutes\n100,20\nBreak,0\n200,20", 20, [0, 0]),
        ("BB,Minutes,Notes\n100,20,Add-on after the first break\n200,20,", 20, [0, 0]),
        ("10-minute break every hour\nBB,Minutes\n100,30\n200,30\n300,30", 30, [0, 10, 0]),
    ],
)
def test_the_rest_of_the_sheet_settles_a_length(text, minutes, breaks):
    sheet = read_structure(StringIO(text))
    assert (set(sheet.minutes), sheet.breaks.tolist()) == ({minutes}, breaks)


@pytest.mark.parametrize("title", ["Break every 2 levels", "10-minute break every hour"])
def test_breaks_in_words_that_cannot_be_counted_are_refused(title):
    text = f"{title}\nBB,Minutes\n100,25\n200,25\n300,25"
    with pytest.raises(InputError, match=r"does not say.*break_minutes="):
        read_structure(StringIO(text))
    assert not read_structure(StringIO(text), break_minutes=0).breaks.any()


@pytest.mark.parametrize("level_minutes", [None, 15])
def test_breaks_share_the_unit_of_the_levels(level_minutes):
    level = {"smallBlind": 25, "bigBlind": 50, "ante": 0, "duration": 900}
    text = json.dumps([level, {"isBreak": True, "duration": 600}, level | {"bigBlind": 60}])
    sheet = read_structure(StringIO(text), level_minutes=level_minutes)
    assert (sheet.minutes.tolist(), sheet.breaks.tolist()) == ([15, 15], [10, 0])


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Duration (h:mm)", "3:00"), ("Length (sec)", "10800"), ("Minutes", "180")],
)
def test_the_unit_in_a_pasted_heading(heading, cell):
    sheet = read_structure(StringIO(f"SB BB {heading}\n100 200 {cell}\n200 400 {cell}"))
    assert sheet.minutes.tolist() == [180, 180]


def test_one_length_that_is_too_long_is_no_sign_of_seconds():
    with pytest.raises(InputError, match="line 3: '300'"):
        read_structure(StringIO("bb,duration\n100,30\n200,300\n"))


@pytest.mark.parametrize(
    "text",
    [
        "19:00 25/50\n19:20 50/100\n19:40 Break\n19:50 75/150",
        "7:00 PM - 25/50\n7:20 PM - 50/100\n7:40 PM - Break\n7:50 PM - 75/150",
        "0-19 25/50\n20-39 50/100\n40-49 Break\n50-69 75/150\n© 2019-2024 the club",
        "From,To,SB,BB\n0,20,25,50\n20,40,50,100\n40,50,Break,\n50,70,75,150",
        "Start,BB\n23:20,50\n23:40,100\nmidnight,Break\n0:10,150",
        "20 minute levels\n25/50 - 50/100\nBreak 10 min\n75/150",
        "SB (k),BB (k),durationInSeconds\n.025,.05,1200\n.05,.1,1200\nBreak,,600\n.075,.15,1200",
    ],
)
def test_other_ways_to_time_levels_around_a_break(text):
    assert read_structure(StringIO(text)) == Structure([50, 100, 150], 20, breaks=[0, 10, 0])


def test_a_layout_that_leaves_out_a_block_of_levels_is_refused():
    text = "25,50,20,75,150,20\n50,100,20,100,200,20"
    with pytest.raises(InputError, match="line 1: layout= leaves out more blinds"):
        read_structure(StringIO(text), layout="small,big,minutes")
