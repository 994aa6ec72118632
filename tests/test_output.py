import csv
import io
import json
import logging
import math
import os
import pickle
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import pokerphysics as pp
from pokerphysics._support.files import check_writable, write_atomically
from pokerphysics._support.tables import Column, ResultTable
from pokerphysics.cli import main
from pokerphysics.cli._shared.output import Item, progress, report


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "result", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(pp.InputError, match="No space"):
        write_atomically(tmp_path / "result", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file_is_kept(tmp_path):
    write_atomically(tmp_path / "result", "old")
    (tmp_path / "result").chmod(0o444)
    with pytest.raises(pp.InputError, match="read-only"):
        write_atomically(tmp_path / "result", "new")
    assert (tmp_path / "result").read_text() == "old"


@pytest.mark.parametrize("name", ["old", "new", "folder/new"])
def test_a_folder_that_cannot_be_written_is_refused_early(tmp_path, monkeypatch, name):
    (tmp_path / "old").touch()
    monkeypatch.setattr(os, "access", lambda path, _: path != tmp_path)  # no mode stops a superuser
    with pytest.raises(pp.InputError, match="permission denied in its folder"):
        check_writable(tmp_path / name)


def test_only_our_own_stale_drafts_are_cleared(tmp_path):
    stale, fresh = (tmp_path / f".pokerphysics-{digit * 16}.tmp" for digit in "0a")
    foreign = tmp_path / ".pokerphysics-notes.tmp"
    for path in (stale, fresh, foreign):
        path.touch()
    for path in (stale, foreign):
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "result", "new")
    assert set(tmp_path.iterdir()) == {fresh, foreign, tmp_path / "result"}


def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_atomically(link, "μ")
    assert (link.is_symlink(), target.read_text("utf-8"), target.stat().st_mode & 0o777) == (
        True,
        "μ",
        0o600,
    )


def test_text_stays_text_in_tables_and_csv(tmp_path, capsys):
    names = ["=1+1", "[bold]x[/bold] :smile:"]
    table = [Item("name", "name", names), Item("gain", "gain", [-1.5, Fraction(1, 4)], str)]
    report("Title", [], table, csv_path=tmp_path / "table.csv")
    assert names[1] in capsys.readouterr().out
    with (tmp_path / "table.csv").open() as file:
        assert list(csv.reader(file))[1:] == [["'=1+1", "-1.5"], [names[1], "0.25"]]


def test_json_is_strict(capsys):
    values = {"exact": Fraction(1, 9), "endless": math.inf, "array": np.array([1.0, np.nan])}
    report("Title", [Item(key, key, value) for key, value in values.items()], as_json=True)
    expected = {"exact": "1/9", "endless": None, "array": [1, None], "notes": []}
    assert json.loads(capsys.readouterr().out) == expected


def test_usage_errors_are_one_line(cli):
    assert "--help" in cli.error("no-such-command")
    assert pp.__version__ in cli.text("--version")


@pytest.mark.parametrize(("stack", "chips"), [("0.06k", 60), ("60.125", 60.125), ("1,000", 1000)])
def test_players_and_stacks_are_written_as_people_write_them(cli, stack, chips):
    result = cli.json("evolve", "--players", "1e3", "--stack", stack, "--times", 0, "--tol", 0.01)
    assert [result["table"][0][key] for key in ("players_left", "mean_stack")] == [1000, chips]


def test_a_plot_draws_into_the_callers_grid_of_axes():
    law, grid = pp.solve_scaling(4), Figure().subplots(2, 1, squeeze=False)
    assert pp.plots.scaling(law, axes=grid) == list(grid.flat)
    with pytest.raises(pp.InputError, match="2 Matplotlib axes"):
        pp.plots.scaling(law, axes=3)


@pytest.mark.parametrize(
    "command",
    [
        "scaling --csv a.csv --plot a.svg",
        "game newman --plot a.svg",
        "range AA --csv a.csv",
        "derive borel --output a.tex",
        "validate --only tail-rate --output a.report",
    ],
)
def test_results_are_printed_although_the_disk_is_full(cli, tmp_path, monkeypatch, command):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", full_disk)
    status, out, err = cli.run(*command.split(), "--json")
    assert (status, err.count("\n"), err.count("No space")) == (2, 1, command.count("a."))
    assert json.loads(out).get("output") is None


