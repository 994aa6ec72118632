import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import SHEET_MAIN_NS

from pokerphysics import InputError
from pokerphysics.events import read_observations, read_payouts, read_stacks, read_structure


def saved(rows, merged=(), clock="", hidden=(), percent=""):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    for cell in book.active[clock] if clock else ():
        cell.number_format = "h:mm"
    for cell in book.active[percent] if percent else ():
        cell.number_format = "0.0%"
    for line in hidden:
        book.active.row_dimensions[line].hidden = True
    book.save(file := io.BytesIO())
    file.seek(0)
    return file


def edited(file, *changes):
    """The workbook with these replacements in its XML, as another program would write it."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
            for before, after in changes:
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    result.seek(0)
    return result


def test_a_merged_cell_holds_for_all_that_it_spans():
    rows = [
        ["Friday game"],
        ["Level", "Small", "Big", "Ante", "Minutes"],
        [1, 100, None, 25, 20],
        [2, 100, 200],
        ["10 minute break"],
        [3, 200, 400, 50],
        [4, 300, 600, None, 15],
    ]
    sheet = read_structure(saved(rows, ["A1:E1", "B3:C3", "D3:D4", "A5:D5", "E3:E6", "D6:D7"]))
    assert sheet.big_blinds.tolist() == [100, 200, 400, 600]
    assert sheet.antes.tolist() == [25, 25, 50, 50]
    assert (sheet.minutes.tolist(), sheet.breaks.tolist()) == ([20, 20, 20, 15], [0, 10, 0, 0])


def test_merged_stacks():
    rows = [["Table", "Name", "Chips"], [1, "A", 700], [], [None, "B", 400], [2, "C"]]
    tall = saved(rows[:4], ["A2:A4", "B2:B3", "C2:C3"])
    assert read_stacks(tall).tolist() == [700, 400]
    with pytest.raises(InputError, match=r"row 5: its count is merged with the row above"):
        read_stacks(saved(rows, ["C4:C5"]))


@pytest.mark.parametrize(
    "time",
    [
        lambda minute: minute / 1440,
        lambda minute: minute % 1440 / 1440,
        lambda minute: datetime.datetime(2024, 7, 1) + datetime.timedelta(minutes=minute),
    ],
    ids=["added up", "typed", "with dates"],
)
def test_times_at_and_after_midnight(time):
    starts = [[100 * n, time(1380 + 20 * n)] for n in range(1, 6)]
    assert read_structure(saved([["BB", "Start"], *starts], clock="B")).minutes.tolist() == [20] * 5
    counts = [["Left", "Time"], [9, time(1410)], [7, time(1440)], [4, time(1470)]]
    observed = read_observations(saved(counts, clock="B"), start="23:00")
    assert observed.times.tolist() == [30, 60, 90]


@pytest.mark.parametrize("changes", [(), [(b"<v />", b"<v>0</v>")]], ids=["no value", "zero"])
@pytest.mark.parametrize(
    ("read", "rows", "cell"),
    [
        (read_stacks, [["Name", "Chips"], ["A", 700], ["B", "=B2*2"]], "B3"),
        (read_stacks, [["Name", "Chips"], ["A", "=1+2"], ["B", "=B2*2"]], "B2"),
        (read_stacks, [[700], [400], ["=A1*2"]], "A3"),
        (read_structure, [["BB", "Ante", "Min"], [100, "=A2", 20], [200, "=A3", 20]], "B2"),
        (read_structure, [["SB", "BB", "Min"], [100, "=A2*2", 20], [200, "=A3*2", 20]], "B2"),
        (read_structure, [["BB", "Min"], [100, 20], ["=A2*2", "=B2"]], "A3"),
        (read_structure, [["BB", "Min"], [100, 20], [200, "=B2"], [300, 20]], "B3"),
        (read_structure, [["BB", "Min", "Break"], [100, 20, "=5*2"], [200, 20]], "C2"),
        (read_structure, [["BB", "Start"], [100, "19:00"], [200, "19:20"], [300, "=B3+1"]], "B4"),
        (read_observations, [["Level", "Left"], [1, 20], [2, "=B2-3"]], "B3"),
    ],
)
def test_a_formula_that_was_never_calculated_is_refused(read, rows, cell, changes):
    with pytest.raises(InputError, match=rf"cell {cell} was never calculated; open .* save it"):
        read(edited(saved(rows), *changes))


def test_formulas_that_were_calculated_or_are_not_needed():
    rows = [["Name", "Chips", "BB"], ["A", 700, "=B2/50"], ["B", 400], ["Total", "=SUM(B2:B3)"]]
    assert read_stacks(saved(rows)).tolist() == [700, 400]
    rows = [["Name", "Chips"], ["A", 700], ["B", "=B2-700"]]
    calculated = edited(saved(rows), (b"<v />", b"<v>0</v>"), (b' fullCalcOnLoad="1"', b""))
    assert read_stacks(calculated).tolist() == [700]


@pytest.mark.parametrize(
    "changes",
    [
        [(b'<c r="B3">', b"<c s='0' r='B3'>"), (b'Load="1"', b"Load='true'")],
        [(b'<c r="B3">', b"<c>"), (b'<row r="3">', b"<row>")],
        [(b"<f>", b'<x:f xmlns:x="%s">' % SHEET_MAIN_NS.encode()), (b"</f>", b"</x:f>")],
        [(b"B2*2</f><v>0</v>", b"<![CDATA[B2*2]]></f><!-- -->\n<v> 0.0 </v>")],
        [(b'<c r="B3">', b'<c r="B3" t="str">'), (b"</f><v>0</v>", b"</f>")],
    ],
)
def test_a_formula_is_found_however_its_xml_is_spelt(changes):
    file = saved([["Name", "Chips"], ["A", 700], ["B", "=B2*2"], ["C", 400]])
    with pytest.raises(InputError, match="cell B3 was never calculated"):
        read_stacks(edited(file, (b"<v />", b"<v>0</v>"), *changes))


@pytest.mark.parametrize(
    ("read", "rows"),
    [
        (read_stacks, [["Name", "Chips"], ["A", 700], ["B", 500], ["C", 400]]),
        (read_stacks, [[900], [700], [500], [400]]),
        (read_payouts, [["Place", "Prize"], [1, 700], [2, 500]]),
        (read_payouts, [["Payouts"], ["1st $700"], ["2nd $500"]]),
        (read_structure, [["Blinds", "Min"], ["50/100", 20], ["100/200", 20], ["200/400", 20]]),
        (read_observations, [["Level", "Left"], [1, 20], [2, 17], [3, 11]]),
    ],
)
def test_a_hidden_row_is_refused(read, rows):
    with pytest.raises(InputError, match=r"row 3: .*hidden"):
        read(saved(rows, hidden=[3]))


def test_hidden_rows_that_change_nothing():
    rows = [["Seat", "Name", "Chips"], [1, "A", 70], [2, "B", 0], [3, "C", 40], ["Total", "", 110]]
    assert read_stacks(saved(rows, hidden=[3, 5, 9])).tolist() == [70, 40]


def test_percentages_are_read_as_they_are_shown():
    rows = [["Place", "2-9", "10-19"], [1, 1, 0.53125], [2, None, 0.46875]]
    assert read_payouts(saved(rows, percent="C"), "10-19").tolist() == [53.125, 46.875]
