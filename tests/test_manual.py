"""The examples in the README, the manual, the docstrings, the notebook and examples/ all run."""

import doctest
import importlib
import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

import pokerphysics as pp

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("pokerphysics/**/*.py"))
    if ">>> " in path.read_text("utf-8")
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("pokerphysics ")
    ]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """An empty folder, as outside a clone. Whatever the manual writes is thrown away."""
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples(page, capsys):
    source = "\n".join(blocks(page, "python"))
    exec(compile(source, page.name, "exec"), {})
    assert capsys.readouterr().out or "assert " in source or any(Path().rglob("*.png"))


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_command_examples(page, cli):
    for arguments in commands(page):
        assert cli.text(*arguments), arguments


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(name), extraglobs={"pp": pp})
    assert result.attempted
    assert not result.failed


def test_the_notebook(capsys):
    cells = json.loads((ROOT / "examples" / "tour.ipynb").read_text("utf-8"))["cells"]
    source = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    exec(source.replace("%matplotlib inline", ""), {})
    assert "1.562156" in capsys.readouterr().out


@pytest.mark.parametrize("script", ["fipy_loop.py", "main_event.py", "skill_drift.py"])
def test_example_scripts(script, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [script])
    runpy.run_path(str(ROOT / "examples" / script), run_name="__main__")
    assert capsys.readouterr().out
