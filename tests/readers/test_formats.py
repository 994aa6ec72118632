import io
import sys
import zipfile
from pathlib import Path

import pytest

from pokerphysics import InputError
from pokerphysics._readers import (
    Options,
    parse_amount,
    parse_duration,
    parse_time_of_day,
    read_chip_lists,
)
from pokerphysics._readers.table import MAX_ROWS
from pokerphysics.cli._shared.reading import reading_notes, what_was_read
from pokerphysics.events import read_observations, read_stack_lists, read_stacks, read_structure

EXAMPLES = Path(__file__).parents[2] / "pokerphysics" / "data"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["Chips;Name\n1\xa0250;Plâyer 1\n€900;Plâyer 2\n", "Plâyer A – 1’250\nPlâyer B – 900\n"],
)
def test_encodings_and_line_ends(tmp_path, text, encoding, line_end):
    path = tmp_path / "counts.txt"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_stacks(path).tolist() == [1250, 900]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_its_mark_only_beyond_latin_1(encoding):
    for text in ("\ufeffИван – 1’250\nПётр – 900", "Zoë 1250\nJosé 900"):
        assert read_stacks(io.BytesIO(text.encode(encoding))).tolist() == [1250, 900]


def test_footnote_marks_and_invisible_characters_are_not_digits():
    assert read_stacks(io.StringIO("45000²\n\u200e３００\n\x1b[1m70\x1b[0m")).tolist() == [
        45000,
        300,
        70,
    ]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("3k\n5k\n".encode("utf-16"))))
    assert read_stacks("-").tolist() == [3000, 5000]


def test_the_worksheet_is_found_by_its_header(workbook):
    sheets = {
        "Prizes": [["Place", "Prize"], [1, 900], [2, 400]],
        "Day 1": [["Counts"], [], [None, "Name", "Chips"], [None, "A", 1.125], [None, "B", "2k"]],
    }
    assert read_stacks(workbook(**sheets)).tolist() == [1.125, 2000]
    sheets["Day 2"] = [["Name", "Chips"], ["A", 700]]
    with pytest.raises(InputError, match=r"\(Day 1, Day 2\); choose one with sheet="):
        read_stacks(workbook(**sheets))
    assert read_stacks(workbook(**sheets), sheet="day 2").tolist() == [700]
    assert len(read_stack_lists(workbook(**sheets))) == 2


def test_a_title_in_a_worksheet_is_no_header(workbook):
    rows = [[None, "Chip counts"], [None, 1, "A", 700], [None, 2, "B", 400, *[""] * 300]]
    assert read_stacks(workbook(Counts=rows)).tolist() == [700, 400]


