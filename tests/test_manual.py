"""The examples in the README, the manual, the docstrings, the notebook and examples/ all run.

On a page, a comment beside a `print` or an expression either has no numbers, or has all those that
the line gives, in order and right to the digits shown. A share may be shown as a percentage.
A `console` block is a part of what the page's commands print.
"""

import ast
import doctest
import importlib
import io
import json
import re
import runpy
import shlex
import tokenize
from contextlib import redirect_stdout
from decimal import Decimal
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
NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(%?)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("pokerphysics ")
    ]


def numbers(text):
    """Each number in the text, with the digits that it is written with."""
    return [Decimal(digits).scaleb(-2 if sign else 0) for digits, sign in NUMBER.findall(text)]


def agree(shown, given):
    return len(shown) == len(given) and all(
        2 * abs(a - b) <= Decimal(1).scaleb(a.as_tuple().exponent)
        for a, b in zip(shown, given, strict=True)
    )


def wrong_comments(source):
    """Run the source, and list each statement that does not give the numbers shown beside it."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
    names, wrong = {}, []
    for statement in ast.parse(source).body:
        lines = {node.end_lineno for node in ast.walk(statement) if isinstance(node, ast.Expr)}
        comment = " ".join(comments[line] for line in sorted(lines & comments.keys()))
        with redirect_stdout(io.StringIO()) as output:  # "single" prints values, as a prompt does
            exec(compile(ast.Interactive([statement]), "<example>", "single"), names)
        if numbers(comment) and not agree(numbers(comment), numbers(output.getvalue())):
            wrong.append(f"{ast.unparse(statement)}  {comment}, but it gives {output.getvalue()}")
    return wrong


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """An empty folder, as outside a clone. Whatever the manual writes is thrown away."""
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples(page):
    assert wrong_comments("\n".join(blocks(page, "python"))) == []


@pytest.mark.parametrize(
    ("line", "right"),
    [
        ("print(2 / 3, -1234.5678)  # 66.7% and -1234.57", True),
        ("[1e-5 / 3, 4]  # 3.3e-6, then 4", True),
        ("for n in (1, 2):\n    print(n)  # 1 and 2", True),
        ("print(2 / 3)  # 0.666", False),
        ("2 / 3  # 0.670", False),
        ("print(-1)  # 1", False),
        ("print(1, 2)  # 2, 1", False),
        ("print(1, 2)  # 1", False),
        ("print(float('nan'))  # 1", False),
    ],
)
def test_a_wrong_number_is_noticed(line, right):
    assert bool(wrong_comments(line)) != right


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_command_examples(page, cli):
    outputs = [cli.text(*arguments) for arguments in commands(page)]
    assert all(outputs)
    for shown in blocks(page, "console"):
        assert " ".join(shown.split()) in " ".join("".join(outputs).split())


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
