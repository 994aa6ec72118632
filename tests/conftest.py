import importlib
import json
import os
import pickle
import pickletools
from dataclasses import dataclass

# The tests run in parallel and their matrices are small, so threads in BLAS only contend.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from pokerphysics.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@dataclass
class Cli:
    """Runs the command line in this process."""

    capsys: pytest.CaptureFixture

    def run(self, *arguments):
        """The exit status, standard output and standard error."""
        status = main([str(argument) for argument in arguments])
        return status, *self.capsys.readouterr()

    def text(self, *arguments):
        status, out, err = self.run(*arguments)
        assert status == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def error(self, *arguments):
        """The message of a command that must be refused in one line with exit status 2."""
        status, out, err = self.run(*arguments)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        return err


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


@pytest.fixture
def repickled():
    """Copies a result through a pickle, which may name nothing private."""

    def copy(result):
        data = pickle.dumps(result, protocol=3)  # the last in which an opcode holds the whole name
        allowed = ("pokerphysics restore", "numpy", "fractions Fraction")
        if type(result).__name__ == "Derivation":
            allowed += ("sympy", "functools partial", "builtins ")
        for opcode, argument, _ in pickletools.genops(data):
            if opcode.name == "GLOBAL":
                assert argument.startswith(allowed), argument
            elif isinstance(argument, str) and argument.startswith("pokerphysics."):
                package, _, kind = argument.rpartition(".")
                assert "._" not in argument
                assert kind in importlib.import_module(package).__all__
        return pickle.loads(data)

    return copy
