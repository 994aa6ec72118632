import datetime
from io import StringIO

import pytest

from pokerphysics import InputError
from pokerphysics._readers import Options
from pokerphysics.events._readers import read_structure, structure_reading
from pokerphysics.events._structure import Structure

SHEET = Structure(
    [200, 400, 1000, 2000],
    [20, 20, 15, 15],
    small_blinds=[100, 200, 500, 1000],
    antes=[0, 50, 100, 300],
    breaks=[0, 10, 0, 0],
)


def sheet(header, level, pause, mark="", none="0"):
    """SHEET as text: a header, a template for its levels and the line of its break."""

    def chips(value):
        return f"{value:,.0f}".replace(",", mark) if value else none

    lines = [
        level.format(
            n=i + 1,
            sb=chips(SHEET.small_blinds[i]),
            bb=chips(SHEET.big_blinds[i]),
            a=chips(SHEET.antes[i]),
            m=int(SHEET.minutes[i]),
            s=int(SHEET.minutes[i]) * 60,
            at=("7:30", "7:50", "8:20", "8:35")[i],
        )
        for i in range(4)
    ]
    return "\n".join([header, *lines[:2], pause, *lines[2:]]) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        sheet("level,sb,bb,ante,minutes", "{n},{sb},{bb},{a},{m}", "break,,,,10"),
        sheet("LEVEL;SMALL;BIG;ANTE;TIME", "{n};{sb};{bb};{a};0:{m}", ";PAUSE;;;0:10", ".", "-"),
        sheet("Length,Ante,BigBlind,SmallBlind", "{m}:00,{a},{bb},{sb}", "10:00,,,Break", none=""),
        sheet(
            "Round,Duration,Blinds,Ante", 'Round {n},{m}m,"${sb}/${bb}",{a}', "Break 1,10m,,", ","
        ),
        sheet("Level\tBlinds\tMins", "{n}\t{sb} / {bb} / {a}\t{m}", "10-minute break", " "),
        sheet("Level\tBlinds\tMins", "{n}\t{sb}-{bb} ({a})\t{m}", "Break (10 min)\t\t", ","),
        sheet("Blinds,,Ante,Minutes", "{sb},{bb},{a},{m}", "Color up,,,10"),
        sheet("sb,bb,ante,duration (seconds)", "{sb},{bb},{a},{s}", "0,0,0,600"),
        sheet("sb,bb,ante,length\n,,,(min)", "{sb},{bb},{a},{m}", "Break,,,10"),
        sheet(
            "Type,SB,BB,Ante,Length", "Level,{sb},{bb},{a},00:{m}:00", "Break,200,400,50,00:10:00"
        ),
        sheet("Start,Level,SB,BB,Ante", "{at} PM,{n},{sb},{bb},{a}", "8:10 PM,Break,,,"),
        sheet("Time,SB,BB,Ante", "{at},{sb},{bb},{a}", "8:10,Break,,"),
        sheet("SB,BB,Ante,Time,Total time", "{sb},{bb},{a},{m},{at}", "Break,,,10,8:10"),
        sheet("Friday game, 20 players\n\nsb,bb,ante,min", "{sb},{bb},{a},{m}", "Break,,,10")
        + "Total,3600,450,80\nRebuys end after level 2\n",
        sheet("", "{n},{sb},{bb},{a},{m}", "Break,,,,10"),
        sheet("", "{n},{m}m,{sb}/{bb}/{a}", "Break,10m,"),
        sheet("", "{m},{sb},{bb},{a}", "10,Break,,"),
        sheet("Taso;Pieni;Iso;Alku;Kesto", "{n};{sb};{bb};{a};{m}", "Break;;;;10"),
        sheet(
            "| Level | Blinds | Ante | Time |\n|-|-|-|-|",
            "|{n}|{sb}/{bb}|{a}|{m} min|",
            "|**Break**|||10 min|",
        ),
        sheet(
            "Level  Small  Big    Ante  Minutes",
            "{n:<7}{sb:<7}{bb:<7}{a:<6}{m}",
            "Break" + " " * 22 + "10",
            none="",
        ),
        sheet("Level Small Blind Big Blind Ante Minutes", "{n} {sb} {bb} {a} {m}", "Break 10", ","),
        sheet("Level SB BB Ante Minutes", "{n} {sb} {bb} {a} {m}", "BREAK 10 min", none=""),
        sheet("Level SB BB Ante Minutes", "{n} {sb} {bb} {a} {m}", "Break 10", " ", "-"),
        sheet("Level Ante Blinds Length", "{n} {a} {sb}-{bb} {m}", "10 Minute Break", ",", "-"),
        sheet(
            "Our $50 game", "Level {n}: {sb}/{bb}, ante {a} ({m} min)", "Break - 10 minutes", ","
        ),
        sheet("", "Level {n} - {sb} - {bb} with {a} ante, {m} minutes", "10 min break"),
        sheet("", "{n}. {sb}/{bb}/{a} {m}m", "Break: 10m"),
        sheet("", "{n} {sb} {bb} {a} {m}", "Break 10"),
        sheet(
            '{"name": "Friday", "payouts": [50, 30, 20], "levels": [',
            '{{"smallBlind": {sb}, "bigBlind": {bb}, "ante": {a}, "duration": {m}}},',
            '{"isBreak": true, "duration": 10},',
            none="null",
        ).rstrip(",\n")
        + "]}",
        sheet("", '{{"blinds": [{sb}, {bb}], "ante": {a}, "minutes": {m}}}', '{"break": 10}'),
        "sb,bb,ante,minutes,break\n100,200,0,20,\n200,400,50,20,10\n500,1000,100,15,0\n1k,2k,300,15,",
        "sb,bb,ante,min,notes\n100,200,0,20,no break\n200,400,50,,then a 10 min break\n"
        "500,1000,100,15,\n1000,2000,300,until the end,",
        "Level,Blinds,Ante,Min,,Level,Blinds,Ante,Min\n1,100/200,,20,,3,500/1000,100,15\n"
        "2,200/400,50,20,,4,1000/2000,300,15\nBreak,,,10,,,,,\n",
    ],
)
def test_sheets_as_people_save_them(text):
    assert read_structure(StringIO(text)) == SHEET


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        ("17m|1h|1h30|90 mins", [17, 60, 90, 90]),
        ("0:20|1:00|1:30|2:00", [20, 60, 90, 120]),
        ("20:00|2:30|60:00|1:00:00", [20, 2.5, 60, 60]),
        ("20:00:00|12:20:00 AM|00:07:30|7,5", [20, 20, 7.5, 7.5]),
    ],
)
def test_level_lengths(cells, minutes):
    rows = [f"{100 * n};{cell}" for n, cell in enumerate(cells.split("|"), 1)]
    assert read_structure(StringIO("\n".join(["bb;length", *rows]))).minutes.tolist() == minutes


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        ("15|20|30", [15, 20, 30]),
        ("0|20|50", [20, 30, 30]),
        ("0:20|0:40|1:10", [20, 20, 30]),
        ("19:00|19:20", [20, 20]),
        ("23:40|0:00|0:30", [20, 30, 30]),
        ("12:40-1:00|1:00 PM - 1:30 PM", [20, 30]),
    ],
)
def test_a_column_headed_time_holds_lengths_or_a_clock(cells, minutes):
    rows = [f"{100 * n};{cell}" for n, cell in enumerate(cells.split("|"), 1)]
    assert read_structure(StringIO("\n".join(["bb;time", *rows]))).minutes.tolist() == minutes


