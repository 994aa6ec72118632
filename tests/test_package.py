import subprocess
import sys

import typer

from pokerphysics.cli._main import COMMANDS, _app


def leaf_commands(name="pokerphysics", command=None):
    command = command or typer.main.get_command(_app(COMMANDS))
    if not hasattr(command, "commands"):
        yield name, command
    for short, each in getattr(command, "commands", {}).items():
        yield from leaf_commands(f"{name} {short}", each)


def test_every_command_takes_json_and_shows_an_example(cli):
    for name, _ in leaf_commands():
        text = " ".join(cli.text(*name.split()[1:], "--help").split())
        assert "--json" in text, name
        assert f"Example: {name}" in text


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, pokerphysics; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sympy", "fipy", "numba", "matplotlib"} & set(loaded.stdout.split())
