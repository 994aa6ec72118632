"""The text around a table: what it says about the levels, and what must not pass for a row."""

import json
import logging
import zipfile
from io import BytesIO, StringIO

import pytest

from pokerphysics import InputError
from pokerphysics.events._readers import read_stacks, read_structure

STACKS = [1_250_000, 980_000, 475_500, 310_000, 125_000, 48_000]
BLINDS = [100, 200, 300, 400, 600, 800]


def players(line):
    rows = enumerate(zip("ABCDEF", STACKS, strict=True), 1)
    return "".join(line.format(n=n, name=f"Player {c}", x=x, bb=x // 10_000) for n, (c, x) in rows)


def levels(line="{n} {sb}/{bb}\n", first=1, last=6):
    rows = list(enumerate(BLINDS, 1))[first - 1 : last]
    return "".join(line.format(n=n, sb=b // 2, bb=b, t=20 * n, t0=20 * n - 20) for n, b in rows)


@pytest.mark.parametrize(
    "text",
    [
        players("{name} {x:,}\n") + "© 2024\n",
        players("{name} {x:,}\n") + "Copyright 2019-2024 the club\n",
        "$100,000 Sunday Special\n\n" + players("{name} {x:,}\n"),
        players("{name} {x:,}\n") + "\nThe winner gets $50,000\n",
        players("{name} {x:,}\n") + "Chip leader: Player A 1,250,000\n",
        players("{name} {x:,}\n").replace("Player C", "Cash"),
        players("{name},{x}\n") + "Chip leader,1250000\nShort stack,48000\nDifference,500\n",
        players("{name} {x:,}\n") + "Min cash 1,500\n",
        players("{name} {x:,}\n") + "Payouts\n1st 50,000\n2nd 30,000\n",
        "Name,Chips\n" + players("{name},{x}\n") + "\nPlace,Prize\n1,5000\n2,3000\n",
        players("{n}\n{name}\n{x:,}\n{bb} BB\n"),
        players("{name}\n{x:,}\nSpain\n{bb}\n"),
        players("{name} {x}\n").replace("1250000", "1,25 Mio."),
        players("{name} {x}\n").replace("980000", "980 thousand"),
        json.dumps([{"name": "Player", "stack": {"chips": x, "bb": x / 1e4}} for x in STACKS]),
    ],
)
def test_only_the_stacks_are_read(text):
    assert read_stacks(StringIO(text)).tolist() == STACKS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (players("{name} - {x:,}\n") + "The winner gets 250,000\n", "line 7: .*unlike"),
        ("Winter Open 50,000\n" + players("{n}. {name} {x:,}\n"), "line 1: .*unlike"),
        (players("{name} {x}\n").replace("1250000", "1.25 milj"), "line 1: .*tiny fraction"),
    ],
)
def test_a_number_that_may_be_no_stack_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_stacks(StringIO(text))


def test_a_worksheet_of_too_many_rows_is_refused_before_it_is_parsed():
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b"<row></row>" * 2_100_000)
    with pytest.raises(InputError, match="limit of 2,000,000 rows"):
        read_stacks(BytesIO(file.getvalue()))


def test_notes_are_logged(caplog):
    caplog.set_level(logging.INFO, "pokerphysics")
    read_stacks(
        StringIO("Name,Chips\n" + players("{name},{x}\n") + f"Subtotal,{sum(STACKS)}\nH,0\n")
    )
    read_stacks(StringIO(players("{n} {name} {x}\n")))
    assert "dropped 1 busted player" in caplog.text
    assert {record.levelname for record in caplog.records} == {"INFO"}
    read_stacks(StringIO(players("{name},{x},{bb}\n")))
    assert "took column 2" in caplog.records[-1].message


@pytest.mark.parametrize(
    ("text", "first", "then"),
    [
        ("Levels 1-3 are 30 minutes, levels 4+ are 20 minutes\n" + levels(), 30, 20),
        ("Level 1-3: 30 min\nLevel 4-6: 20 min\n" + levels(), 30, 20),
        (levels() + "20-minute levels\nLevels 1 to 3: 30 minutes\n", 30, 20),
        (f"Day 1: 30 min levels\n{levels(last=3)}Day 2: 60 min levels\n{levels(first=4)}", 30, 60),
        ("12/25/2024 Holiday game\n" + levels("{n} {sb}/{bb} 20 min\n"), 20, 20),
        (levels("Level {n}\n{sb} / {bb}\n20 min\n"), 20, 20),
        ("Level,SB,BB,Time (min)\n" + levels("{n},{sb},{bb},{t0}\n"), 20, 20),
        ("Level,SB,BB,Minutes\n" + levels("{n},{sb},{bb},{t}\n"), 20, 20),
        ("Level,SB,BB,Min\n" + levels("{n},{sb},{bb},20\n") + "Payouts\n1,50%\n2,30%\n", 20, 20),
    ],
)
def test_level_lengths(text, first, then):
    sheet = read_structure(StringIO(text))
    assert sheet.big_blinds.tolist() == BLINDS
    assert sheet.minutes.tolist() == [first] * 3 + [then] * 3
    assert not sheet.antes.any()


@pytest.mark.parametrize(
    "text",
    [
        "Levels 1-3: 30 minutes\n" + levels(),
        "Levels 1-4: 30 minutes\nLevels 4-6: 20 minutes\n" + levels(),
        "20-minute levels\n" + levels() + "30-minute levels\n",
        levels(last=3) + "Day 2: 60-minute levels\n" + levels(first=4),
    ],
)
def test_lengths_that_leave_a_level_in_doubt_are_refused(text):
    with pytest.raises(InputError, match="level_minutes="):
        read_structure(StringIO(text))


@pytest.mark.parametrize(
    ("text", "breaks"),
    [
        (levels() + "15-minute break every 2 levels\n", [0, 15, 0, 15, 0, 0]),
        (levels() + "10 min break after levels 1, 3 and 5\n", [10, 0, 10, 0, 10, 0]),
        (
            "10 min break every 2 levels; 1 hour dinner after level 4\n" + levels(),
            [0, 10, 0, 60, 0, 0],
        ),
        (f"Breaks are 15 minutes\n{levels(last=3)}BREAK\n{levels(first=4)}", [0, 0, 15, 0, 0, 0]),
    ],
)
def test_breaks_given_in_words(text, breaks):
    assert read_structure(StringIO(text), level_minutes=20).breaks.tolist() == breaks


def test_a_level_pasted_over_several_lines_keeps_its_ante():
    text = levels("Level {n}\nBlinds: {sb}/{bb}\nAnte: {bb}\nDuration: 20 min\n")
    assert read_structure(StringIO(text)).antes.tolist() == BLINDS


def test_a_pair_of_blinds_may_share_its_suffix():
    sheet = read_structure(StringIO("Blinds,Min\n500/1k,20\n1/2k,20\n2/4k,20\n"))
    assert sheet.small_blinds.tolist() == [500, 1000, 2000]