def test_a_formula_that_was_never_computed_is_refused(workbook):
    with pytest.raises(InputError, match="cell B3 was never calculated; open the workbook"):
        read_stacks(workbook(Counts=[["Name", "Chips"], ["A", 700], ["B", "=B2*2"]]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as xlsx"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("A – 1’250\nB – 900".encode("utf-16-le"), "save it as UTF-8"),
        (bytes(range(256)), "not text"),
        (b'{"chips": [1, 2\n3]}', "line 2: broken JSON"),
        (b'{"A": 1, "A": 2}', "comes twice"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named_for_what_they_are(data, message):
    with pytest.raises(InputError, match=message):
        read_stacks(io.BytesIO(data))


def test_what_is_no_file(tmp_path):
    for source, message in [
        (tmp_path / "missing.csv", "missing.csv: cannot read"),
        (tmp_path, "cannot read"),
        ("100\n200\n", "io.StringIO"),
        ([100, 200], "give a file name"),
    ]:
        with pytest.raises(InputError, match=message):
            read_stacks(source)


def test_size_limits(monkeypatch):
    with pytest.raises(InputError, match="limit of 2,000,000 rows"):
        read_stacks(io.StringIO("1\n" * (MAX_ROWS + 1)))
    with pytest.raises(InputError, match="limit of 2,000 rows"):
        read_structure(io.StringIO("100/200 20m\n" * 2001))
    monkeypatch.setattr("pokerphysics._readers.formats.source.MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_stacks(io.BytesIO(b"1" * (2**20 + 1)))


def test_a_workbook_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr("pokerphysics._readers.formats.workbook.MAX_UNPACKED_BYTES", 2**20)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 2**21)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read_stacks(io.BytesIO(file.getvalue()))


def test_values_of_options():
    assert [parse_amount("--stack", x) for x in ("45k", "20,000", "1.1M", 7)] == [
        45e3,
        2e4,
        1.1e6,
        7,
    ]
    lengths = ("5h", "4:30", "1h 15min", "2.5 hours", "90", 20)
    assert [parse_duration("--finish-in", x) for x in lengths] == [300, 270, 75, 150, 90, 20]
    times = ("19:30", "7pm", "12:15 a.m.", "19h30")
    assert [parse_time_of_day("--start", x) for x in times] == [1170, 1140, 15, 1170]


@pytest.mark.parametrize("parse", [parse_amount, parse_duration, parse_time_of_day])
@pytest.mark.parametrize("value", ["soon", "", "0", "-5", "nan", None])
def test_bad_values_name_their_option(parse, value):
    with pytest.raises(InputError, match=r"^--option"):
        parse("--option", value)


def test_a_command_says_what_it_read():
    readings = read_chip_lists(io.StringIO("list,chips\na,900\na,0\nb,600\nb,500\n"), Options())
    field = what_was_read("read", "Read", *readings)
    assert field.format(field.value) == "the text: 2 lists, 3 rows, column 'chips', 2,000 chips"
    assert (field.value["rows"], field.value["total"]) == (3, 2000)
    assert reading_notes(*readings) == [
        "the text [a]: dropped 1 busted player with 0 chips, on line 3"
    ]


def test_the_main_event():
    structure = read_structure(EXAMPLES / "wsop_main_structure.csv")
    observed = read_observations(EXAMPLES / "wsop_main_2024_players_left.csv")
    stacks = read_stacks(EXAMPLES / "wsop_main_2024_day7_stacks.txt")
    assert (len(structure), structure.big_blind_ante) == (47, True)
    assert (observed.play_minutes(structure)[5], observed.players_left[5]) == (
        35 * 120,
        stacks.size,
    )
    assert stacks.sum() == pytest.approx(10_112 * 60_000, rel=1e-3)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text", ["€5\n€10\n\n", "£5\n£10\n", "Chips;Name\r\n5\xa0€;Plâyer\r\n10;é"]
)
def test_short_files_are_not_taken_for_another_encoding(text, encoding):
    assert read_stacks(io.BytesIO(text.encode(encoding))).tolist() == [5, 10]


def test_other_code_pages_keep_their_digits():
    assert read_stacks(io.BytesIO("Šťastný;500\nŁukasz;300".encode("cp1250"))).tolist() == [
        500,
        300,
    ]


@pytest.mark.parametrize("stdin", [None, io.StringIO()])
def test_closed_standard_input(cli, monkeypatch, stdin):
    if stdin:
        stdin.close()
    monkeypatch.setattr(sys, "stdin", stdin)
    assert "standard input: it is closed" in cli.error("fit", "-")


def test_escapes_never_reach_the_terminal(cli, tmp_path):
    path = tmp_path / "a\x1b[2Jb.json"
    assert r"a\x1b[2Jb" in cli.error("fit", path)
    path.write_text(r'{"x\u001b]0;": {"A\u009b\u001b": 1, "B": 0}, "y\u0007": [3, "4\u009bz"]}')
    readings = [read_chip_lists(path, Options(sheet=1))[0]]
    texts = [cli.error("fit", path), cli.error("fit", path, "--sheet", 3), *readings[0].value.names]
    texts += [*reading_notes(*readings), readings[0].source]
    assert all(text.rstrip("\n").isprintable() for text in texts)


def test_each_caller_is_told_of_its_own_option(cli, tmp_path):
    path = tmp_path / "--column.csv"
    path.write_text("A,45000,52000\nB,30000,11000\n")
    assert cli.error("fit", path).endswith("choose one with --column\n")
    with pytest.raises(InputError, match=r"choose one with column=$"):
        read_stacks(path)


def test_the_samples_have_names_that_work_in_any_folder(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    by_path = read_stacks(EXAMPLES / "wsop_main_2024_day7_stacks.txt")
    assert read_stacks("sample:wsop_main_2024_day7_stacks").tolist() == by_path.tolist()
    assert "one of sample:wsop_main_structure" in cli.error("fit", "sample:wsop")