def test_outside_a_command_a_plot_that_cannot_be_saved_raises(tmp_path):
    with pytest.raises(pp.InputError, match="png"):
        pp.plots.save(Figure().subplots(), tmp_path / "plot.doc")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_standard_output_gets_one_line_and_a_closed_pipe_none():
    def run(output):
        command = [sys.executable, "-m", "pokerphysics", "--version"]
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
        return done.returncode, done.stderr

    reading, writing = os.pipe()
    os.close(reading)
    with Path("/dev/full").open("wb") as full, os.fdopen(writing, "wb") as pipe:
        assert run(full) == (2, "error: cannot write to standard output: No space left on device\n")
        assert run(pipe) == (0, "")


def test_files_are_written_although_standard_output_is_closed(tmp_path, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        assert main(["range", "AA", "--csv", str(tmp_path / "a.csv")]) == 2
    assert capsys.readouterr().err == "error: cannot write to standard output: it is closed\n"
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 7


def test_control_characters_are_escaped_wherever_text_is_shown(cli, capsys):
    text, escaped = "a\x1b[2J\x9b\u202eé", r"a\x1b[2J\x9b\u202eé"
    report(text, [Item("k", text, text)], [Item("k", text, [text])], notes=[text])
    assert capsys.readouterr().out.count(escaped) == 6
    assert escaped in cli.error("odds", text)
    assert escaped in cli.error("scaling", "--plot", text)


def test_logged_warnings_become_notes_of_that_command_alone(cli, monkeypatch):
    def doubtful(*arguments, solve=pp.solve_scaling, **options):
        log = logging.getLogger("pokerphysics.solvers")
        for level in (logging.WARNING, logging.INFO, logging.WARNING):
            log.log(level, "level %d", level)
        return solve(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(pp, "solve_scaling", doubtful)
        assert cli.json("scaling")["notes"] == ["level 30"]
        cli.error("scaling", "--intensity", -1)
    assert cli.json("scaling")["notes"] == []


@pytest.mark.parametrize("name", ["=1+1", "x;=1+1", "x\t@A1", "x\n+1+1", " -1+1", 'x;"=1+1"'])
def test_no_cell_is_a_formula_with_any_separator(tmp_path, name):
    pytest.importorskip("pandas")
    report("Title", [], [Item("a", "", [1]), Item(name, "", [name])], csv_path=tmp_path / "a")
    frame = ResultTable({name: Column([name, "-1.5"], "chips"), "b": Column([name, None])}).frame()
    assert frame.index.tolist()[1] == "-1.5"
    assert frame.attrs["units"] == {frame.index.name: "chips"}
    assert ";" not in name or ',"x;' in (tmp_path / "a").read_text()
    for text in ((tmp_path / "a").read_text(), frame.iloc[:1].to_csv()):
        cells = [cell.strip(' "') for cell in re.split("[,;\t\n]", text)]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_redirected_output_is_utf_8_in_any_locale(monkeypatch):
    out, err = (io.TextIOWrapper(io.BytesIO(), "cp1252") for _ in range(2))
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", err)
    assert (main(["scaling"]), main(["range", "Łμ"])) == (0, 2)
    err.flush()
    assert "μ" in out.buffer.getvalue().decode()
    assert "Łμ" in err.buffer.getvalue().decode()


def test_the_cursor_shows_during_progress_so_that_no_signal_can_leave_it_hidden(
    capsys, monkeypatch
):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress("Solving") as advance:
        advance(0.5)
        assert re.findall(r"\x1b\[\?25(.)", capsys.readouterr().err)[-1] == "h"


def test_a_file_that_ends_early_is_not_taken_for_an_interruption(monkeypatch):
    monkeypatch.setattr(pp, "solve_scaling", lambda *_, **__: pickle.loads(b""))
    with pytest.raises(EOFError):
        main(["scaling"])