def test_a_spreadsheet_that_made_times_and_dates_of_what_was_typed(workbook):
    date, time = datetime.datetime, datetime.time
    rows = [
        ["Blinds", "Length"],
        [date(2024, 1, 2), time(0, 20)],
        [date(2024, 10, 5), time(20, 0)],
        [date(2025, 10, 1), datetime.timedelta(hours=30)],
        ["25/50", 15],
    ]
    reading = structure_reading(workbook(Prizes=[[1, 500], [2, 300]], Blinds=rows), Options())
    assert reading.value.big_blinds.tolist() == [2, 10, 25, 50]
    assert reading.value.minutes.tolist() == [20, 20, 30, 15]
    assert "read the dates on rows 2, 3, 4" in " ".join(map(str, reading.notes))
    saved_as_csv = StringIO("blinds,min\n2-Jan,20\n10-May,20\nOct-25,30\n25/50,15\n")
    assert read_structure(saved_as_csv) == reading.value


@pytest.mark.parametrize(
    ("text", "is_one_ante"),
    [
        ("bb,bb ante\n200,50\n400,100\n", True),
        ("bb,ante\n200,200\n400,400\n", True),
        ("bb,ante\n200,BB\n400,BB\n", True),
        ("bb,ante\n200,25\n400,50\n", False),
        ("LEVEL BB ANTE BLINDS\n1 200 100-200\n2 400 200-400\n", True),
    ],
)
def test_big_blind_antes(text, is_one_ante):
    structure = read_structure(StringIO(text), level_minutes=20)
    assert structure.big_blinds.tolist() == [200, 400]
    assert structure.big_blind_ante is is_one_ante


