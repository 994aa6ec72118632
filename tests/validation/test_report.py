import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics.validation import _figures, _lab, _run
from pokerphysics.validation._claims import CLAIMS

AWKWARD = "<b>a & b</b> | \x1b \ufffe $x$"


@pytest.fixture
def crashing_claim(monkeypatch):
    def crash(_):
        raise RuntimeError(AWKWARD)

    monkeypatch.setattr(_run, "CLAIMS", (replace(CLAIMS[0], name="crash", _measure=crash), *CLAIMS))


def test_the_four_files_agree_and_a_crash_stops_nothing(cli, tmp_path, crashing_claim):
    names = "crash,tail-rate,share-below-twice-the-mean,real-stacks-follow-the-law"
    status, out, _ = cli.run("validate", "--only", names, "--output", tmp_path)
    assert (status, "FAILED" in out) == (1, True)

    document = json.loads((tmp_path / "report.json").read_text())
    assert document["format_version"] == 1
    assert [c["verdict"] for c in document["claims"]] == [
        "failed",
        "confirmed",
        "corrected",
        "skipped",
    ]
    assert {"versions", "seed", "processor", "cores"} <= set(document["environment"])

    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (suites.get("tests"), len(suites.findall(".//skipped"))) == ("4", 1)
    assert "<b>a & b</b>" in suites.find(".//failure").get("message")

    html, markdown = ((tmp_path / f"report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    assert "&lt;b&gt;a &amp; b" in html
    assert "http" not in html
    rows = [line for line in markdown.splitlines() if line.startswith("|")]
    assert {row.replace(r"\|", "").count("|") for row in rows} == {6}


def test_a_passing_run_exits_with_zero(cli):
    result = cli.json("validate", "--quick", "--only", "mode")
    assert (result["passed"], result["confirmed"]) == (True, 1)
    assert len(cli.json("validate", "--list")["table"]) == len(CLAIMS)


@pytest.mark.parametrize(("intensity", "verdict"), [(2, "confirmed"), (0, "failed")])
def test_given_chip_lists_are_tested(tmp_path, intensity, verdict):
    stacks = np.ceil(1e5 * pp.solve_scaling(intensity).rvs(2000, random_state=0))
    np.savetxt(tmp_path / "stacks.txt", stacks, fmt="%d")
    report = pp.validate(data=tmp_path / "stacks.txt", only="real-stacks-follow-the-law")
    assert report.counts[verdict] == 1
    assert report.environment["data"] == ["stacks.txt"]


def test_five_figures_are_drawn_and_one_that_crashes_is_a_failure(monkeypatch, tmp_path):
    small = {
        name: replace(experiment, tournament=_lab.tournament(100 + more, 20, 50), runs=(12, 12))
        for more, (name, experiment) in enumerate(_lab.EXPERIMENTS.items())
    }
    monkeypatch.setattr(_lab, "EXPERIMENTS", small)
    monkeypatch.setattr(_run, "CLAIMS", CLAIMS[:1])
    fractions = []
    assert pp.validate(tmp_path, progress=fractions.append).passed
    assert (tmp_path / "report.html").read_text("utf-8").count("data:image/svg+xml") == 10
    files = [ElementTree.parse(tmp_path / f"figure-{number}.svg") for number in range(1, 6)]
    assert all(file.getroot().tag.endswith("svg") for file in files)
    assert (fractions == sorted(fractions), fractions[-1]) == (True, 1)

    monkeypatch.setattr(_figures, "panels", None)
    assert pp.validate().outcomes["figure-3"].verdict == "failed"


def test_bad_input_is_refused_before_any_work(cli, tmp_path):
    (tmp_path / "file").touch()
    assert "--list" in cli.error("validate", "--only", "nonsense")
    assert "not a folder" in cli.error("validate", "--output", tmp_path / "file")
    assert "missing.csv" in cli.error("validate", "--data", tmp_path / "missing.csv")


@pytest.mark.parametrize(
    "arguments",
    [{"output": 3}, {"output": "a\0"}, {"only": 3}, {"only": []}, {"data": 3}, {"progress": 3}],
)
def test_arguments_of_the_wrong_kind_are_refused(arguments):
    with pytest.raises(pp.InputError):
        pp.validate(**{"only": "mode", **arguments})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_latin_1_file_name_is_reported_as_text(cli, tmp_path):
    path = tmp_path / os.fsdecode(b"d\xe9j\xe0.txt")
    path.write_text("100\n200\n300\n")
    assert cli.json("validate", "--only", "mode", "--data", path, "--output", tmp_path)["passed"]
    assert r"d\udce9j\udce0.txt" in (tmp_path / "report.html").read_text("utf-8")


def test_a_message_about_the_data_names_an_option_that_works(cli, tmp_path):
    path = tmp_path / "days.csv"
    path.write_text("name,monday,tuesday\nA,100,150\nB,200,250\nC,300,200\n")
    arguments = ("validate", "--only", "mode", "--data", path)
    assert "--column" in cli.error(*arguments)
    assert cli.json(*arguments, "--column", "monday")["passed"]


def test_format_1_only_gains_keys(tmp_path):
    released = json.loads(Path(__file__).with_name("report_format_1.json").read_text())
    pp.validate(tmp_path, only=[claim["name"] for claim in released["claims"]])
    ours = json.loads((tmp_path / "report.json").read_text())

    def kept(old, new):
        if isinstance(old, dict):
            return all(key in new and kept(value, new[key]) for key, value in old.items())
        return type(old) is type(new)

    assert kept(released, ours)
    assert ours["format_version"] == 1
    assert ours["counts"].items() >= released["counts"].items()
    for old, new in zip(released["claims"], ours["claims"], strict=True):
        assert kept(old, new)
        for key in ("name", "verdict", "published", "corrected", "ours", "allowed"):
            assert new[key] == pytest.approx(old[key], abs=1e-7)