@pytest.mark.parametrize(
    "text",
    [
        "100,200\n200,400\n300,600\n",
        "100/200\n200/400\n300/600\n",
        "100 200\n200 400\n300 600\n",
        "1,100,200\n2,200,400\n3,300,600\n",
        "Level Blinds (Little/Big) Notes\n1 100/200\n2 200/400 Chip up $5 chips\n3 300/600\n",
        "Level,1,2,3\nSmall blind,100,200,300\nBig blind,200,400,600\n",
        '{"2": [300, 600], "0": [100, 200], "1": [200, 400]}',
    ],
)
def test_sheets_without_lengths_need_the_option(text):
    with pytest.raises(InputError, match="give level_minutes="):
        read_structure(StringIO(text))
    assert read_structure(StringIO(text), level_minutes="1h") == Structure([200, 400, 600], 60)


def test_a_length_in_the_title_counts_only_if_it_is_the_only_one():
    levels = "sb,bb\n100,200\n200,400\n"
    assert read_structure(StringIO("25-minute levels\n" + levels)).minutes.tolist() == [25, 25]
    with pytest.raises(InputError, match="level_minutes="):
        read_structure(StringIO("25-minute levels, then 15 minutes\n" + levels))


def test_breaks_without_a_length():
    text = "bb,min\n200,20\nBreak,\n400,20\n"
    with pytest.raises(InputError, match=r"line 3: the break has no length.*break_minutes="):
        read_structure(StringIO(text))
    assert read_structure(StringIO(text), break_minutes=0).breaks.tolist() == [0, 0]
    assert read_structure(StringIO(text), break_minutes=12).breaks.tolist() == [12, 0]


def test_the_layout_settles_what_the_content_cannot():
    text = "100,200,25\n200,400,25\n300,600,50\n"
    with pytest.raises(InputError, match=r"line 1: .*column 3.*layout="):
        read_structure(StringIO(text))
    assert read_structure(StringIO(text), layout="small,big,minutes").minutes[-1] == 50
    with pytest.raises(InputError, match="layout= takes"):
        read_structure(StringIO(text), layout="small,big,banana")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sb,bb,min\n100,200,20\n200,,20\n300,600,20\n", "line 3: it has no big blind"),
        ("sb,bb,min\n100,200,20\n200,4OO,20\n", "line 3: '4OO'"),
        ("sb,bb,min\n100,200,20\n200,-400,20\n", "line 3: .*negative"),
        ("sb,bb,min\n100,200,20\n200,NaN,20\n", "line 3: 'NaN'"),
        ("blinds,min\n100/200,20\n200/4OO,20\n300/600,20\n", "line 3"),
        ("100/200 20m\n200/4OO 20m\n300/600 20m\n", "line 2"),
        ("sb,bb,min\n200,100,20\n400,200,20\n", "line 2: .*do not go together"),
        ("sb,bb,min\n100,200,20\n200,400,soon\n300,600,20\n", "line 3: 'soon'"),
        ("sb,bb,min\n100,200,20\n200,400,-20\n", "line 3: '-20'"),
        ("sb,bb,minutes\n100,200,1200\n", "line 2: .*1 to 240 minutes.*length_unit="),
        ("sb,bb,min\n100,200,20\n200,400,20\n25,50,20\n", "line 4: the big blind falls"),
        ("level,bb,min\n1,200,20\n3,400,20\n", "line 3: level 3 follows level 1"),
        ("bb,Day 1 minutes,Turbo minutes\n200,30,15\n400,30,15\n", "layout="),
        ('{"a": {"0": [1, 2], "1": [2, 4]}, "b": {"0": [5, 10]}}', r"\(a, b\).*sheet="),
        ("4,5,10,15,20,25,30,40,50,60\n5,5,10,15,20,30,40,60,80,100\n", "whole structures"),
        ("BLINDS 25-50 50-100 75-150 10-20 150-300 200-400\n", "line 1: .*run together"),
        ("1 100-200\nDay 1B starts at noon 2 200-400\n3 300-600\n", "line 2: .*run together"),
        ("Level,Blinds\n1,200\n2,400\n", "line 2: .*which column is the big blind.*layout="),
        ("Name,Chips\nA,45000\nB,30000\n", "big blind"),
    ],
)
def test_what_cannot_be_read_is_refused_by_line(text, message):
    with pytest.raises(InputError, match=message):
        read_structure(StringIO(text))
